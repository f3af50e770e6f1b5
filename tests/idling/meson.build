suites += ['idling/factories', 'idling/idle_commands', 'idling/idling']
threaded += ['factories']
