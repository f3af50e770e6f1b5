cli_sources = files(
  'commands.c',
  'commands/cmd_convert.c',
  'commands/cmd_curve.c',
  'commands/cmd_experiment.c',
  'commands/cmd_generate.c',
  'commands/cmd_library_build.c',
  'commands/cmd_library_file.c',
  'commands/cmd_library_query.c',
  'commands/cmd_rank.c',
  'commands/cmd_solve.c',
  'support/arguments.c',
  'support/output.c',
  'support/signals.c',
  'support/terminal.c',
  'support/workload.c',
)

cli = static_library('rbc-cli', cli_sources, dependencies: core_dep)

# It holds its own copy of the library, so it runs from any prefix.
cli_main = files('main.c')
rbc = executable('rbc', cli_main, link_with: cli, dependencies: core_dep, install: true)

manual = custom_target(
  input: 'rbc.1.in',
  output: 'rbc.1',
  command: executable('manual', 'manual.c', link_with: cli, dependencies: core_dep),
  feed: true,
  capture: true,
  install: true,
  install_dir: get_option('mandir') / 'man1',
)
