check_sources = files(
  'harness/buffers.c',
  'harness/cases.c',
  'harness/guarded.c',
  'harness/hostile.c',
  'harness/main.c',
  'probe.c',
)
foreach family : families
  check_sources += files(family + '.c')
endforeach
