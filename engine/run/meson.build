sources += files(
  'option_value.c',
  'options.c',
  'report.c',
  'statistics_text.c',
)
