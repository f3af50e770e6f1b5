sources += files(
  'features.c',
  'method.c',
  'posed.c',
  'ratios.c',
  'result.c',
  'running.c',
  'scenario.c',
  'trace.c',
)
