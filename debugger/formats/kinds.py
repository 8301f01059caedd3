"""What a file is to the user."""

from pathlib import Path

from debugger.formats.importers import FileKind, sniff

__all__ = ["FileKind", "kind_of"]


def kind_of(path: Path) -> FileKind:
    return sniff(path).kind
