"""Where each part of a row is, and how it looks. Clicks and painting share the one layout."""

from typing import Literal, NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPen

from debugger.editing.nouns import item_noun
from debugger.editing.properties import Property
from debugger.views.editor.details.outline import OutlineRow
from debugger.views.editor.details.sentences import (
    Piece,
    brief_pieces_of,
    choices_of,
    pieces_of,
    shown_text,
)
from debugger.views.kit.glyphs import draw_glyph
from debugger.views.kit.painting import NO_PEN, draw_box, draw_text, smooth, text_width
from debugger.views.kit.rows import ROW_HEIGHT
from debugger.views.kit.theme import Theme, mix

Part = Literal[
    "expander", "title", "words", "sentence", "switch", "choice", "field", "add", "remove", "reset"
]
_INDENT = 13
_BUTTON = 18
_GAP = 5
_PADDING = 6
_TITLE_SHARE = 0.55
_NARROWEST_TITLES = 120
# A field alone beside its label is at least this wide.
_ROOMY = {"text": 230, "choice": 190}


class Spot(NamedTuple):
    part: Part
    left: float
    width: float
    prop: Property
    text: str = ""

    def box(self, y: float) -> QRectF:
        return QRectF(round(self.left) + 0.5, y - ROW_HEIGHT / 2 + 1.5, round(self.width), ROW_HEIGHT - 3)


def titles_width(lines: list[OutlineRow]) -> float:
    widths = (
        line.depth * _INDENT + text_width(line.prop.title, "normal" if line.depth else "bold")
        for line in lines
        if not line.is_item
    )
    return max(_NARROWEST_TITLES, max(widths, default=0) + _BUTTON + 3 * _GAP)


def spots_of(line: OutlineRow, width: float, titles: float, phases_root: str) -> list[Spot]:
    prop = line.prop
    left = 4.0 + line.depth * _INDENT
    spots = [] if line.is_open is None else [Spot("expander", left, _BUTTON - 2, prop)]
    left = left + _BUTTON - 2
    right = width - _BUTTON - 6
    if line.is_item and prop.enabled:
        spots.append(Spot("remove", right + 2, _BUTTON, prop))
    elif prop.can_reset:
        spots.append(Spot("reset", right + 2, _BUTTON, prop))
    if not line.is_item:
        edge = min(width * _TITLE_SHARE, titles)
        spots.append(Spot("title", left, edge - left - _GAP, prop, prop.title))
        left = edge
    pieces = [_spot(piece, prop, phases_root) for piece in pieces_of(prop, line.is_item) if piece != ""]
    is_tight = sum(piece.width + _GAP for piece in pieces) - _GAP > right - left
    if is_tight and (brief := brief_pieces_of(prop, phases_root)) is not None:
        pieces = [_spot(piece, prop, phases_root) for piece in brief]
        pieces = [piece._replace(part="sentence") if piece.part == "words" else piece for piece in pieces]
    if len(pieces) == 1 and pieces[0].part in ("field", "choice"):
        roomy = _ROOMY.get("choice" if pieces[0].part == "choice" else prop.shape.form, 90)
        pieces = [pieces[0]._replace(width=max(pieces[0].width, roomy))]
    if prop.can_grow:
        text = f"Add {item_noun(prop)}".removesuffix(" item")
        pieces.append(Spot("add", 0, text_width(text) + _BUTTON + 2 * _PADDING, prop, text))
    return spots + _placed(pieces, left, right)


def _spot(piece: Piece, owner: Property, phases_root: str) -> Spot:
    if isinstance(piece, str):
        return Spot("words", 0, text_width(piece) + 1, owner, piece)
    text = shown_text(piece, phases_root)
    if piece.shape.form == "flag" or piece.is_switchable:
        return Spot("switch", 0, _BUTTON - 2, piece, text)
    if choices_of(piece):
        return Spot("choice", 0, text_width(text) + 2 * _PADDING + 13, piece, text)
    least = 160 if piece.path[-1] == "note" else 28
    return Spot("field", 0, max(least, text_width(text) + 2 * _PADDING + 2), piece, text)


def _placed(spots: list[Spot], left: float, right: float) -> list[Spot]:
    """Side by side. When they do not fit, the widest give way first."""
    room = right - left - _GAP * (len(spots) - 1)
    cap = right - left
    widths = sorted(spot.width for spot in spots)
    for place, width in enumerate(widths):
        if (share := (room - sum(widths[:place])) / (len(widths) - place)) < width:
            cap = max(share, 1.0)
            break
    placed = []
    for spot in spots:
        placed.append(spot._replace(left=left, width=min(spot.width, cap)))
        left += placed[-1].width + _GAP
    return placed


def paint_spot(painter: QPainter, spot: Spot, line: OutlineRow, y: float, theme: Theme) -> None:
    prop = spot.prop
    box = spot.box(y)
    middle = spot.left + spot.width / 2
    faint = mix(theme.muted, theme.panel, 0.55)
    plain, quiet = (theme.text, theme.muted) if prop.enabled else (faint, faint)
    smooth(painter)
    if spot.part == "expander":
        draw_glyph(painter, "collapse" if line.is_open else "expand", middle, y, theme.muted, 11)
    elif spot.part == "title":
        is_heading = line.depth == 0 and line.is_open is not None
        draw_text(
            painter, spot.left, y, spot.text, plain, "bold" if is_heading else "normal", room=spot.width
        )
    elif spot.part in ("words", "sentence"):
        draw_text(painter, spot.left, y, spot.text, quiet if spot.part == "words" else plain, room=spot.width)
    elif spot.part == "switch":
        fill = (theme.blue if prop.enabled else faint) if prop.value else None
        draw_box(painter, QRectF(box.left() + 1, y - 6, 12, 12), fill, NO_PEN if fill else quiet, 3)
        if fill:
            draw_glyph(painter, "check", box.left() + 7, y, theme.on_colour, 10)
    elif spot.part in ("choice", "field"):
        arrow = 13 if spot.part == "choice" else 0
        draw_box(painter, box, theme.raised if prop.enabled else None, theme.line, 4)
        colour = quiet if prop.value is None else plain
        room = spot.width - 2 * _PADDING - arrow + 1
        draw_text(painter, spot.left + _PADDING + 1, y, spot.text, colour, room=room)
        if arrow:
            draw_glyph(painter, "collapse", box.right() - 9, y, quiet, 10)
    elif spot.part == "add":
        draw_glyph(painter, "plus", spot.left + 12, y, theme.blue, 10)
        draw_text(painter, spot.left + _BUTTON + 3, y, spot.text, theme.blue, room=spot.width - _BUTTON)
    elif spot.part == "remove":
        draw_glyph(painter, "cross", middle, y, theme.muted, 10)
    else:
        _paint_reset_arrow(painter, middle, y, theme)


def _paint_reset_arrow(painter: QPainter, x: float, y: float, theme: Theme) -> None:
    painter.setPen(QPen(theme.orange, 1.4))
    painter.drawArc(QRectF(x - 2, y - 2, 7, 7), -90 * 16, 180 * 16)
    painter.drawLine(QPointF(x - 4, y - 2), QPointF(x + 1.5, y - 2))
    painter.drawPolyline([QPointF(x - 1.5, y - 4.5), QPointF(x - 4, y - 2), QPointF(x - 1.5, y + 0.5)])
