"""Works the real window as a hand would, at 1600 by 940 in the Design layout, with its event loop running."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from time import perf_counter, sleep

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication

from benchmarks.figures import milliseconds
from debugger.editing.presets import with_pin
from debugger.formats.saving import save_document
from debugger.model.document.document import Document
from debugger.model.document.match import Match
from debugger.views.application import window_in
from debugger.views.files.opening import open_path
from debugger.views.kit.panel import Panel
from debugger.workspace.runner import RUN_JOB

Action = Callable[[], object]
FRAME = 1000 / 60
# The jobs whose outcome is the result of an action. Any other job only gets in its way.
_RESULT_JOBS = {RUN_JOB, "events"}
# A hand rests now and then, for just long enough that the checks of an edit begin.
_ACTIONS_BETWEEN_RESTS = 10
_REST_SECONDS = 0.13
_NAP_SECONDS = 0.0005
_DRAG_STEPS = 30


class Driver:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.window = window_in(folder, (1600, 940))
        self.shell = self.window.shell
        self.workspace = self.shell.workspace
        self.shell.guards.clear()
        self.window.show()
        self.window.settle()
        # As a launch does.
        gc.freeze()

    def load(self, match: Match) -> float:
        """Open the match and go to its middle. Returns the longest stall of opening it."""
        path = self.folder / f"{match.name}.match.json"
        save_document(Document(match), path)
        stall = self.longest_stall(lambda: open_path(self.shell, path))
        self.workspace.seek(self.workspace.recording.last_tick // 2)
        self.window.settle()
        return stall

    def longest_stall(self, start: Action) -> float:
        """The longest that the event loop is held, from `start` until a second without work."""
        stalls = [milliseconds(start)]
        busy_at = perf_counter()
        while perf_counter() - busy_at < 1:
            stalls.append(milliseconds(QApplication.processEvents))
            if self.workspace.jobs.running:
                busy_at = perf_counter()
            sleep(_NAP_SECONDS)
        return max(stalls)

    def waits(self, act: Action, count: int) -> list[float]:
        """For each action, the milliseconds from when it was due until its result was painted.

        An action is due a frame after the last, or as soon as that one is painted. Jobs and animations
        run meanwhile, and an action that falls due during one waits for it.
        """
        panels = self.window.findChildren(Panel)
        found = []
        due = perf_counter()
        for number in range(1, count + 1):
            _run_until(due)
            act()
            self._paint_result(panels)
            painted = perf_counter()
            found.append((painted - due) * 1000)
            due = max(due + FRAME / 1000, painted)
            if number % _ACTIONS_BETWEEN_RESTS == 0:
                due += _REST_SECONDS
        return found

    def _paint_result(self, panels: list[Panel]) -> None:
        QApplication.processEvents()
        while _RESULT_JOBS & self.workspace.jobs.running.keys() or any(map(Panel.refresh_if_needed, panels)):
            QApplication.processEvents()
        QApplication.sendPostedEvents()

    @contextmanager
    def dragging(self, name: str, from_cursor: bool = False) -> Iterator[Action]:
        """Hold this slider, and give the action that moves it one step. Afterwards all is as it was."""
        undo = self.workspace.undo
        before = undo.index()
        self.workspace.edit("Pin", with_pin(self.workspace.document, name, True))
        self.shell.tuning.set_from_cursor(from_cursor)
        self.window.settle()
        slider = self.shell.docks.show_panel("tuning").rows[name].slider
        positions = cycle(_there_and_back(slider.value(), slider.maximum()))
        slider.gesture = object()
        slider.setSliderDown(True)
        yield lambda: slider.setValue(next(positions))
        slider.setSliderDown(False)
        self.shell.tuning.set_from_cursor(False)
        undo.setIndex(before)
        self.window.settle()

    def idle_repaints(self) -> int:
        """How many paints there are in a second in which nothing happens."""
        self.longest_stall(lambda: None)
        counter = _PaintCounter()
        QApplication.instance().installEventFilter(counter)
        self.longest_stall(lambda: None)
        QApplication.instance().removeEventFilter(counter)
        return counter.paints


def _run_until(moment: float) -> None:
    while perf_counter() < moment:
        QApplication.processEvents()
        if moment - perf_counter() > 2 * _NAP_SECONDS:
            sleep(_NAP_SECONDS)


def _there_and_back(start: int, highest: int) -> list[int]:
    """Slider positions that go up from `start`, or down if it is at the top, and return."""
    if start < highest:
        there = range(start + 1, min(highest, start + _DRAG_STEPS) + 1)
    else:
        there = range(start - 1, max(0, start - _DRAG_STEPS) - 1, -1)
    return [*there, *reversed(there[:-1]), start]


class _PaintCounter(QObject):
    paints = 0

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        self.paints += event.type() == QEvent.Type.Paint
        return False
