"""Unreal logs: bytes to lines, lines to worlds, worlds to matches."""
