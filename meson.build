project(
  'rbc',
  'c',
  version: '0.3.0',
  license: 'GPL-3.0-or-later',
  meson_version: '>=0.61',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=2', 'b_ndebug=if-release'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_XOPEN_SOURCE=700',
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

# A host's own build type must not bring in assertions, since the library never aborts.
if meson.is_subproject() and get_option('b_sanitize') == 'none'
  add_project_arguments('-DNDEBUG', language: 'c')
endif

assert(cc.has_type('__int128'), 'rbc needs 128-bit integers: GCC or Clang, for a 64-bit processor')

root = include_directories('.')
sqlite = dependency('sqlite3', version: '>=3.37') # for STRICT tables
dependencies = [
  dependency('threads'),
  dependency('gmp', version: '>=6.0'),
  sqlite,
  dependency('yajl', version: '>=2.1'),
  dependency('libutf8proc', version: '>=2.0'),
  dependency('zlib'),
  dependency('iconv'),
  cc.find_library('m'),
]

# The rest have no pkg-config file. They are also looked for beside SQLite, which is where a conda
# environment has them. Each header must declare the newest thing that we use of it.
beside_sqlite = sqlite.get_variable(pkgconfig: 'libdir', default_value: get_option('prefix') / 'lib')
if beside_sqlite.startswith('/usr/lib')
  beside_sqlite = [] # the system's folder must not come before LIBRARY_PATH
endif
svm_header = cc.has_header('svm.h', dependencies: sqlite) ? 'svm.h' : 'libsvm/svm.h'
foreach header, symbol : {
  'csv.h': 'csv_set_blk_size',
  'glpk.h': 'glp_config',
  svm_header: 'svm_get_sv_indices',
  'uthash.h': 'HASH_NONFATAL_OOM',
  'utlist.h': 'DL_APPEND_ELEM',
}
  assert(
    cc.has_header_symbol(header, symbol, dependencies: sqlite),
    header + ' is missing or too old; docs/reference/api.md lists what rbc needs',
  )
endforeach
foreach name : ['csv', 'glpk', 'svm']
  dependencies += cc.find_library(name, dirs: beside_sqlite)
endforeach

xlsx = [
  dependency('libzip', version: '>=1.3', required: get_option('xlsx')),
  dependency('expat', version: '>=2.0', required: get_option('xlsx')),
]
has_xlsx = xlsx[0].found() and xlsx[1].found()
if has_xlsx
  dependencies += xlsx
endif

sources = []
subdir('rbc')
subdir('cases')
subdir('search')
subdir('engine')
has_python = get_option('wheel') or get_option('python') != ''
if has_python
  subdir('engine/python')
endif
if meson.is_subproject() or get_option('wheel')
  subdir_done()
endif

subdir('engine/cli')
install_data('docs/instance.schema.json', install_dir: get_option('datadir') / 'rbc')
subdir('examples')

if get_option('tests')
  gnu_extensions = declare_dependency(compile_args: '-D_GNU_SOURCE')
  subdir('tests')
  if has_python
    subdir('tests/python')
  endif
  subdir('benchmarks')
endif
