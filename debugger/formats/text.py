"""A file's bytes or text, read within limits, with errors that name the file."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from debugger.formats.decoding import Text, decode_text
from debugger.model.basics.errors import InputError, refusing_without_memory

# For every kind of file but a log, which is streamed and has no limit.
MAX_FILE_BYTES = 256 * 1024 * 1024


def read_bytes(path: Path) -> bytes:
    """The whole file, unless it is over the limit."""
    refuse_device(path)
    if (size := path.stat().st_size) > MAX_FILE_BYTES:
        raise InputError(f"its {size >> 20:,} MB are over the limit of {MAX_FILE_BYTES >> 20} MB")
    return path.read_bytes()


def read_text(path: Path) -> Text:
    """The whole file as text, unless it is over the limit."""
    return decode_text(read_bytes(path))


def digest_of(content: bytes) -> str:
    """A fingerprint, for telling whether a file has changed."""
    return hashlib.sha256(content).hexdigest()


@contextmanager
def naming_file(path: Path) -> Iterator[None]:
    """Whatever goes wrong in reading becomes an InputError that names the file."""
    try:
        with refusing_without_memory():
            yield
    except OSError as error:
        raise InputError(f"it could not be read: {error.strerror}", file=str(path)) from None
    except InputError as error:
        raise error.in_file(str(path)) from None


def name_of(path: Path) -> str:
    """The file's name as text that can be saved, which a name in another encoding is not."""
    return path.name.encode(errors="replace").decode()


def refuse_device(path: Path) -> None:
    """Reading one may never end."""
    if path.exists() and not path.is_file() and not path.is_dir():
        raise InputError("this is a device or a pipe; save its contents to a file first")
