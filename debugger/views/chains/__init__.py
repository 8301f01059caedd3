"""The chain timeline."""
