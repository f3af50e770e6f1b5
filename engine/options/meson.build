sources += files(
  'store.c',
  'table.c',
  'topics.c',
  'value.c',
)
