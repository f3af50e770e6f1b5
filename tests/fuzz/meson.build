# Each NAME is fuzz_NAME.c, with its first inputs in seeds/NAME. Without -Dfuzz=true they are only
# compiled, which keeps them in reach of the compiler's warnings and of static analysis.
targets = [
  'catalog',
  'demands',
  'instance',
  'model',
]

shared = static_library('fuzz', 'fuzz.c', dependencies: core_dep)
foreach name : targets
  if get_option('fuzz')
    executable(
      'fuzz_' + name,
      'fuzz_' + name + '.c',
      link_with: shared,
      link_args: '-fsanitize=fuzzer',
      dependencies: core_dep,
    )
  else
    static_library('fuzz_' + name, 'fuzz_' + name + '.c', dependencies: core_dep)
  endif
endforeach
