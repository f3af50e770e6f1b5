sources += files(
  'balance.c',
  'check_counts.c',
  'convert.c',
  'generator.c',
  'handles.c',
  'idling.c',
  'load.c',
  'questions.c',
  'solver.c',
)
