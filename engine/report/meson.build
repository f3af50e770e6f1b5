sources += files(
  'format.c',
  'print.c',
  'report.c',
  'statistics_text.c',
)
