cli_sources = files(
  'arguments.c',
  'batch.c',
  'bill.c',
  'check.c',
  'commands.c',
  'main.c',
  'output.c',
  'report.c',
  'solve.c',
  'table.c',
  'terminal.c',
  'workload.c',
  'generate.c',
  'score_table.c',
  'search_curve.c',
  'inputs.c',
  'library_build.c',
  'library_file.c',
)

rbc = executable('rbc', cli_sources, dependencies: core_dep, install: true)
