# What an installation needs besides the library: headers, and the files for pkg-config and CMake.
install_subdir('../include', install_dir: get_option('includedir'), strip_directory: true)

import('pkgconfig').generate(samebits, description: 'SIMD inference kernels with the same bits on every CPU')

cmake_dir = get_option('libdir') / 'cmake' / 'samebits'
cmake_values = configuration_data({
  'VERSION': meson.project_version(),
  'ABI_VERSION': abi_version,
  'POINTER_BYTES': cc.sizeof('void *'),
  'INSTALLED_DIR': get_option('prefix') / cmake_dir,
  'INCLUDE_DIR': get_option('prefix') / get_option('includedir'),
  'TYPE': get_option('default_library') == 'static' ? 'STATIC' : 'SHARED',
  'FILE': fs.name(samebits.full_path()),
  'STATIC_NEEDS': ';'.join(['m'] + (libcpuid.found() ? ['cpuid'] : []) + (sleef.found() ? ['sleef'] : [])),
})
foreach name : ['samebits-config.cmake', 'samebits-config-version.cmake']
  configure_file(input: name + '.in', output: name, format: 'cmake@', configuration: cmake_values, install_dir: cmake_dir)
endforeach
