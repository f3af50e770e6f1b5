sources += files(
  'store.c',
  'table.c',
  'value.c',
)
