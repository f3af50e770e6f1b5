sources += files(
  'ask.c',
  'check.c',
  'conflict_filter.c',
  'conflict_report.c',
  'conflict_text.c',
  'cost_queue.c',
  'cover_index.c',
  'maximize.c',
  'most_yield.c',
  'packing_reason.c',
  'relaxation.c',
  'top.c',
)
