"""The rules of a match. No Qt, files, wall clock or global random."""
