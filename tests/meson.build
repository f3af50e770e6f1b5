# Each FOLDER/NAME is tests/FOLDER/test_NAME.c, which defines test_suite().
suites = [
  'cases/casefile',
  'cases/learners',
  'cases/neighbours',
  'cases/preferences',
  'cases/ranking',
  'cases/ranking_data',
  'engine/api',
  'engine/cli',
  'engine/conflict',
  'engine/convert',
  'engine/environment',
  'engine/features',
  'engine/glpk_guard',
  'engine/hard_demands',
  'engine/library',
  'engine/limits',
  'engine/long_questions',
  'engine/no_memory',
  'engine/outputs',
  'engine/plot',
  'engine/questions',
  'engine/rank_command',
  'engine/ranking_tables',
  'engine/stages',
  'engine/streams',
  'engine/verify',
  'rbc/catalog_csv',
  'rbc/configuration',
  'rbc/deadline',
  'rbc/demands',
  'rbc/instance',
  'rbc/linear',
  'rbc/mixed_models',
  'rbc/models',
  'rbc/number',
  'rbc/parallel',
  'rbc/source',
  'rbc/text',
  'search/agreement',
  'search/awkward',
  'search/cblr',
  'search/core',
  'search/cuts',
  'search/deepening',
  'search/divisible',
  'search/dual_simplex',
  'search/guided',
  'search/implied_bounds',
  'search/midsize',
  'search/parts',
  'search/paths',
  'search/presolve',
  'search/safe_bound',
  'search/stalls',
  'search/stubborn',
]

# These also run under ThreadSanitizer.
threaded = [
  'learners',
  'paths',
  'glpk_guard',
  'parallel',
  'streams',
]

# These take longest, so they start first.
slow = ['library', 'agreement', 'awkward', 'paths', 'midsize', 'questions', 'packing', 'idling']

fs = import('fs')
# Any change to the core links every test program again, which gold does in half the time.
quick_linker = declare_dependency(link_args: cc.get_supported_link_arguments('-fuse-ld=gold'))
check = [dependency('check'), gnu_extensions, quick_linker]
support = static_library(
  'support',
  files(
    'support/command.c',
    'support/enumerate.c',
    'support/judge.c',
    'support/lp_fixture.c',
    'support/run_suite.c',
    'support/mislead.c',
    'support/random_problem.c',
    'support/reading.c',
    'support/what_if.c',
  ),
  c_args: '-DRBC_PROGRAM_FOLDER="@0@"'.format(fs.parent(rbc.full_path())),
  dependencies: [core_dep, check],
)

# Each adds its own to `suites` and `threaded`.
subdir('api')
subdir('idling')
subdir('packing')

failing_allocations = ['-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=strdup']

foreach suite : suites
  name = fs.name(suite)
  program = executable(
    'test_' + name,
    fs.parent(suite) / 'test_' + name + '.c',
    link_with: support,
    link_args: name == 'no_memory' ? failing_allocations : [],
    dependencies: [core_dep, check],
  )
  test(
    name,
    program,
    depends: rbc,
    suite: name in threaded ? ['threads'] : [],
    priority: name in slow ? 1 : 0,
    workdir: meson.project_source_root(),
    timeout: 600,
  )
endforeach

test(
  'batches',
  find_program('engine/test_batches.sh'),
  args: rbc,
  workdir: meson.project_source_root(),
  timeout: 600,
)

foreach name : ['advice', 'blends', 'curve', 'further_questions', 'library_life', 'report', 'stored_files']
  test(
    name,
    find_program('engine/test_' + name + '.py'),
    args: rbc,
    workdir: meson.project_source_root(),
    timeout: 600,
  )
endforeach

test(
  'manual',
  find_program('engine/test_manual.py'),
  args: rbc,
  workdir: meson.project_source_root(),
  timeout: 600,
)

foreach name : ['sheets', 'tables']
  test(
    name,
    find_program('engine/test_' + name + '.py'),
    args: [rbc, has_xlsx.to_string()],
    workdir: meson.project_source_root(),
    timeout: 600,
  )
endforeach

sanitizers = get_option('b_sanitize')
test(
  'install',
  find_program('engine/test_install.sh'),
  args: [
    meson.project_build_root(),
    cc.cmd_array(),
    sanitizers == 'none' ? [] : ['-fsanitize=' + sanitizers],
  ],
  depends: [rbc, librbc, manual],
  timeout: 120,
)

# Under a sanitizer these are slow, or show nothing more, or cannot limit memory.
if sanitizers == 'none'
  test(
    'setup',
    find_program('engine/test_setup.sh'),
    priority: 1,
    workdir: meson.project_source_root(),
    timeout: 600,
  )
  gmp_without_memory = executable(
    'gmp_without_memory',
    [cli_main, 'engine/gmp_without_memory.c'],
    link_with: cli,
    link_args: '-Wl,--wrap=__gmpz_init',
    dependencies: core_dep,
  )
  test(
    'memory_limit',
    find_program('engine/test_memory_limit.sh'),
    args: [rbc, gmp_without_memory],
    workdir: meson.project_source_root(),
    timeout: 600,
  )
  test(
    'readme',
    find_program('engine/test_readme.sh'),
    args: rbc,
    priority: 1,
    workdir: meson.project_source_root(),
    timeout: 600,
  )
  test(
    'combinations',
    find_program('engine/test_combinations.py'),
    args: rbc,
    priority: 1,
    workdir: meson.project_source_root(),
    timeout: 600,
  )
  test('trace', find_program('engine/test_trace.py'), args: rbc, timeout: 600)
  test(
    'schema',
    find_program('engine/test_schema.py'),
    args: rbc,
    workdir: meson.project_source_root(),
    timeout: 600,
  )
endif

subdir('fuzz')
