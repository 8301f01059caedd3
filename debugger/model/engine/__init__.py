"""The rules in motion: the schedule, the flow with its processors, and the loot."""
