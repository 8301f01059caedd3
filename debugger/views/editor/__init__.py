"""Editing and saving a match."""
