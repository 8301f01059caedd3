"""Curves, sweeps and comparisons."""
