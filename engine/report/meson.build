sources += files(
  'dot.c',
  'format.c',
  'html.c',
  'plot.c',
  'plot_scale.c',
  'print.c',
  'report.c',
)
