# Each NAME is fuzz_NAME.c, with its first inputs in seeds/NAME.
targets = [
  'catalog',
  'demands',
  'instance',
  'items',
  'model',
  'rankings',
]
if has_xlsx
  targets += 'workbook'
endif

if not get_option('fuzz')
  # Only compiled, which keeps them in reach of the compiler's warnings and of static analysis.
  target_sources = []
  foreach name : targets
    target_sources += 'fuzz_' + name + '.c'
  endforeach
  static_library('fuzz', 'fuzz.c', target_sources, dependencies: core_dep)
  subdir_done()
endif

# The readers alone: instrumenting the solver would take longer than a short run does.
readers = static_library(
  'readers',
  'fuzz.c',
  rbc_sources,
  files(
    '../../cases/io/dataset.c',
    '../../cases/io/dataset_reader.c',
    '../../cases/io/library_export.c',
    '../../cases/io/notation.c',
    '../../cases/io/ranking_columns.c',
    '../../cases/io/ranking_table.c',
    '../../cases/io/xarff.c',
    '../../cases/ranking/examples.c',
    '../../cases/ranking/linear_extensions.c',
    '../../cases/ranking/measures.c',
    '../../cases/ranking/preferences.c',
    '../../cases/ranking/ranking.c',
    '../../engine/api/load.c',
    '../../engine/glpk/exact_bounds.c',
    '../../engine/glpk/guard.c',
  ),
  include_directories: root,
  dependencies: dependencies,
)
foreach name : targets
  executable(
    'fuzz_' + name,
    'fuzz_' + name + '.c',
    link_with: readers,
    link_args: '-fsanitize=fuzzer',
    include_directories: root,
    dependencies: dependencies,
  )
endforeach
