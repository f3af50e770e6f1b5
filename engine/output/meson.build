sources += files(
  'bill.c',
  'comparison.c',
  'flow_graph.c',
  'page.c',
  'print_batch.c',
  'prose.c',
  'rows.c',
  'sensitivity.c',
  'statistics_text.c',
  'tables.c',
  'writer.c',
)
