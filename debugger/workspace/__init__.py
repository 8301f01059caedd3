"""The open document and everything that panels share. No widgets."""
