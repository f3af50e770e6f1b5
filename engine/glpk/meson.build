sources += files(
  'cheaper.c',
  'guard.c',
  'load_problem.c',
  'simplify.c',
  'verify.c',
)
