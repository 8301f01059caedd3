"""Reads a log as a running game writes it."""

import os
from pathlib import Path

from debugger.formats.importing import ImportOptions
from debugger.formats.logs.feed import PIECE_BYTES
from debugger.formats.logs.scanner import LogScanner
from debugger.formats.logs.worlds import scanner_for
from debugger.formats.text import refuse_device
from debugger.model.basics.work import Work

_REMEMBERED_BYTES = 256


class LogTail:
    """Opens the file afresh for each piece, since on Windows a held handle blocks the game's rename."""

    def __init__(self, path: Path, options: ImportOptions) -> None:
        self.path = path
        # A new one for the first piece, and after each restart of the game.
        self.scanner = LogScanner()
        self._options = options
        self._offset = 0
        self._identity: int | None = None
        self._first = self._last = b""

    def catching_up(self) -> Work[bool]:
        """Take in what has been written since the last call, and say whether there was any."""
        has_grown = False
        while True:
            try:
                piece, size = self._next_piece()
            except (FileNotFoundError, PermissionError):
                # Between the rename and the new file there is none, and Windows may lock it for a moment.
                return has_grown
            if not piece:
                return has_grown
            has_grown = True
            self.scanner.feed(piece)
            if len(piece) < PIECE_BYTES:
                return True
            yield min(1.0, self._offset / max(1, size))

    def _next_piece(self) -> tuple[bytes, int]:
        refuse_device(self.path)
        with self.path.open("rb") as file:
            status = os.fstat(file.fileno())
            first = file.read(len(self._first))
            file.seek(self._offset - len(self._last))
            # A new file may already be longer than the old one was, so its size alone does not tell.
            is_same = (status.st_ino, first, file.read(len(self._last))) == (
                self._identity,
                self._first,
                self._last,
            )
            if not is_same:
                self.scanner = scanner_for(self._options)
                self._identity = status.st_ino
                self._offset = file.seek(0)
                self._first = b""
                self._last = b""
            piece = file.read(PIECE_BYTES)
        self._offset += len(piece)
        self._first += piece[: _REMEMBERED_BYTES - len(self._first)]
        self._last = (self._last + piece[-_REMEMBERED_BYTES:])[-_REMEMBERED_BYTES:]
        return piece, status.st_size
