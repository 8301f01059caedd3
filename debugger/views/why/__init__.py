"""The selection, explained."""
