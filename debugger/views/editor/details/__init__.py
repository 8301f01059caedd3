"""One property editor for every part of a document, in the manner of Unreal's Details panel."""
