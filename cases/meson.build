sources += files(
  'aggregation.c',
  'neighbours_build.c',
  'neighbours_search.c',
  'ranking.c',
)
