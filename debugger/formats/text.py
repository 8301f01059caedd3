"""Bytes to text, as Windows tools and spreadsheets really save it."""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from pathlib import Path

from debugger.model.basics.errors import InputError

# For every kind of file but a log, which is streamed and has no limit.
MAX_FILE_BYTES = 256 * 1024 * 1024
HEAD_BYTES = 64 * 1024
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def encoding_of(head: bytes) -> str:
    """The encoding that a file's first bytes show."""
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    even, odd = head[0:200:2], head[1:200:2]
    if odd and odd.count(0) > len(odd) / 2 > even.count(0):
        return "utf-16-le"
    if odd and even.count(0) > len(even) / 2 > odd.count(0):
        return "utf-16-be"
    return "utf-8-sig"


def decode_text(data: bytes) -> str:
    encoding = encoding_of(data)
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        raise InputError("the text is not UTF-8 or UTF-16; save the file as UTF-8", f"line {line}") from None


def head_of(path: Path) -> str:
    """Enough of the file's start to tell what it is."""
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES)
    return head.decode(encoding_of(head), "replace")


def read_bytes(path: Path) -> bytes:
    _check_size(path)
    return path.read_bytes()


@contextmanager
def opened_text(path: Path) -> Iterator[TextIOWrapper]:
    """The file, to be read a line at a time, with its line ends as they are."""
    _check_size(path)
    with path.open("rb") as file:
        encoding = encoding_of(file.read(200))
        file.seek(0)
        try:
            with TextIOWrapper(file, encoding, newline="") as text:
                yield text
        except UnicodeError:
            # Decoding it whole finds the line.
            decode_text(path.read_bytes())
            raise InputError("the file changed while it was being read") from None


@contextmanager
def naming_file(path: Path) -> Iterator[None]:
    """Whatever goes wrong in reading becomes an InputError that names the file."""
    try:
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


def _check_size(path: Path) -> None:
    refuse_device(path)
    if (size := path.stat().st_size) > MAX_FILE_BYTES:
        raise InputError(f"its {size >> 20:,} MB are over the limit of {MAX_FILE_BYTES >> 20} MB")
