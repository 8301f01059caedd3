"""The text that Copy and Paste use in Unreal's Details panel."""
