"""The live phase tree."""
