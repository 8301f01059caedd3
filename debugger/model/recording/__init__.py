"""Tracks, keyframes and seeking."""
