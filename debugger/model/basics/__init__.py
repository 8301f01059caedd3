"""Ticks, tags, errors, limits and the random stream."""
