# Peers are optional. Each is loaded at run time, or found here and announced as SB_PEER_<NAME>.
peer_sources = files('ggml.c', 'ggml_matmul.c')
peer_deps = [cc.find_library('dl', required: false)]
