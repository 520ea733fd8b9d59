"""Everything with a side effect: trials, processes, the journal and git."""
