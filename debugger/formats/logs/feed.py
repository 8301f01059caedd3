"""Turns pieces of a log's bytes into blocks of whole lines."""

from debugger.formats.decoding import Narrower

MAX_LINE_BYTES = 64 * 1024
PIECE_BYTES = 128 * 1024


class LineFeed:
    """A deep copy of one goes on from the same place in the file."""

    def __init__(self) -> None:
        self._narrower = Narrower()
        self._pending = b""
        self._after_return = False

    def whole_lines(self, data: bytes, is_last: bool = False) -> bytes:
        """Each ends in a line feed. A half-written last line waits for the rest, unless the file is over."""
        text = self._pending + self._with_line_feeds(self._narrower.feed(data, is_last))
        if is_last and text and not text.endswith(b"\n"):
            text += b"\n"
        end = text.rfind(b"\n") + 1
        self._pending = text[end : end + MAX_LINE_BYTES]
        return text[:end]

    def _with_line_feeds(self, data: bytes) -> bytes:
        if not data:
            return data
        fresh = data.removeprefix(b"\n") if self._after_return else data
        self._after_return = data.endswith(b"\r")
        return fresh.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in fresh else fresh
