"""The window around the panels: actions, docks, notices and the status bar."""
