"""Edits as functions from one document to the next. None validates: `Workspace.edit` does that."""
