# Each NAME is tests/test_NAME.c, which defines test_suite().
suites = [
  'awkward',
  'sparse',
  'agreement',
  'verify',
  'casefile',
  'cblr',
  'deepening',
  'glpk_guard',
  'configuration',
  'limits',
  'parallel',
  'text',
  'neighbours',
  'ranking',
]

# These also run under ThreadSanitizer.
threaded = [
  'sparse',
  'glpk_guard',
  'parallel',
]

check = dependency('check')
support = static_library(
  'support',
  files(
    'support/judge.c',
    'support/mislead.c',
    'support/enumerate.c',
    'support/problem.c',
    'support/main.c',
  ),
  dependencies: [core_dep, check],
)

foreach name : suites
  program = executable(
    'test_' + name,
    'test_' + name + '.c',
    link_with: support,
    dependencies: [core_dep, check],
  )
  test(
    name,
    program,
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
