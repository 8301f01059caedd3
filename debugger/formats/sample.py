"""The start of a file, from which its format is told."""

import re
from enum import IntEnum
from pathlib import Path

from msgspec import Struct

from debugger.formats.decoding import decode_text
from debugger.formats.text import refuse_device

HEAD_BYTES = 64 * 1024
# Control codes; and private or broken characters, which other data gives when it is taken for UTF-16.
_NOT_TEXT = re.compile(r"[\x00-\x08\x0e-\x19\ue000-\uf8ff\ufffd]")


class Fit(IntEnum):
    """How well a file's content fits a format."""

    NO = 0
    # Enough when no format is sure and the file's name says nothing.
    POSSIBLE = 1
    SURE = 2


class Sample(Struct, frozen=True):
    path: Path
    is_folder: bool = False
    # The first bytes, and their text with every line end as "\n".
    start: bytes = b""
    head: str = ""

    @property
    def is_text(self) -> bool:
        return len(_NOT_TEXT.findall(self.head)) <= max(2, len(self.head) // 50)


def sample_of(path: Path) -> Sample:
    """Read enough of a file to tell what it is."""
    if path.is_dir():
        return Sample(path, is_folder=True)
    refuse_device(path)
    with path.open("rb") as file:
        start = file.read(HEAD_BYTES)
    return Sample(path, start=start, head=re.sub(r"\r\n?", "\n", decode_text(start).whole))
