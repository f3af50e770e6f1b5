modules = [
  '__init__.py',
  '_advice.py',
  '_cases.py',
  '_catalog.py',
  '_core.pyi',
  '_curve.py',
  '_library.py',
  '_messages.py',
  '_options.py',
  '_progress.py',
  '_ranker.py',
  '_result.py',
  '_solvers.py',
  '_tables.py',
  '_values.py',
  'py.typed',
]

extension = python.extension_module(
  '_core',
  binding_sources,
  dependencies: [core_dep, python.dependency()],
  # Hidden visibility is not enough: GCC exports every function that has target_clones.
  link_args: cc.get_supported_link_arguments('-Wl,--exclude-libs,ALL', '-Wl,--gc-sections'),
  install: get_option('wheel'),
  subdir: 'rbc',
)

if get_option('wheel')
  python.install_sources(modules, subdir: 'rbc', pure: false)
else
  # Beside the extension they make a package that can be imported from the build folder.
  python_package = [
    extension,
    custom_target(
      'python-modules',
      input: modules,
      output: modules,
      command: ['cp', '@INPUT@', '@OUTDIR@'],
      build_by_default: true,
    ),
  ]
endif
