suites += ['packing/item_tables', 'packing/packing', 'packing/packing_commands']
threaded += ['packing_commands']

test(
  'packing_memory',
  executable(
    'test_packing_memory',
    'test_packing_memory.c',
    link_with: support,
    link_args: '-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc',
    dependencies: [core_dep, check],
  ),
  timeout: 600,
)
