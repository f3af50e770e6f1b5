sources += files(
  'input.c',
  'glpk/problem.c',
  'glpk/sparse_lp.c',
  'glpk/verify.c',
  'api.c',
  'balance.c',
  'check.c',
  'options.c',
  'result.c',
  'scenario.c',
  'searcher.c',
  'solver.c',
  'variant.c',
  'glpk/guard.c',
  'plot.c',
  'plot_scale.c',
  'adviser.c',
  'experience.c',
  'experiments/search_curve.c',
  'generator.c',
  'likeness.c',
  'recorder.c',
  'score.c',
  'study.c',
  'borrower.c',
  'demand_list.c',
  'library.c',
  'library_build.c',
  'sampler.c',
)

# Everything, with its internal names: the command line, the tests and the benchmarks link this.
core = static_library(
  'rbc-core',
  sources,
  include_directories: root,
  dependencies: dependencies,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
core_dep = declare_dependency(link_with: core, include_directories: root, dependencies: dependencies)

subdir('cli')
