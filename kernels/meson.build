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
config.set10('SB_BUILT_portable', have_highway)
if have_highway
  sources = []
  foreach family : families
    if fs.exists(family / 'portable.cc')
      sources += family / 'portable.cc'
    endif
  endforeach
  # kernels/isa/highway.h holds Highway to the target that these allow.
  target_args = {'x86_64': ['-msse4.2', '-falign-loops=32'], 'wasm32': ['-msimd128']}
  # The shared loops are C, with compound literals and initialisers that leave fields at zero.
  c_header_args = ['-Wno-pedantic', '-Wno-missing-field-initializers']
  on_highway = static_library(
    'on_highway',
    sources,
    cpp_args: [
      exact_fp_args,
      ['-fno-exceptions', '-fno-rtti', '-fno-strict-aliasing', '-Wshadow'],
      c_header_args,
      target_args.get(host_machine.cpu_family(), []),
    ],
    build_by_default: false,
    kwargs: part_settings + {'dependencies': highway.partial_dependency(compile_args: true, includes: true)},
  )
  # Taking the objects alone keeps libhwy out of what samebits.pc requires.
  parts += static_library('portable', objects: on_highway.extract_all_objects(recursive: false), pic: true)
endif
