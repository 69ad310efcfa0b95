project(
  'samebits',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0.0',
  default_options: ['c_std=c11', 'cpp_std=c++17', 'buildtype=release', 'warning_level=3', 'default_library=both'],
)

# A family is kernels/NAME/, dispatch/NAME.c, tests/check/NAME.c, tests/api/NAME.c and bench/NAME.c.
families = [
  # Conversion and dequantisation
  'convert',
  'panel',
  'vector',
  'dequant',
  'q4_panel',
  # Quantisers and the matrix product
  'quant',
  'matmul',

  # Requantisation
  'requant',
  'affine',
  'activation',
  'table',

  # Limbs
  'limb',
  'limb8',
  'gate',
]

fs = import('fs')
cc = meson.get_compiler('c')

# These follow a parent project's flags on the command line, so they also undo its -Ofast.
exact_fp_args = ['-fno-fast-math', '-ffp-contract=off']
add_project_arguments(exact_fp_args, '-Wshadow', '-Wmissing-prototypes', language: 'c')

# A parent project's language standard and debug build must not reach the kernels, which are useless at -O0.
in_parent = meson.is_subproject()
own_options = in_parent ? ['c_std=c11', 'cpp_std=c++17', 'optimization=3'] : []

config = configuration_data()
public_include = include_directories('include')
private_include = [public_include, include_directories('.')]

libcpuid = dependency('libcpuid', required: get_option('libcpuid').require(host_machine.cpu_family() == 'x86_64'))
sleef = dependency('sleef', required: get_option('sleef'), include_type: 'system')
config.set10('SB_HAVE_LIBCPUID', libcpuid.found())
config.set10('SB_HAVE_SLEEF', sleef.found())
library_deps = [cc.find_library('m', required: false), libcpuid, sleef]

# Only Highway's headers are used, and only they need a C++ compiler.
highway = dependency('libhwy', version: '>=1.0.3', include_type: 'system', required: get_option('highway'))
have_highway = highway.found() and add_languages('cpp', native: false, required: get_option('highway'))

subdir('kernels')
subdir('dispatch')

abi_version = meson.project_version().split('.')[0]
samebits = library(
  'samebits',
  link_whole: parts,
  link_language: 'c',
  dependencies: library_deps,
  version: meson.project_version(),
  soversion: abi_version,
  install: true,
)
samebits_dep = declare_dependency(link_with: samebits, include_directories: public_include)
meson.override_dependency('samebits', samebits_dep)

# samebits-check, samebits-bench and the tests walk the registry, whose symbols the library hides.
internals_dep = declare_dependency(link_whole: parts, include_directories: private_include, dependencies: library_deps)

subdir('packaging')

subdir('tools')
subdir('bench')
subdir('tests/check')
configure_file(output: 'samebits_config.h', configuration: config)

program_settings = {'install': not in_parent, 'build_by_default': not in_parent, 'override_options': own_options}
samebits_check = executable(
  'samebits-check',
  check_sources,
  dependencies: tools_dep,
  link_language: 'c',
  kwargs: program_settings,
)
# The benchmark loads its peers with dlopen, which WASI lacks.
if host_machine.system() != 'wasi'
  samebits_bench = executable(
    'samebits-bench',
    bench_sources + peer_sources + 'bench/harness/timing.c',
    dependencies: [tools_dep] + peer_deps,
    kwargs: program_settings,
  )
  # For scripts/arm-model, which needs it at a fixed address.
  executable(
    'samebits-trace',
    bench_sources + peer_sources + 'bench/harness/trace.c',
    dependencies: [tools_dep] + peer_deps,
    link_args: '-no-pie',
    build_by_default: false,
  )
endif

criterion = dependency('criterion', required: get_option('tests').disable_auto_if(in_parent))
if criterion.found()
  subdir('tests/api')
  subdir('tests/peers')
endif
