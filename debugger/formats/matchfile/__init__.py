"""The match file: JSON in, with clear refusals, and JSON out, laid out for diffs."""
