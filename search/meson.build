sources += files(
  'deepening.c',
  'state.c',
  'state_index.c',
  'state_table.c',
)
