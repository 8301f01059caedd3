"""Text and boxes for the widgets that paint themselves."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Literal

from PySide6.QtCore import QBuffer, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QGuiApplication,
    QPainter,
    QPalette,
    QPen,
    QPixmap,
    QPolygonF,
    QStaticText,
)
from PySide6.QtWidgets import QWidget

from debugger.model.basics.columns import Array
from debugger.model.basics.direction import left_to_right

Face = Literal["normal", "bold", "small", "small_bold", "mono", "mono_bold", "clock"]
Align = Literal["left", "centre", "right"]

BASE_PIXELS = 12
_MONO_FAMILIES = ["Cascadia Mono", "Consolas", "Menlo", "DejaVu Sans Mono", "monospace"]
_SHORTEST_NAME = 40
NO_PEN = QPen(Qt.PenStyle.NoPen)
NO_BRUSH = Qt.BrushStyle.NoBrush


@cache
def font(face: Face = "normal") -> QFont:
    """The application's font in one of its faces."""
    result = QFont(QGuiApplication.font())
    if face in ("mono", "mono_bold", "clock"):
        result.setFamilies(_MONO_FAMILIES)
        result.setStyleHint(QFont.StyleHint.Monospace)
    result.setPixelSize({"small": 11, "small_bold": 10, "mono": 11, "clock": 17}.get(face, BASE_PIXELS))
    result.setBold(face.endswith("bold") or face == "clock")
    return result


@cache
def _metrics(face: Face) -> QFontMetricsF:
    return QFontMetricsF(font(face))


@lru_cache(maxsize=8192)
def text_width(text: str, face: Face = "normal") -> float:
    """The text's width in pixels."""
    return _metrics(face).horizontalAdvance(text)


@lru_cache(maxsize=4096)
def _laid_out(text: str, face: Face, room: int) -> tuple[QStaticText, float, float]:
    if room:
        text = _metrics(face).elidedText(text, Qt.TextElideMode.ElideRight, room)
    static = QStaticText(left_to_right(text).replace("\n", " "))
    static.setTextFormat(Qt.TextFormat.PlainText)
    return static, text_width(text, face), _metrics(face).height()


def keeping_ends(text: str, room: float, face: Face = "normal") -> str:
    """Shortened in the middle, for names that differ only in their last characters."""
    fits = text_width(text, face) <= room
    return text if fits else _metrics(face).elidedText(text, Qt.TextElideMode.ElideMiddle, room)


def lines_of(text: str, room: float, face: Face = "normal") -> list[str]:
    """The text broken between words, into lines that fit."""
    lines: list[str] = []
    for word in text.split():
        if lines and text_width(f"{lines[-1]} {word}", face) <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def shortening(text: str, names: Sequence[str], room: float, face: Face = "normal") -> str:
    """The text with these names in it shortened alike, so that all of its other words fit."""
    if text_width(text, face) <= room:
        return text
    widths = {name: text_width(name, face) for name in names if name and name in text}
    if not widths:
        return text
    spare = room - text_width(text, face) + sum(widths.values()) - 2
    short = {}
    for place, name in enumerate(sorted(widths, key=widths.__getitem__)):
        short[name] = _short_name(name, max(_SHORTEST_NAME, spare / (len(widths) - place)), face)
        spare -= text_width(short[name], face)
    # One name may begin another.
    longest_first = "|".join(map(re.escape, reversed(short)))
    return re.sub(longest_first, lambda found: short[found[0]], text)


def _short_name(name: str, room: float, face: Face) -> str:
    """A dotted name loses its first segments before anything else."""
    rest = name
    while text_width(name, face) > room and "." in rest and " " not in rest:
        rest = rest.partition(".")[2]
        name = f"…{rest}"
    return keeping_ends(name if text_width(name, face) <= room else rest, room, face)


def draw_text(
    painter: QPainter,
    x: float,
    y: float,
    text: str,
    colour: QColor,
    face: Face = "normal",
    align: Align = "left",
    room: float = 1e9,
) -> float:
    """One line centred on `y`, shortened to `room`. Returns its width."""
    if not text or room < 8:
        return 0.0
    static, width, height = _laid_out(text, face, 0 if text_width(text, face) <= room else int(room))
    painter.setFont(font(face))
    painter.setPen(colour)
    left = x if align == "left" else x - width if align == "right" else x - width / 2
    painter.drawStaticText(round(left), round(y - height / 2), static)
    return width


def draw_box(
    painter: QPainter, box: QRectF, fill: QColor | None, border: QPen | QColor = NO_PEN, radius: float = 5
) -> None:
    """A rounded rectangle. With no `fill`, only its border."""
    painter.setPen(border)
    painter.setBrush(NO_BRUSH if fill is None else fill)
    painter.drawRoundedRect(box, radius, radius)


def draw_dot(painter: QPainter, x: float, y: float, radius: float, colour: QColor) -> None:
    painter.setPen(NO_PEN)
    painter.setBrush(colour)
    painter.drawEllipse(QPointF(x, y), radius, radius)


def polygon(xs: Array, ys: Array) -> QPolygonF:
    """The points with these coordinates."""
    return QPolygonF(list(map(QPointF, xs.tolist(), ys.tolist())))


def draw_hint(painter: QPainter, box: QRectF, text: str, colour: QColor) -> None:
    """What an empty panel says."""
    painter.setFont(font())
    painter.setPen(colour)
    flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
    painter.drawText(box.adjusted(16, 0, -16, 0), flags, left_to_right(text))


def make_opaque(widget: QWidget) -> None:
    """For a widget that often changes: with a background of its own, nothing under it is painted again."""
    widget.setBackgroundRole(QPalette.ColorRole.Window)
    widget.setAutoFillBackground(True)


def smooth(painter: QPainter) -> QPainter:
    """Turn antialiasing on, and return the painter."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    return painter


def png_bytes(picture: QPixmap) -> bytes:
    buffer = QBuffer()
    picture.save(buffer, "PNG")
    return bytes(buffer.data().data())
