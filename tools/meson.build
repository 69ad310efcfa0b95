# What samebits-check, samebits-bench and the tests share.
program_args = ['-D_GNU_SOURCE']
tools = static_library(
  'tools',
  'cli.c',
  'random.c',
  c_args: program_args,
  include_directories: private_include,
  build_by_default: false,
  override_options: own_options,
)
tools_dep = declare_dependency(link_with: tools, compile_args: program_args, dependencies: internals_dep)
