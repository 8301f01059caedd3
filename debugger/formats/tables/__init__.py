"""Kill feeds and tables of agents: CSV, TSV, JSON, JSON Lines, workbooks and data frames."""
