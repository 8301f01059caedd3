"""An Unreal project: its assets, the flow in its Blueprint graphs, and the match drafted from them."""
