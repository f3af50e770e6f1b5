pytest = ['-m', 'pytest', '--quiet']
plain = {
  'PYTHONPATH': python_path,
  'PYTHONDONTWRITEBYTECODE': '1',
  'RBC': rbc.full_path(),
  'OPENBLAS_NUM_THREADS': '1',
}

sanitized = {}
if sanitizers.contains('address')
  # Python is not built with the sanitizer, so that must be loaded first, and then the C++ library
  # whose exceptions it intercepts. Python leaks at exit; test_lifetime.py looks for our leaks.
  preload = []
  foreach name : ['libasan.so', 'libstdc++.so']
    preload += run_command(cc.cmd_array(), '-print-file-name=' + name, check: true).stdout().strip()
  endforeach
  sanitized = {
    'LD_PRELOAD': ' '.join(preload),
    'ASAN_OPTIONS': 'allocator_may_return_null=1:handle_sigill=1:detect_leaks=0',
    'PYTHONMALLOC': 'malloc',
  }
  pytest += '--capture=sys' # or else the sanitizer's report would be lost
endif

python_tests = {
  'python': ['docs', 'inputs', 'libraries', 'lifetime', 'options', 'outputs', 'ranker', 'results'],
  'python_divisible': ['divisible'],
  'python_tables': ['tables'],
  'python_rankers': ['own_ranker'],
}
# Under a sanitizer these show nothing more.
if sanitizers == 'none'
  python_tests += {'python_dask': ['dask'], 'python_install': ['install']}
endif

foreach name, topics : python_tests
  scripts = []
  foreach topic : topics
    scripts += 'tests/python/test_' + topic + '.py'
  endforeach
  test(
    name,
    python,
    args: pytest + scripts,
    env: plain + sanitized,
    depends: [rbc, python_package],
    workdir: meson.project_source_root(),
    priority: 1,
    timeout: 900,
  )
endforeach
