"""A game's log beside the match, and following one that is still being written."""
