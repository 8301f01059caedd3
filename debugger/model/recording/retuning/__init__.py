"""Shortcuts from one recording to another that differs only in a slider's value. Each equals a full run."""
