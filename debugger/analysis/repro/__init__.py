"""Finding a failing match, and cutting one down."""
