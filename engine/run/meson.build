sources += files(
  'limited_searchers.c',
  'method.c',
  'model_copy.c',
  'option_value.c',
  'options.c',
  'result.c',
  'scenario.c',
  'statistics_text.c',
)
