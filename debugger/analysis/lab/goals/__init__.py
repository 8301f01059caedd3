"""Goals over any figures: the values that meet them all, or the conflict and the nearest compromise."""
