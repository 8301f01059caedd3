"""Frames, stalls and idle repaints of the real window, at 1600 by 940 in the Design layout."""

import gc
import random
from collections.abc import Callable
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication

from benchmarks.figures import Figure, milliseconds, percentile
from benchmarks.workloads import horde_workload, match_workload
from debugger.formats.saving import save_document
from debugger.model.document import Document
from debugger.views.application import window_in
from debugger.views.files.opening import open_path
from debugger.views.kit.panel import Panel

FRAME = 1000 / 60
_ROUNDS = 3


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

    def frames(self, act: Callable[[], object], count: int = 200) -> float:
        """The 95th percentile, from the action to every affected panel painted, in the best of the rounds."""
        panels = self.window.findChildren(Panel)

        def frame() -> None:
            act()
            for panel in panels:
                panel.refresh_if_needed()
            QApplication.sendPostedEvents()

        slowest = min(percentile([milliseconds(frame) for _ in range(count)], 0.95) for _ in range(_ROUNDS))
        self.window.settle()
        return slowest

    def moves(self) -> dict[str, float]:
        workspace, trigger, chance = self.workspace, self.shell.actions.trigger, random.Random(1)
        zooms = cycle(["view.zoom_out"] * 5 + ["view.zoom_in"] * 5)
        return {
            "Step": self.frames(lambda: trigger("step.next_tick")),
            "Step back": self.frames(lambda: trigger("step.previous_tick")),
            "Random seek": self.frames(
                lambda: workspace.seek(chance.randrange(workspace.recording.last_tick))
            ),
            "Zoom": self.frames(lambda: trigger(next(zooms))),
        }

    def drag(self, name: str) -> float:
        slider = self.shell.docks.show_panel("tuning").rows[name].slider
        positions, slider.gesture = cycle(range(40, 100)), object()
        slider.setSliderDown(True)

        def move() -> None:
            slider.setValue(next(positions))
            # The finished run counts, not a preview of it.
            self.workspace.jobs.hurry("run", 60)

        slowest = self.frames(move, 60)
        slider.setSliderDown(False)
        return slowest

    def drag_from_cursor(self, name: str) -> float:
        self.shell.tuning.set_from_cursor(True)
        slowest = self.drag(name)
        self.shell.tuning.set_from_cursor(False)
        self.workspace.undo.undo()
        self.window.settle()
        return slowest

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
    with TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        found = _figures(bench)
        bench.window.close()
    return found


def _figures(bench: Bench) -> list[Figure]:
    def in_frames(name: str, value: float, frames: int) -> Figure:
        return Figure(name, value, "one 60 Hz frame", FRAME, frames)

    bench.load(match_workload())
    small = bench.moves()
    found = [in_frames("Step, match", small["Step"], 1)]
    for name in ("ChainTimeLimit", "PoolIdleLifeSpan"):
        found.append(in_frames(f"{name} move, match", bench.drag(name), 1))
        found.append(in_frames(f"{name} from this tick on, match", bench.drag_from_cursor(name), 1))
    load = bench.load(horde_workload())
    found += [Figure(f"{name}, horde", time, "match", small[name], 2) for name, time in bench.moves().items()]
    found.append(in_frames("ChainTimeLimit move, horde", bench.drag("ChainTimeLimit"), 3))
    found.append(
        in_frames("ChainTimeLimit from this tick on, horde", bench.drag_from_cursor("ChainTimeLimit"), 3)
    )
    retune = bench.longest_stall(lambda: bench.shell.tuning.tune({"PoolIdleLifeSpan": 3}))
    found += [
        in_frames("Longest stall loading horde", load, 6),
        in_frames("Longest stall retuning its pool", retune, 6),
    ]
    sweep = bench.longest_stall(lambda: bench.shell.actions.trigger("lab.sweep"))
    found.append(in_frames("Longest stall sweeping it", sweep, 6))
    found.append(Figure("Repaints in an idle second", bench.idle_repaints(), "one repaint", 1, 0, ""))
    return found
