"""Stating goals, reading the answer, and proposing it."""
