sources += files(
  'aggregation.c',
  'casebook.c',
  'casefile_read.c',
  'casefile_write.c',
  'database.c',
  'neighbours_build.c',
  'neighbours_search.c',
  'ranking.c',
)

# Label ranking as a toolkit: the learners, and their data.
sources += files(
  'examples.c',
  'extensions.c',
  'learn/classification.c',
  'learn/constraints.c',
  'learn/evaluation.c',
  'learn/forest.c',
  'learn/judge.c',
  'learn/kernel.c',
  'learn/nearest.c',
  'learn/pairwise.c',
  'learn/platt.c',
  'learn/ranker.c',
  'learn/scaling.c',
  'learn/selection.c',
  'learn/svm.c',
  'learn/tree.c',
  'learn/tuning.c',
  'learn/tuning_nearest.c',
  'measures.c',
  'preferences.c',
)
