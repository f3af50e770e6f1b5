sources += files(
  'cheaper.c',
  'exact_bounds.c',
  'guard.c',
  'load_problem.c',
  'simplify.c',
  'verify.c',
)
