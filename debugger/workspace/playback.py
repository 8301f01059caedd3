"""Moves the cursor in real time, forwards or backwards."""

from collections.abc import Callable

from PySide6.QtCore import QElapsedTimer, QObject, Qt, QTimer, Signal

from debugger.model.basics.ticks import nearest_tick
from debugger.model.recording.recording import Cursor
from debugger.workspace.workspace import Workspace

SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0)
_FRAME_MILLISECONDS = 16
_LONGEST_FRAME_SECONDS = 0.25


class Playback(QObject):
    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.speed = 1.0
        # 1 forwards, -1 backwards, 0 paused.
        self.direction = 0
        # Asked before each move from the cursor to a tick; True means it has put the cursor at a stop.
        self.interrupt: Callable[[Cursor, int], bool] | None = None
        self._workspace = workspace
        self._owed_ticks = 0.0
        self._clock = QElapsedTimer()
        self._timer = QTimer(self, interval=_FRAME_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._frame)
        workspace.opened.connect(self.pause)

    def play(self, direction: int = 1) -> None:
        """Play forwards for 1 and backwards for -1. At that end of the match, begin at the other."""
        first = 0
        last = self._workspace.recording.last_tick
        if self._workspace.cursor.tick == (last if direction > 0 else first):
            self._workspace.seek(first if direction > 0 else last)
        self.direction = direction
        self._owed_ticks = 0.0
        self._clock.start()
        self._timer.start()
        self.changed.emit()

    def pause(self) -> None:
        if self.direction:
            self.direction = 0
            self._timer.stop()
            self.changed.emit()

    def toggle(self, direction: int = 1) -> None:
        """Play or pause. The forward key pauses either direction."""
        if self.direction and direction in (1, self.direction):
            self.pause()
        else:
            self.play(direction)

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self.changed.emit()

    def shift_speed(self, steps: int) -> None:
        """Go so many places up or down SPEEDS."""
        self.set_speed(SPEEDS[min(max(0, SPEEDS.index(self.speed) + steps), len(SPEEDS) - 1)])

    def advance(self, seconds: float) -> None:
        """Play on by this much wall-clock time."""
        workspace = self._workspace
        self._owed_ticks += seconds * self.speed * workspace.recording.match.tick_rate
        ticks = int(self._owed_ticks)
        self._owed_ticks = self._owed_ticks % 1
        if not ticks:
            return
        loop = self._loop()
        first, last = loop or (0, workspace.recording.last_tick)
        edge, restart = (last, first) if self.direction > 0 else (first, last)
        target = min(max(first, workspace.cursor.tick + self.direction * ticks), last)
        if loop and workspace.cursor.tick == edge:
            workspace.seek(restart)
        elif self.interrupt is not None and self.interrupt(workspace.cursor, target):
            self.pause()
        else:
            workspace.seek(target)
            if target == edge and not loop:
                self.pause()

    def _loop(self) -> tuple[int, int] | None:
        """The loop range in ticks, while the cursor is inside it."""
        workspace = self._workspace
        if workspace.document.notes.loop is None:
            return None
        first, last = sorted(
            nearest_tick(at, workspace.match.tick_rate) for at in workspace.document.notes.loop
        )
        last = min(last, workspace.recording.last_tick)
        return (first, last) if first < last and first <= workspace.cursor.tick <= last else None

    def _frame(self) -> None:
        self.advance(min(self._clock.restart() / 1000, _LONGEST_FRAME_SECONDS))
