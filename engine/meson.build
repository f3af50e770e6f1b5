sources += files(
  'convert.c',
  'glpk/collation.c',
  'glpk/reader.c',
  'glpk/transcribe_lp.c',
  'glpk/transcribe_mps.c',
  'glpk/transcript.c',
  'input.c',
  'glpk/problem.c',
  'glpk/sparse_lp.c',
  'glpk/verify.c',
  'api.c',
  'balance.c',
  'check.c',
  'conflict.c',
  'maximize.c',
  'options.c',
  'questions.c',
  'reason.c',
  'relaxation.c',
  'result.c',
  'scenario.c',
  'searcher.c',
  'solver.c',
  'top.c',
  'variant.c',
  'experiments/active_table.c',
  'experiments/cblr_table.c',
  'experiments/decisions.c',
  'glpk/guard.c',
  'plot.c',
  'plot_scale.c',
  'adviser.c',
  'experience.c',
  'experiments/curve.c',
  'experiments/search_curve.c',
  'generator.c',
  'likeness.c',
  'recorder.c',
  'score.c',
  'study.c',
  'training.c',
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

librbc = shared_library(
  'rbc',
  link_whole: core,
  dependencies: dependencies,
  link_args: cc.get_supported_link_arguments(
    '-Wl,--version-script=' + meson.current_source_dir() / 'librbc.map',
    '-Wl,--gc-sections', # drops the experiments and plots
  ),
  link_depends: 'librbc.map',
  version: meson.project_version(),
  install: true,
)
install_headers('rbc.h')
install_headers('../rbc/status.h', subdir: 'rbc')
import('pkgconfig').generate(
  name: 'rbc',
  description: 'Resource-based configuration',
  libraries: ['-L${libdir}', '-lrbc'],
)

subdir('cli')
