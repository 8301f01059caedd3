"""Opening an Unreal project, and importing it again."""
