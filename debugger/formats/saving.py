"""Writes files whole or not at all."""

import os
import shutil
import stat
import sys
import time
import uuid
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from debugger.formats.matchfile.codec import format_document
from debugger.model.basics.errors import InputError
from debugger.model.document.document import Document

# Windows' ERROR_SHARING_VIOLATION.
_HELD_OPEN = 32
_TEMPORARY_NAME = ".matchscope-{}.tmp"
# No write pauses this long, so an older temporary file is one that a killed process left.
_STALE_SECONDS = 60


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
        _check_file(path, path.stat().st_mode)
    except FileNotFoundError:
        if not path.resolve().parent.is_dir():
            raise InputError("its folder does not exist", file=str(path)) from None
    except OSError as error:
        raise _unwritten(path, error) from None
    if not os.access(path.resolve().parent, os.W_OK):
        raise InputError("you may not write in its folder; save it somewhere else", file=str(path))


def _check_file(path: Path, mode: int) -> None:
    # In each case a rename would go through: it would replace a device, and go unseen by Perforce.
    if not stat.S_ISREG(mode):
        raise InputError("this is a folder, a device or a pipe; name a file to write", file=str(path))
    if not mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH):
        raise InputError("the file is read-only; check it out, or save under another name", file=str(path))
    if not os.access(path, os.W_OK):
        raise InputError("you may not change this file; save under another name", file=str(path))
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
    _clear_leftovers(target.parent, int(time.time() / _STALE_SECONDS))
    temporary = target.with_name(_TEMPORARY_NAME.format(uuid.uuid4().hex[:8]))
    try:
        with temporary.open("wb") as file:
            if target.exists():
                _copy_permissions(target, temporary)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(target)
    except OSError as error:
        raise _unwritten(path, error) from None
    finally:
        with suppress(OSError):
            temporary.unlink()


def _copy_permissions(old: Path, new: Path) -> None:
    """Whoever could read or write the old file still can, and no one else."""
    if sys.platform != "win32":
        status = old.stat()
        # Any member may keep the group, but only an administrator the owner.
        with suppress(OSError):
            os.chown(new, -1, status.st_gid)
            os.chown(new, status.st_uid, -1)
    shutil.copymode(old, new)


@lru_cache(maxsize=1)
def _clear_leftovers(folder: Path, _minute: int) -> None:
    """Cached by the minute, so that writing thousands of files does not list their folder for each."""
    for leftover in folder.glob(_TEMPORARY_NAME.format("*")):
        with suppress(OSError):
            if time.time() - leftover.stat().st_mtime > _STALE_SECONDS:
                leftover.unlink()
