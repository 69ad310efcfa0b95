# The Criterion suites. They cannot run under qemu; samebits-check covers the emulated tiers.
api_sources = ['dispatch.c', 'empty.c', 'features.c', 'huge.c', 'lookup.c', 'property.c', 'trial_calls.c']
api_sources += ['support.c', '../check/harness/hostile.c']
foreach family : families
  api_sources += family + '.c'
endforeach

api_tests = executable('api-tests', api_sources, dependencies: [tools_dep, criterion], c_args: '-Wno-missing-prototypes')
test('api', api_tests, timeout: 600)
