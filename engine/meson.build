sources += files(
  'api/balance.c',
  'api/check_counts.c',
  'api/convert.c',
  'api/generator.c',
  'api/handles.c',
  'api/load.c',
  'api/questions.c',
  'api/solver.c',
  'experiments/active_table.c',
  'experiments/cblr_table.c',
  'experiments/curve.c',
  'experiments/curve_plot.c',
  'experiments/curve_score.c',
  'experiments/folds.c',
  'experiments/plot.c',
  'experiments/plot_scale.c',
  'experiments/score.c',
  'experiments/search_curve.c',
  'experiments/synthetic_agents.c',
  'glpk/cheaper.c',
  'glpk/exact_bounds.c',
  'glpk/guard.c',
  'glpk/load_problem.c',
  'glpk/simplify.c',
  'glpk/verify.c',
  'library/case_index.c',
  'library/demand_list.c',
  'library/embedding.c',
  'library/labeller.c',
  'library/library.c',
  'library/library_build.c',
  'library/library_link.c',
  'library/predictor.c',
  'library/prune.c',
  'library/recorder.c',
  'library/refresh.c',
  'library/sampler.c',
  'library/stored_limit.c',
  'library/study.c',
  'library/training.c',
  'queries/conflict.c',
  'queries/conflict_text.c',
  'queries/cost_queue.c',
  'queries/cover_index.c',
  'queries/maximize.c',
  'queries/relaxation.c',
  'queries/top.c',
  'run/limited_searchers.c',
  'run/method.c',
  'run/model_copy.c',
  'run/option_value.c',
  'run/options.c',
  'run/result.c',
  'run/scenario.c',
  'run/statistics_text.c',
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

# What dependency('rbc') gives a project that has this one as a subproject.
rbc_dep = declare_dependency(
  link_with: get_option('default_library') == 'static' ? core : librbc,
  include_directories: [include_directories('.'), root],
)
meson.override_dependency('rbc', rbc_dep)
