"""Follows Blueprint graphs as data. It computes on numbers and calls nothing."""
