cli_sources = files(
  'active_table.c',
  'convert.c',
  'arguments.c',
  'batch.c',
  'bill.c',
  'cblr_table.c',
  'check.c',
  'commands.c',
  'learning.c',
  'output.c',
  'rank.c',
  'report.c',
  'solve.c',
  'table.c',
  'terminal.c',
  'workload.c',
  'curve.c',
  'generate.c',
  'score_table.c',
  'search_curve.c',
  'inputs.c',
  'library_build.c',
  'library_file.c',
)

cli = static_library('rbc-cli', cli_sources, dependencies: core_dep)

# It holds its own copy of the library, so it runs from any prefix.
rbc = executable('rbc', 'main.c', link_with: cli, dependencies: core_dep, install: true)

manual = custom_target(
  input: 'rbc.1.in',
  output: 'rbc.1',
  command: executable('manual', 'manual.c', link_with: cli, dependencies: core_dep),
  feed: true,
  capture: true,
  install: true,
  install_dir: get_option('mandir') / 'man1',
)
