example_folder = get_option('datadir') / 'doc' / 'rbc' / 'examples'

# Built here so that warnings and static analysis cover it. A test builds it against an installed copy.
executable('solve', 'solve.c', dependencies: rbc_dep)

install_data('solve.c', install_dir: example_folder)
foreach name : ['cluster', 'factory', 'feed', 'fertiliser', 'office', 'rack', 'recipes']
  install_subdir(name, install_dir: example_folder)
endforeach
