# Comparisons with other libraries, which are loaded at run time.
executable(
  'ggml-matmul',
  ['ggml_matmul.c', '../../bench/peers/ggml.c', '../../bench/peers/ggml_matmul.c'],
  dependencies: [tools_dep, cc.find_library('dl', required: false)],
)
