# The compiler flags of each tier. Only kernels/FAMILY/TIER.c gets them.
avx2_args = ['-mavx2', '-mfma', '-mf16c']
avx512_args = avx2_args + ['-mavx512f', '-mavx512bw', '-mavx512dq', '-mavx512vl']
tiers = {
  'avx2': ['x86_64', avx2_args],
  'avxvnni': ['x86_64', avx2_args + ['-mavxvnni']],
  'avx512': ['x86_64', avx512_args],
  'avx512vnni': ['x86_64', avx512_args + ['-mavx512vnni']],
  'avx512gfni': ['x86_64', avx512_args + ['-mavx512vnni', '-mavx512vbmi', '-mgfni']],
  'neon': ['aarch64', []],
  'neondot': ['aarch64', ['-march=armv8.2-a+dotprod']],
  'neoni8mm': ['aarch64', ['-march=armv8.2-a+dotprod+i8mm']],
  'sve': ['aarch64', ['-march=armv8.2-a+sve']],
  'sve2': ['aarch64', ['-march=armv8.2-a+sve2']],
}

part_settings = {
  'include_directories': private_include,
  'dependencies': library_deps,
  'gnu_symbol_visibility': 'hidden',
  'pic': true,
  'override_options': own_options,
}

reference_sources = []
foreach family : families
  reference_sources += family / 'ref.c'
endforeach
parts = [static_library('scalar', reference_sources, kwargs: part_settings)]

foreach tier, needs : tiers
  sources = []
  foreach family : families
    if fs.exists(family / tier + '.c')
      sources += family / tier + '.c'
    endif
  endforeach
  built = needs[0] == host_machine.cpu_family() and sources.length() > 0 and cc.has_multi_arguments(needs[1])
  config.set10('SB_BUILT_' + tier, built)
  if built
    parts += static_library(tier, sources, c_args: needs[1] + ['-falign-loops=32'], kwargs: part_settings)
  endif
endforeach

config.set10('SB_BUILT_scalar', true)
config.set10('SB_BUILT_portable', false)
