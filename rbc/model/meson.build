sources += files(
  'builder.c',
  'catalog.c',
  'configuration.c',
  'count_bounds.c',
  'demand.c',
  'draft.c',
  'editor.c',
  'levels.c',
  'linearize.c',
  'pooling.c',
  'text_columns.c',
  'trim.c',
)
