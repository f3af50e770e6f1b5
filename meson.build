project(
  'rbc',
  'c',
  version: '0.1.0',
  license: 'GPL-3.0-or-later',
  meson_version: '>=0.61',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=2', 'b_ndebug=if-release'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DRBC_VERSION="@0@"'.format(meson.project_version()),
  # None of these reorders arithmetic, which the error bounds in search/ rely on.
  cc.get_supported_arguments('-ffp-contract=fast', '-fno-math-errno', '-fno-trapping-math'),
  cc.get_supported_arguments(
    '-Wconversion',
    '-Wno-sign-conversion',
    '-Wshadow',
    '-Wmissing-prototypes',
    '-Wstrict-prototypes',
    '-Wformat=2',
    '-Wvla',
    '-Wno-psabi',
  ),
  language: 'c',
)

if get_option('fuzz')
  add_project_arguments('-fsanitize=fuzzer-no-link', language: 'c')
endif

root = include_directories('.')
dependencies = [
  dependency('threads'),
  dependency('gmp'),
  dependency('sqlite3'),
  dependency('yajl'),
  dependency('libutf8proc'),
  dependency('zlib'),
  dependency('iconv'),
  cc.find_library('m'),
  cc.find_library('glpk', has_headers: 'glpk.h'),
  cc.find_library('csv', has_headers: 'csv.h'),
  cc.find_library('svm', has_headers: 'libsvm/svm.h'),
]

sources = []
subdir('rbc')
rbc_sources = sources
subdir('cases')
subdir('search')
subdir('engine')
install_data('docs/instance.schema.json', install_dir: get_option('datadir') / 'rbc')
subdir('examples')

if get_option('tests')
  subdir('tests')
  subdir('benchmarks')
endif
