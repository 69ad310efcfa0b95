# Peers are optional. Each is loaded at run time, or found here and announced as SB_PEER_<NAME>.
peer_sources = files('ggml.c', 'ggml_matmul.c')
peer_deps = [cc.find_library('dl', required: false)]

peers = get_option('peers').disable_auto_if(meson.is_subproject())
peer_sources += files('casts.c', 'onednn.c', 'xnnpack.c')

xnnpack = [
  cc.find_library('XNNPACK', has_headers: 'xnnpack.h', required: peers),
  cc.find_library('cpuinfo', has_headers: 'cpuinfo.h', required: peers),
]
have_xnnpack = xnnpack[0].found() and xnnpack[1].found()
config.set10('SB_PEER_XNNPACK', have_xnnpack)
peer_deps += have_xnnpack ? xnnpack : []

# The adapter is for version 2, whose output scales version 3 dropped. OpenMP keeps it to one thread.
onednn = [cc.find_library('dnnl', has_headers: 'dnnl.h', required: peers), dependency('openmp', required: peers)]
have_onednn = onednn[0].found() and onednn[1].found() and cc.has_header_symbol('dnnl.h', 'dnnl_primitive_attr_set_output_scales')
config.set10('SB_PEER_ONEDNN', have_onednn)
peer_deps += have_onednn ? onednn : []

have_gemmlowp = (host_machine.cpu_family() == 'x86_64' and add_languages('cpp', native: false, required: peers)
  and meson.get_compiler('cpp').has_header('gemmlowp/fixedpoint/fixedpoint.h', required: peers))
config.set10('SB_PEER_GEMMLOWP', have_gemmlowp)
if have_gemmlowp
  gemmlowp = static_library(
    'gemmlowp-peer',
    'gemmlowp.cc',
    cpp_args: ['-mavx2', '-DGEMMLOWP_ENABLE_AVX2', '-DNDEBUG', '-Wno-ignored-attributes'],
    include_directories: private_include,
  )
  peer_deps += declare_dependency(link_with: gemmlowp)
endif

# Highway and NumKong are headers, so each adapter is compiled once for each instruction set.
on_x86 = host_machine.cpu_family() == 'x86_64' and peers.allowed()
highway_is_peer = on_x86 and add_languages('cpp', native: false, required: false) and meson.get_compiler('cpp').has_header('hwy/highway.h')
have_numkong = on_x86 and get_option('numkong') != ''
config.set10('SB_PEER_HIGHWAY', highway_is_peer)
config.set10('SB_PEER_NUMKONG', have_numkong)
if highway_is_peer or have_numkong
  foreach isa, cpu : {'avx2': 'haswell', 'avx512': 'icelake-server'}
    flags = ['-march=' + cpu, '-DPEER_ISA=' + isa]
    adapters = static_library(
      'casts-' + isa,
      highway_is_peer ? 'highway.cc' : [],
      have_numkong ? 'numkong.c' : [],
      c_args: flags + ['-isystem', get_option('numkong')],
      cpp_args: flags + ['-DHWY_COMPILE_ONLY_STATIC', '-DHWY_DISABLE_PCLMUL_AES', '-DNDEBUG'],
      include_directories: private_include,
      build_by_default: false,
    )
    peer_deps += declare_dependency(link_with: adapters)
  endforeach
endif
