"""What each system of the model means to a person: its sentences, marks, breakpoints and figures."""
