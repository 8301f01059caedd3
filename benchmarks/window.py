"""Frames, stalls and idle repaints of the real window, at 1600 by 940 in the Design layout."""

import gc
import random
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication

from benchmarks.figures import Figure, milliseconds, percentile
from benchmarks.workloads import horde_workload, match_workload
from debugger.formats.saving import save_document
from debugger.model.document.document import Document
from debugger.views.application import window_in
from debugger.views.files.opening import open_path
from debugger.views.kit.panel import Panel

FRAME = 1000 / 60
_ROUNDS = 5


class Bench:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.window = window_in(folder, (1600, 940))
        self.shell, self.workspace = self.window.shell, self.window.shell.workspace
        self.shell.guards.clear()
        self.window.show()
        self.window.settle()
        gc.freeze()

    def longest_stall(self, start: Callable[[], object]) -> float:
        """The longest that the event loop is held, from `start` until a second without work."""
        stalls, busy_at = [milliseconds(start)], perf_counter()
        while perf_counter() - busy_at < 1:
            stalls.append(milliseconds(QApplication.processEvents))
            if self.workspace.jobs.running:
                busy_at = perf_counter()
            sleep(0.0005)
        return max(stalls)

    def load(self, match) -> float:
        path = self.folder / f"{match.name}.match.json"
        save_document(Document(match), path)
        stall = self.longest_stall(lambda: open_path(self.shell, path))
        self.workspace.seek(self.workspace.recording.last_tick // 2)
        self.window.settle()
        return stall

    def frames(self, act: Callable[[], object], count: int = 200, share: float = 0.95) -> float:
        """The 95th percentile, or another, from the action to every affected panel painted."""
        panels = self.window.findChildren(Panel)

        def frame() -> None:
            act()
            for panel in panels:
                panel.refresh_if_needed()
            QApplication.sendPostedEvents()

        slowest = percentile([milliseconds(frame) for _ in range(count)], share)
        self.window.settle()
        return slowest

    def moves(self) -> dict[str, Callable[[], object]]:
        workspace, trigger, chance = self.workspace, self.shell.actions.trigger, random.Random(1)
        zooms = cycle(["view.zoom_out"] * 5 + ["view.zoom_in"] * 5)
        return {
            "Step": lambda: trigger("step.next_tick"),
            "Step back": lambda: trigger("step.previous_tick"),
            "Random seek": lambda: workspace.seek(chance.randrange(workspace.recording.last_tick)),
            "Zoom": lambda: trigger(next(zooms)),
        }

    def drag(self, name: str, from_cursor: bool) -> float:
        self.shell.tuning.set_from_cursor(from_cursor)
        slider = self.shell.docks.show_panel("tuning").rows[name].slider
        positions, slider.gesture = cycle(range(40, 100)), object()
        slider.setSliderDown(True)

        def move() -> None:
            slider.setValue(next(positions))
            # The finished run counts, not a preview of it.
            self.workspace.jobs.hurry("run", 60)

        slowest = self.frames(move, 60)
        slider.setSliderDown(False)
        self.shell.tuning.set_from_cursor(False)
        self.workspace.undo.undo()
        self.window.settle()
        return slowest

    def retune(self, name: str, values: tuple[float, ...]) -> float:
        """The median, from a new value to the finished run painted."""
        turns = cycle(values)

        def move() -> None:
            self.shell.tuning.tune({name: next(turns)})
            self.workspace.jobs.hurry("run", 60)

        return self.frames(move, 9, share=0.5)

    def idle_repaints(self) -> int:
        self.longest_stall(lambda: None)
        counter = _PaintCounter()
        QApplication.instance().installEventFilter(counter)
        self.longest_stall(lambda: None)
        QApplication.instance().removeEventFilter(counter)
        return counter.paints


class _PaintCounter(QObject):
    paints = 0

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        self.paints += event.type() == QEvent.Type.Paint
        return False


def figures() -> list[Figure]:
    with TemporaryDirectory() as first, TemporaryDirectory() as second:
        match, horde = Bench(Path(first)), Bench(Path(second))
        match.load(match_workload())
        load = _in_frames("Longest stall loading horde", horde.load(horde_workload()), 6)
        found = [*_stepping(match, horde), *_dragging(match, horde), *_retuning(horde), load, *_stalls(horde)]
        for bench in (match, horde):
            bench.window.close()
    return found


def _in_frames(name: str, value: float, frames: int) -> Figure:
    return Figure(name, value, "one 60 Hz frame", FRAME, frames)


def _in_turns(measures: list[Callable[[], float]]) -> list[float]:
    """Each one's best round. They take turns, so that a busy spell slows them all."""
    rounds = [[measure() for measure in measures] for _ in range(_ROUNDS)]
    return list(map(min, zip(*rounds, strict=True)))


def _stepping(match: Bench, horde: Bench) -> Iterator[Figure]:
    for name in match.moves():
        small, large = _in_turns([partial(bench.frames, bench.moves()[name]) for bench in (match, horde)])
        if name == "Step":
            yield _in_frames("Step, match", small, 1)
        if name == "Random seek":
            yield _in_frames("Random seek, horde", large, 1)
            continue
        yield Figure(f"{name}, horde", large, "match", small, 2)


def _dragging(match: Bench, horde: Bench) -> Iterator[Figure]:
    sliders = ("ChainTimeLimit", match, 1), ("PoolIdleLifeSpan", match, 1), ("ChainTimeLimit", horde, 3)
    drags = [(*slider, from_cursor) for slider in sliders for from_cursor in (False, True)]
    times = _in_turns([partial(bench.drag, name, from_cursor) for name, bench, _, from_cursor in drags])
    for (name, bench, frames, from_cursor), time in zip(drags, times, strict=True):
        how = "from this tick on" if from_cursor else "move"
        yield _in_frames(f"{name} {how}, {bench.workspace.match.name}", time, frames)


def _retuning(horde: Bench) -> Iterator[Figure]:
    moves = {
        "PoolIdleLifeSpan": (3, 15),
        "PoolMinimum": (500, 0),
        "PoolPrewarm": (500, 0),
        "Coin.LifeSpan": (30, 45),
        "Grunt.2.ChanceAtMax": (0.3, 0.6),
        "DyingTime": (2, 1),
    }
    for name, values in moves.items():
        yield _in_frames(f"{name} to the painted result, horde", horde.retune(name, values), 20)
        horde.shell.tuning.tune({name: values[-1]})
        horde.window.settle()


def _stalls(horde: Bench) -> Iterator[Figure]:
    retune = horde.longest_stall(lambda: horde.shell.tuning.tune({"PoolIdleLifeSpan": 3}))
    yield _in_frames("Longest stall retuning its pool", retune, 6)
    sweep = horde.longest_stall(lambda: horde.shell.actions.trigger("lab.sweep"))
    yield _in_frames("Longest stall sweeping it", sweep, 6)
    yield Figure("Repaints in an idle second", horde.idle_repaints(), "one repaint", 1, 0, "")
