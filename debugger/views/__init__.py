"""The window and its panels. No rule is decided here."""
