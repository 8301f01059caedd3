"""The one horizontal scale that the time plots share, and what they all draw on it."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from operator import attrgetter

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QWheelEvent

from debugger.model.basics.wording import clock
from debugger.views.kit.glyphs import draw_glyph
from debugger.views.kit.painting import text_width
from debugger.views.kit.theme import Theme, faded
from debugger.workspace.timespan import Mark, TimeSpan
from debugger.workspace.workspace import Workspace

RIGHT_GUTTER = 132
_RULER_STEPS = (
    0.001,
    0.002,
    0.005,
    0.01,
    0.02,
    0.05,
    0.1,
    0.2,
    0.5,
    1,
    2,
    5,
    10,
    15,
    30,
    60,
    120,
    300,
    600,
    1800,
)
_LABEL_PIXELS = 66
_MARK_PIXELS = 5
# The veil begins this far beyond the cursor, so that a kill on the cursor's tick stays bright.
_VEIL_GAP = 5
_tick = attrgetter("tick")


@lru_cache(maxsize=4)
def _left_gutter(players: tuple[str, ...]) -> int:
    widest = max((text_width(player, "bold") for player in players), default=0)
    return int(min(160, max(96, widest + 20)))


class TimeAxis:
    def __init__(self, start: float, end: float, left: float, right: float) -> None:
        self.start = start
        self.end = end
        self.left = left
        self.right = max(right, left + 1)
        self.scale = (self.right - left) / max(end - start, 1e-9)

    @classmethod
    def across(cls, workspace: Workspace, width: int) -> "TimeAxis":
        """The workspace's time span across a plot of this width, between its two gutters."""
        span = workspace.span
        return cls(
            span.start, span.end, _left_gutter(workspace.recording.match.players), width - RIGHT_GUTTER
        )

    def x(self, tick: float) -> float:
        return self.left + (tick - self.start) * self.scale

    def clamped_x(self, tick: float) -> float:
        """As `x`, but never outside the axis."""
        return min(max(self.x(tick), self.left), self.right)

    def tick(self, x: float) -> float:
        return self.start + (x - self.left) / self.scale

    def nearest_tick(self, x: float) -> int:
        """The whole tick under `x`, or at the nearer end of the axis."""
        return max(0, round(self.tick(min(max(x, self.left), self.right))))

    def holds(self, x: float) -> bool:
        """Whether `x` is on the axis, or close enough for a click."""
        return self.left - 4 <= x <= self.right + 4

    def ruler(self, rate: int) -> Iterator[tuple[float, str]]:
        """Round times with room for their labels."""
        least = _LABEL_PIXELS / self.scale / rate
        step = next((step for step in _RULER_STEPS if step >= least), 3600 * (least // 3600 + 1))
        decimals = 0 if step >= 1 else len(str(step)) - 2
        for count in range(int(-(-self.start / rate // step)), int(self.end / rate / step + 1e-9) + 1):
            seconds = round(count * step, 3)
            yield self.x(seconds * rate), clock(int(seconds)) + f"{seconds % 1:.{decimals}f}"[1:]


def turn_wheel(event: QWheelEvent, axis: TimeAxis, span: TimeSpan) -> bool:
    """Ctrl zooms at the pointer; Shift, or a sideways wheel, pans. False if it was neither."""
    delta = event.angleDelta()
    keys = event.modifiers()
    notches = (delta.y() or delta.x()) / 120
    if keys & Qt.KeyboardModifier.ControlModifier:
        span.zoom(0.8**notches, axis.tick(event.position().x()))
    elif keys & Qt.KeyboardModifier.ShiftModifier or abs(delta.x()) > abs(delta.y()):
        span.pan(-notches * span.width / 10)
    else:
        return False
    return True


def draw_cursor(
    painter: QPainter, axis: TimeAxis, tick: int, top: float, bottom: float, theme: Theme
) -> None:
    """The cursor's line, if the axis shows its tick."""
    if axis.start <= tick <= axis.end:
        painter.fillRect(QRectF(round(axis.x(tick)) - 1, top, 2, bottom - top), theme.cursor)


def cursor_sweep(axis: TimeAxis, old_tick: int, tick: int, height: int) -> QRect:
    """All that `draw_cursor` and `veil_future` draw otherwise once the cursor has moved."""
    left, right = sorted(round(axis.clamped_x(each)) for each in (old_tick, tick))
    return QRect(left - 2, 0, right - left + _VEIL_GAP + 4, height)


def veil_future(
    painter: QPainter, axis: TimeAxis, tick: int, top: float, bottom: float, theme: Theme
) -> None:
    """Fade what is ahead of the cursor."""
    left = round(axis.clamped_x(tick))
    if left < axis.right:
        box = QRectF(left + _VEIL_GAP, top, axis.right + 1 - left, bottom - top)
        painter.fillRect(box, faded(theme.panel, theme.veil))


def visible_marks(span: TimeSpan, axis: TimeAxis) -> Iterator[Mark]:
    """Each source's marks, leaving out those that would cover each other."""
    for marks in span.marks.values():
        place = bisect_left(marks, axis.start, key=_tick)
        while place < len(marks) and marks[place].tick <= axis.end:
            yield marks[place]
            place = bisect_left(marks, marks[place].tick + _MARK_PIXELS / axis.scale, key=_tick)


def draw_marks(painter: QPainter, span: TimeSpan, axis: TimeAxis, y: float, theme: Theme) -> None:
    """Bookmarks, breakpoints, problems and the like, as small signs at height `y`."""
    looks: dict[str, tuple[str, QColor]] = {
        "bookmark": ("bookmark", theme.blue),
        "breakpoint": ("dot", theme.red),
        "error": ("cross", theme.red),
        "warning": ("up", theme.orange),
        "difference": ("diamond", theme.pink),
        "logged_error": ("square", theme.red),
        "logged_warning": ("down", theme.orange),
        "join": ("plus", theme.green),
        "print": ("dash", theme.blue),
        "stall": ("clock", theme.pink),
        "tuned": ("arrow", theme.orange),
    }
    for mark in visible_marks(span, axis):
        glyph, colour = looks[mark.style]
        draw_glyph(painter, glyph, axis.x(mark.tick), y, colour, 9)


def marks_text(span: TimeSpan, axis: TimeAxis, x: float) -> str:
    """The labels of the marks near `x`, one a line."""
    return "\n".join(
        mark.label for mark in visible_marks(span, axis) if abs(axis.x(mark.tick) - x) <= _MARK_PIXELS
    )
