"""The second stage: agents, loot and the host pool. It never feeds back into the flow."""
