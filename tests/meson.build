# Each NAME is tests/test_NAME.c, which defines test_suite().
suites = [
  'catalog_csv',
  'convert',
  'demands',
  'instance',
  'linear',
  'models',
  'no_memory',
  'number',
  'awkward',
  'stubborn',
  'midsize',
  'sparse',
  'agreement',
  'verify',
  'casefile',
  'cblr',
  'guided',
  'library',
  'deepening',
  'glpk_guard',
  'configuration',
  'api',
  'cli',
  'streams',
  'ceilings',
  'conflict',
  'questions',
  'limits',
  'parallel',
  'text',
  'neighbours',
  'ranking',
  'ranking_tables',
  'ranking_data',
  'rank_command',
  'preferences',
  'plot',
  'learners',
]

# These also run under ThreadSanitizer.
threaded = [
  'learners',
  'sparse',
  'glpk_guard',
  'parallel',
  'streams',
]

fs = import('fs')
check = dependency('check')
support = static_library(
  'support',
  files(
    'support/judge.c',
    'support/mislead.c',
    'support/command.c',
    'support/enumerate.c',
    'support/problem.c',
    'support/what_if.c',
    'support/main.c',
    'support/reading.c',
  ),
  c_args: '-DRBC_PROGRAM_FOLDER="@0@"'.format(fs.parent(rbc.full_path())),
  dependencies: [core_dep, check],
)

failing_allocations = ['-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=reallocarray,--wrap=strdup']

foreach name : suites
  program = executable(
    'test_' + name,
    'test_' + name + '.c',
    link_with: support,
    link_args: name == 'no_memory' ? failing_allocations : [],
    dependencies: [core_dep, check],
  )
  test(
    name,
    program,
    depends: rbc,
    suite: name in threaded ? ['threads'] : [],
    workdir: meson.project_source_root(),
    timeout: 600,
  )
endforeach

test(
  'batches',
  find_program('test_batches.sh'),
  args: rbc,
  workdir: meson.project_source_root(),
  timeout: 600,
)

sanitizers = get_option('b_sanitize')
test(
  'install',
  find_program('test_install.sh'),
  args: [
    meson.project_build_root(),
    cc.cmd_array(),
    sanitizers == 'none' ? [] : ['-fsanitize=' + sanitizers],
  ],
  depends: [rbc, librbc, manual],
  timeout: 120,
)
# It starts the program hundreds of times, which is slow under a sanitizer.
if get_option('b_sanitize') == 'none'
  test(
    'schema',
    find_program('test_schema.py'),
    args: rbc,
    workdir: meson.project_source_root(),
    timeout: 600,
  )
endif

subdir('fuzz')
