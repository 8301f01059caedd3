"""The stretch of the match that all time plots show, and the marks on it."""

from typing import Literal

from msgspec import Struct
from PySide6.QtCore import QObject, Signal

_FIRST_WIDTH_SECONDS = 60
_NARROWEST_TICKS = 10
MarkStyle = Literal[
    "bookmark",
    "breakpoint",
    "error",
    "warning",
    "difference",
    "tuned",
    "logged_error",
    "logged_warning",
    "join",
    "print",
    "stall",
]


class Mark(Struct, frozen=True):
    tick: int
    label: str
    style: MarkStyle


class TimeSpan(QObject):
    """From `start` to `end`, in ticks that need not be whole."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.start = 0.0
        self.end = 1.0
        self.follow = True
        self.marks: dict[str, list[Mark]] = {}
        self._last_tick = 1

    @property
    def width(self) -> float:
        return self.end - self.start

    def reset(self, last_tick: int, rate: int, cursor: int) -> None:
        """For a match that was just opened: follow the cursor, and show the minute around it."""
        self._last_tick = last_tick
        self.follow = True
        width = _FIRST_WIDTH_SECONDS * rate
        self.show(cursor - 0.65 * width, cursor + 0.35 * width)

    def set_length(self, last_tick: int, scale: float = 1.0) -> None:
        """After a new run, whose ticks are `scale` times as fine. A view of the whole match stays one."""
        was_whole = self.width >= self._last_tick
        self._last_tick = last_tick
        self.show(self.start * scale, last_tick if was_whole else self.end * scale)

    def show(self, start: float, end: float) -> None:
        """Show this stretch, moved or cut to lie within the match."""
        whole = max(self._last_tick, _NARROWEST_TICKS)
        width = min(max(end - start, _NARROWEST_TICKS), whole)
        start = min(max(0.0, start), whole - width)
        if (start, start + width) != (self.start, self.end):
            self.start = start
            self.end = start + width
            self.changed.emit()

    def zoom(self, factor: float, around: float) -> None:
        """Multiply the width by `factor`, while the tick `around` stays where it is."""
        factor = max(factor, _NARROWEST_TICKS / self.width)
        self.show(around - (around - self.start) * factor, around + (self.end - around) * factor)

    def pan(self, ticks: float) -> None:
        self.show(self.start + ticks, self.end + ticks)

    def reveal(self, tick: int) -> None:
        """Turn the page when `tick` is off it."""
        if not self.start <= tick <= self.end:
            self.pan(tick - self.start - self.width * (0.25 if tick > self.end else 0.75))

    def set_follow(self, follow: bool) -> None:
        self.follow = follow
        self.changed.emit()

    def set_marks(self, source: str, marks: list[Mark]) -> None:
        """Replace the marks that `source` put on the rulers. They must be in tick order."""
        if self.marks.get(source, []) != marks:
            self.marks[source] = marks
            self.changed.emit()
