"""The graph of which phase can start which."""
