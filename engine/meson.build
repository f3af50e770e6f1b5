subdir('api')
subdir('experiments')
subdir('glpk')
subdir('library')
subdir('options')
subdir('output')
subdir('questions')
subdir('report')
subdir('solve')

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

if get_option('wheel')
  subdir_done() # the extension module links the core, and installs nothing else
endif

librbc = shared_library(
  'rbc',
  link_whole: core,
  dependencies: dependencies,
  link_args: cc.get_supported_link_arguments(
    '-Wl,--version-script=' + meson.current_source_dir() / 'librbc.map',
    '-Wl,--gc-sections', # drops the experiments
  ),
  link_depends: 'librbc.map',
  soversion: '1',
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
