# Each NAME is benchmarks/bench_NAME.c, which `./dev bench NAME` runs. The first sentence of the
# file is its line in `./dev bench --help`.
benchmarks = [
]

foreach name : benchmarks
  executable('bench_' + name, 'bench_' + name + '.c', dependencies: core_dep)
endforeach
