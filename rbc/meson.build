sources += files(
  'error.c',
  'limits.c',
)
