"""Gameplay tags from ini files, tag tables, C++ and project folders."""
