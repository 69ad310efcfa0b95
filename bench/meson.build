subdir('peers')

bench_sources = files(
  'harness/cases.c',
  'harness/flat.c',
  'harness/limits.c',
  'harness/main.c',
  'harness/report.c',
)
foreach family : families
  bench_sources += files(family + '.c')
endforeach
