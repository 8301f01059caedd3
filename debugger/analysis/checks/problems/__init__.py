"""What is wrong with a match, why, and what would mend it."""
