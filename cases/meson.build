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
