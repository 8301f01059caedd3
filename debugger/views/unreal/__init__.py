"""The way back to the engine."""
