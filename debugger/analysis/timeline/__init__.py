"""A recording arranged in time, as the panels draw it and the transport steps through it."""
