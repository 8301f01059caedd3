"""Which phase can start which, read from the rules alone, and the way that a match went."""
