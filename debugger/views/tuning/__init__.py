"""Sliders that re-score the match."""
