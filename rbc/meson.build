sources += files(
  'configuration.c',
  'error.c',
  'limits.c',
  'parallel.c',
  'suggest.c',
  'text.c',
  'trim.c',
)
