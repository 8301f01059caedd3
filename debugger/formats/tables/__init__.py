"""Kill feeds and tables of agents, as CSV or TSV."""
