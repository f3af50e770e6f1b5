sources += files(
  'features.c',
  'floor.c',
  'grains.c',
  'method.c',
  'posed.c',
  'ratios.c',
  'result.c',
  'running.c',
  'scenario.c',
  'trace.c',
  'trial_box.c',
)
