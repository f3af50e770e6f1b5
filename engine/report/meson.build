sources += files(
  'dot.c',
  'format.c',
  'print.c',
  'report.c',
)
