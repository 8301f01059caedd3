"""Keeps a name that is written from right to left from reordering the sentence around it."""

import re

_LEFT_TO_RIGHT_MARK = "\u200e"
# Unicode's direction marks, embeddings, overrides and isolates.
_CONTROLS = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
# The blocks of Hebrew, Arabic and the other right-to-left scripts.
_LETTER = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
_WORDS = re.compile(f"{_LETTER}+(?:[ \u200c\u200d]+{_LETTER}+)*")


def left_to_right(text: str) -> str:
    """The text for showing, never for saving. Right-to-left words read as they should, and stay in place."""
    if text.isascii():
        return text
    return _WORDS.sub(rf"{_LEFT_TO_RIGHT_MARK}\g<0>{_LEFT_TO_RIGHT_MARK}", _CONTROLS.sub("", text))
