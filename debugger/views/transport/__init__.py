"""Playing, stepping and the overview strip."""
