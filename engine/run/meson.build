sources += files(
  'idling.c',
  'limited_searchers.c',
  'method.c',
  'model_copy.c',
  'option_value.c',
  'options.c',
  'report.c',
  'result.c',
  'running.c',
  'scenario.c',
  'statistics_text.c',
)
