"""Each kind of file that holds a table, turned into rows of text."""
