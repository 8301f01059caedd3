"""Questions about every value at once: curves, frontiers, sweeps and comparisons."""
