"""Writes files whole or not at all."""

import os
import shutil
import stat
import uuid
from contextlib import suppress
from pathlib import Path

from debugger.formats.matchfile.codec import format_document
from debugger.model.basics.errors import InputError
from debugger.model.document.document import Document

# Windows' ERROR_SHARING_VIOLATION.
_HELD_OPEN = 32


def save_document(document: Document, path: Path) -> None:
    write_atomically(path, format_document(document).encode())


def check_writable(path: Path) -> None:
    """Refuse what can be foreseen, so that a command can ask before its long work."""
    _check_replaceable(path)
    if not os.path.lexists(path):
        # Only a try tells whether Windows takes a name: it may be too long, or hold a sign such as `?`.
        try:
            path.touch(exist_ok=False)
            path.unlink()
        except OSError as error:
            raise _unwritten(path, error) from None


def _check_replaceable(path: Path) -> None:
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        if not path.resolve().parent.is_dir():
            raise InputError("its folder does not exist", file=str(path)) from None
        return
    except OSError as error:
        raise _unwritten(path, error) from None
    # In both cases a rename would go through: it would replace a device, and go unseen by Perforce.
    if not stat.S_ISREG(mode):
        raise InputError("this is a folder, a device or a pipe; name a file to write", file=str(path))
    if not mode & stat.S_IWUSR:
        raise InputError("the file is read-only; check it out, or save under another name", file=str(path))
    if _is_held_open(path):
        raise InputError(
            "another program, such as Excel, has it open; close it there, or save under another name",
            file=str(path),
        )


def _is_held_open(path: Path) -> bool:
    """Renaming a file to itself changes nothing, and Windows refuses it while the file is open."""
    try:
        path.rename(path)
    except OSError as error:
        return getattr(error, "winerror", None) == _HELD_OPEN
    return False


def _unwritten(path: Path, error: OSError) -> InputError:
    return InputError(f"it could not be written: {error.strerror}", file=str(path))


def write_atomically(path: Path, data: bytes) -> None:
    """On any failure the old file stays as it was."""
    _check_replaceable(path)
    target = path.resolve()
    temporary = target.with_name(f".{uuid.uuid4().hex[:12]}.tmp")
    try:
        with temporary.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.replace(target)
    except OSError as error:
        raise _unwritten(path, error) from None
    finally:
        with suppress(OSError):
            temporary.unlink()
