# For a wheel, meson-python names the interpreter in a machine file.
python = import('python').find_installation(get_option('python'))
python_path = meson.current_build_dir()
binding_sources = files(
  'call.c',
  'catalog.c',
  'handles.c',
  'library.c',
  'module.c',
    'own_ranker.c',
  'plain.c',
  'ranker.c',
  'results.c',
  'solve.c',
  'tables.c',
  'values.c',
)
subdir('rbc')
