dispatch_sources = [
  'call.c',
  'lookup.c',
  'platform/cpu.c',
  'platform/features.c',
  'status.c',
  'streaming.c',
  'tier.c',
]
foreach family : families
  dispatch_sources += family + '.c'
endforeach

parts += static_library('dispatch', dispatch_sources, kwargs: part_settings)
