suites += ['packing/item_tables', 'packing/packing', 'packing/packing_commands']
threaded += ['packing_commands']
