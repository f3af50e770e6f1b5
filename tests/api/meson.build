suites += [
  'api/catalogs',
  'api/label_ranker',
  'api/library_files',
  'api/options',
  'api/results',
  'api/solve_many',
]
threaded += ['solve_many']
