"""Bytes to text, for every reader. charset-normalizer decides the encoding.

A file that is not all Unicode is decoded line by line, so that one stray byte cannot garble the names on
other lines, and so that a log, which is never held whole, reads exactly as a table or an ini does.
"""

import codecs
import io
import math
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

# Left to choose among all code pages, the library misreads a short list of names. Latin-1 is
# here for the five bytes that Windows-1252 lacks, so some candidate always fits.
_NARROW = ["utf_8", "cp1252", "latin_1"]
_WITH_MARK = ["utf_16", "utf_32"]
_WITHOUT_MARK = ["utf_16_le", "utf_16_be"]
_FEWEST_BYTES_JUDGED = 16
_MOST_BYTES_JUDGED = 256
DOUBT = "some text is not Unicode and is read as Windows-1252; if it looks wrong, save the file as UTF-8"


class Line(NamedTuple):
    text: str
    # It is not Unicode, so its code page is an assumption.
    is_assumed: bool


class Text(NamedTuple):
    whole: str
    # The number of the first line whose code page is assumed, or 0.
    doubtful_line: int

    @property
    def lines(self) -> list[str]:
        """Each with its line end. They are split anew each time."""
        return io.StringIO(self.whole, newline="").readlines()

    @property
    def remarks(self) -> list[str]:
        return [describe_doubt(self.doubtful_line)] if self.doubtful_line else []


def describe_doubt(line: int) -> str:
    """What to tell the user of a line that may be garbled."""
    return f"From line {line:,}, {DOUBT}."


def decode_text(data: bytes) -> Text:
    """All of a file's text. Any bytes give some text."""
    data = Narrower().feed(data, is_last=True)
    whole = decode_line(data)
    if not whole.is_assumed:
        # Files that were joined end to end keep each one's byte order mark.
        return Text(whole.text.replace("\n\ufeff", "\n"), 0)
    lines: list[str] = []
    doubtful_line = 0
    for written in data.splitlines(keepends=True):
        text, is_assumed = decode_line(written)
        lines.append(text)
        if is_assumed and not doubtful_line:
            doubtful_line = len(lines)
    return Text("".join(lines), doubtful_line)


def decode_line(line: bytes) -> Line:
    """One line, or several, of what a `Narrower` gives."""
    # Every candidate reads ASCII alike, and asking costs a second for 100,000 lines.
    if line.isascii():
        return Line(line.decode("ascii"), False)
    # Player names look like noise to the library's judgement of prose, so it is given none to judge.
    best = _best_reading(line, _NARROW, judged_bytes=1)
    return Line(str(best), best.encoding != "utf_8")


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
    candidates = _NARROW + _WITH_MARK + (_WITHOUT_MARK if 0 in judged.strip(b"\0") else [])
    encoding = _best_reading(judged, candidates, _MOST_BYTES_JUDGED).encoding
    return None if encoding in _NARROW else codecs.getincrementaldecoder(encoding)("replace")


def _best_reading(data: bytes, candidates: list[str], judged_bytes: int) -> "CharsetMatch":
    # Most launches open only ASCII, and need not wait for the library to load.
    from charset_normalizer import from_bytes

    return from_bytes(
        data,
        steps=1,
        chunk_size=judged_bytes,
        threshold=math.inf,
        cp_isolation=candidates,
        preemptive_behaviour=False,
    )[0]
