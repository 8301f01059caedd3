"""Writes files whole or not at all."""

import os
import shutil
import stat
import uuid
from contextlib import suppress
from pathlib import Path

from debugger.formats.match_file import format_document
from debugger.model.document import Document
from debugger.model.errors import InputError


def save_document(document: Document, path: Path) -> None:
    write_atomically(path, format_document(document).encode())


def write_atomically(path: Path, data: bytes) -> None:
    """On any failure the old file stays as it was."""
    target = path.resolve()
    temporary = target.with_name(f".{uuid.uuid4().hex[:12]}.tmp")
    try:
        # A rename would go through even so, and Perforce would never see the change.
        if target.exists() and not target.stat().st_mode & stat.S_IWUSR:
            raise InputError(
                "the file is read-only; check it out, or save under another name", file=str(path)
            )
        with temporary.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.replace(target)
    except OSError as error:
        raise InputError(f"it could not be written: {error.strerror}", file=str(path)) from None
    finally:
        with suppress(OSError):
            temporary.unlink()
