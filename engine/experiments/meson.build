sources += files(
  'active_table.c',
  'cblr_table.c',
  'curve.c',
  'curve_plot.c',
  'curve_score.c',
  'folds.c',
  'plot.c',
  'plot_scale.c',
  'score.c',
  'search_curve.c',
  'synthetic_agents.c',
)
