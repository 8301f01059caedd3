"""What a game logged, set against the rules."""
