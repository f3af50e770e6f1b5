sources += files(
  'builder.c',
  'catalog.c',
  'configuration.c',
  'count_bounds.c',
  'demand.c',
  'draft.c',
  'levels.c',
  'limited_model.c',
  'linearize.c',
  'text_columns.c',
  'trim.c',
)
