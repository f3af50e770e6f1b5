sources += files(
  'comparison.c',
  'flow_graph.c',
  'print_batch.c',
  'prose.c',
  'rows.c',
  'statistics_text.c',
  'tables.c',
  'writer.c',
)
