sources += files(
  'dot.c',
  'format.c',
  'plot.c',
  'plot_scale.c',
  'print.c',
  'report.c',
)
