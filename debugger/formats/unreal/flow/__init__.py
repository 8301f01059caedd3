"""Turns the imagined matches of an experience into rules that play the same."""
