"""Chores that run.py offers."""
