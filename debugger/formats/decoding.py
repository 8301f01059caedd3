"""Bytes to text, for every reader. charset-normalizer tells the kinds of Unicode apart.

A line that is not Unicode is read as Windows-1252. So one stray byte cannot garble the names on other
lines, and a log, which is never held whole, reads exactly as a table or an ini does.
"""

import codecs
import math
from typing import NamedTuple

# As in Windows itself, the five bytes that the code page lacks stand for themselves.
_WINDOWS_1252 = "".join(bytes([code]).decode("cp1252", "ignore") or chr(code) for code in range(256))
# Latin-1 fits any bytes, so the library always has an answer.
_NARROW = ["utf_8", "cp1252", "latin_1"]
_WITH_MARK = ["utf_16", "utf_32"]
_WITHOUT_MARK = ["utf_16_le", "utf_16_be"]
_FEWEST_BYTES_JUDGED = 16
_MOST_BYTES_JUDGED = 256
DOUBT = "some text is not Unicode and is read as Windows-1252; if it looks wrong, save the file as UTF-8"


class Text(NamedTuple):
    whole: str
    # The number of the first line whose code page is assumed, or 0.
    doubtful_line: int

    @property
    def lines(self) -> list[str]:
        """Each with its line end. They are split anew each time."""
        return list(map(bytes.decode, self.whole.encode().splitlines(keepends=True)))

    @property
    def remarks(self) -> list[str]:
        return [describe_doubt(self.doubtful_line)] if self.doubtful_line else []


def describe_doubt(line: int) -> str:
    """What to tell the user of a line that may be garbled."""
    return f"From line {line:,}, {DOUBT}."


def decode_text(data: bytes) -> Text:
    """All of a file's text. Any bytes give some text."""
    text = decode_lines(Narrower().feed(data, is_last=True))
    # Files that were joined end to end keep each one's byte order mark.
    return text._replace(whole=text.whole.replace("\n\ufeff", "\n"))


def decode_lines(data: bytes) -> Text:
    """One line, or many, of what a `Narrower` gives."""
    try:
        return Text(data.decode(), 0)
    except UnicodeDecodeError as error:
        doubtful_line = len(data[: error.end].splitlines())
    whole = codecs.charmap_decode(data, "strict", _WINDOWS_1252)[0]
    if not data.decode(errors="ignore").isascii():
        # The lines that need no mending are UTF-8, and stay as they are.
        readings = (data, data.decode(errors="replace").encode(), whole.encode())
        lines = zip(*(reading.splitlines(keepends=True) for reading in readings), strict=True)
        whole = b"".join([line if line == mended else windows for line, mended, windows in lines]).decode()
    return Text(whole, doubtful_line)


class Narrower:
    """Rewrites UTF-16 and UTF-32 as UTF-8, a piece at a time, so that lines can be found in the bytes."""

    def __init__(self) -> None:
        self._start: bytes | None = b""
        self._decoder: codecs.IncrementalDecoder | None = None

    def feed(self, data: bytes, is_last: bool = False) -> bytes:
        """The file's first few bytes, and half a character, wait for the next piece."""
        if self._start is not None:
            data = self._start = self._start + data
            if len(data) < _FEWEST_BYTES_JUDGED and not is_last:
                return b""
            self._start = None
            self._decoder = _wide_decoder(data)
            data = data.removeprefix(codecs.BOM_UTF8)
        return data if self._decoder is None else self._decoder.decode(data, is_last).encode()


def _wide_decoder(start: bytes) -> codecs.IncrementalDecoder | None:
    # Any even run of bytes passes for UTF-16, but in real UTF-16 each digit and sign has a zero byte.
    # Ending the sample at one also keeps half a character out of it.
    last_zero = start.rfind(0, 0, min(_MOST_BYTES_JUDGED, len(start) // 4 * 4))
    judged = start[: max(4, last_zero // 2 * 2 + 2)]
    if judged.isascii() and 0 not in judged:
        return None
    # Most launches open only ASCII, and need not wait for the library to load.
    from charset_normalizer import from_bytes

    encoding = from_bytes(
        judged,
        steps=1,
        chunk_size=_MOST_BYTES_JUDGED,
        threshold=math.inf,
        cp_isolation=_NARROW + _WITH_MARK + (_WITHOUT_MARK if 0 in judged.strip(b"\0") else []),
        preemptive_behaviour=False,
    )[0].encoding
    return None if encoding in _NARROW else codecs.getincrementaldecoder(encoding)("replace")
