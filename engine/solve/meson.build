sources += files(
  'idling.c',
  'limited_searchers.c',
  'method.c',
  'model_copy.c',
  'result.c',
  'running.c',
  'scenario.c',
)
