"""Teams, scores, lives and counters at the cursor."""
