"""Unreal's files, in and out."""
