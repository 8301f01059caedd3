"""The saved records, with their validation, migration and tunable names."""
