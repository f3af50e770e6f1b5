# Each NAME is fuzz_NAME.c, with its first inputs in seeds/NAME.
targets = [
  'catalog',
  'demands',
  'frames',
  'instance',
  'items',
  'library',
  'model',
  'rankings',
  'training',
]
if has_xlsx
  targets += 'workbook'
endif

if not get_option('fuzz')
  # Only compiled, which keeps them in reach of the compiler's warnings and of static analysis.
  target_sources = []
  foreach name : targets
    target_sources += 'fuzz_' + name + '.c'
  endforeach
  static_library('fuzz', 'fuzz.c', target_sources, dependencies: core_dep)
  subdir_done()
endif

no_checksums = ['-Wl,--wrap=rbc_record_checksum,--wrap=rbc_blob_checksum']
shared = static_library('fuzz', 'fuzz.c', dependencies: core_dep)
foreach name : targets
  executable(
    'fuzz_' + name,
    'fuzz_' + name + '.c',
    link_with: shared,
    link_args: ['-fsanitize=fuzzer'] + (name == 'library' ? no_checksums : []),
    dependencies: core_dep,
  )
endforeach
