"""The loot pool inspector."""
