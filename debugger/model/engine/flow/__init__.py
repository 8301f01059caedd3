"""The first stage: phases, observers, chains, accolades and score."""
