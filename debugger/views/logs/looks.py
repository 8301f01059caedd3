"""How each kind of logged line looks, in the Log panel and on the timeline."""

from typing import NamedTuple

from debugger.formats.logs.excerpts import LineKind


class LineLook(NamedTuple):
    glyph: str
    # Names of theme colours.
    glyph_colour: str
    text_colour: str


LINE_LOOKS: dict[LineKind, LineLook] = {
    "crash": LineLook("cross", "red", "red"),
    "ensure": LineLook("warning", "red", "red"),
    "error": LineLook("square", "red", "red"),
    "warning": LineLook("down", "orange", "orange"),
    "join": LineLook("plus", "green", "text"),
    "print": LineLook("dash", "blue", "text"),
    "phase": LineLook("play", "green", "text"),
    "message": LineLook("dot", "blue", "text"),
    "plain": LineLook("", "muted", "muted"),
}
