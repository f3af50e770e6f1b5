# Each NAME is benchmarks/bench_NAME.c, which `./dev bench NAME` runs. The first sentence of the
# file is its line in `./dev bench --help`.
benchmarks = [
  'load',
  'retrieval',
]

foreach name : benchmarks
  executable('bench_' + name, 'bench_' + name + '.c', dependencies: [core_dep, gnu_extensions])
endforeach

# CBC, HiGHS and SCIP are measured where they are installed; none is a dependency.
peer_sources = files('peers/glpk.c')
peer_arguments = []
peers = [cc.find_library('dl', required: false)] # for another build of librbc
prefix = get_option('peers')
headers = {'cbc': 'Cbc_C_Interface.h', 'highs': 'interfaces/highs_c_api.h', 'scip': 'scip/scip.h'}
foreach name, header : headers
  library = name == 'cbc' ? 'CbcSolver' : name
  if prefix != ''
    flags = ['-isystem', prefix / 'include', '-isystem', prefix / 'include' / 'highs']
    flags += ['-isystem', prefix / 'include' / 'coin']
    found = cc.find_library(library, dirs: prefix / 'lib', required: false)
  else
    flags = []
    found = dependency(name, method: 'pkg-config', include_type: 'system', required: false)
    if not found.found()
      found = cc.find_library(library, required: false)
    endif
  endif
  if found.found() and cc.has_header(header, args: flags, dependencies: found)
    peer_sources += files('peers' / name + '.c')
    peer_arguments += flags + ['-DHAVE_' + name.to_upper()]
    peers += found
    if name == 'scip' and cc.has_header_symbol(header, 'SCIP_WITH_EXACTSOLVE', args: flags, dependencies: found)
      peer_arguments += '-DHAVE_SCIP_EXACT'
    endif
  endif
endforeach

harness = static_library(
  'harness',
  peer_sources,
  files(
    'harness/baseline.c',
    'harness/contest.c',
    'harness/direct_packing.c',
    'harness/families.c',
    'harness/implied_whole.c',
    'harness/plan.c',
    'harness/ratios.c',
    'harness/record.c',
    'harness/support.c',
    'harness/demand_set.c',
  ),
  c_args: peer_arguments,
  dependencies: [core_dep, gnu_extensions, peers],
)

foreach name : ['ablation', 'experience', 'idling', 'limits', 'packing', 'ratio', 'rules', 'small', 'tail', 'threads']
  executable(
    'bench_' + name,
    'bench_' + name + '.c',
    c_args: peer_arguments,
    link_with: harness,
    dependencies: [core_dep, gnu_extensions, peers],
    build_rpath: prefix == '' ? '' : prefix / 'lib',
  )
endforeach
