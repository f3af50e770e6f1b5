cli_sources = files(
  'arguments.c',
  'main.c',
  'output.c',
  'table.c',
  'terminal.c',
)

rbc = executable('rbc', cli_sources, dependencies: core_dep, install: true)
