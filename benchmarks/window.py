"""The real window's waits, stalls and idle repaints, each held to a number of frames."""

import random
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.driver import FRAME, Action, Driver
from benchmarks.figures import Figure, percentile
from benchmarks.workloads import horde_workload, match_workload
from debugger.model.document.match import Match
from debugger.model.document.tunables import CHAIN_TIME_LIMIT, POOL_IDLE_LIFE_SPAN, tunables

_ROUNDS = 3
# Actions in a round.
_CURSOR_MOVES = 50
_SLIDER_MOVES = 20
_SLOW_SLIDER_MOVES = 2
_STALL_FRAMES = 6


class Trial(NamedTuple):
    name: str
    frames: int
    # One round's waits.
    measure: Callable[[], list[float]]


def figures() -> Iterator[Figure]:
    with TemporaryDirectory() as first, TemporaryDirectory() as second:
        match = Driver(Path(first))
        match.load(match_workload())
        yield from _pooled([*_cursor_trials(match), *_match_slider_trials(match)])
        match.window.close()
        horde = Driver(Path(second))
        loading = horde.load(horde_workload())
        yield from _pooled([*_cursor_trials(horde), *_horde_slider_trials(horde)])
        yield _in_frames("Longest stall loading horde", loading, _STALL_FRAMES)
        yield from _stalls(horde)
        horde.window.close()


def _in_frames(name: str, value: float, frames: int) -> Figure:
    return Figure(name, value, "one 60 Hz frame", FRAME, frames)


def _pooled(trials: list[Trial]) -> Iterator[Figure]:
    """Each one's 95th percentile over all rounds. They take turns, so that a busy spell slows them all."""
    waits: dict[str, list[float]] = {trial.name: [] for trial in trials}
    for _ in range(_ROUNDS):
        for trial in trials:
            waits[trial.name] += trial.measure()
    for trial in trials:
        yield _in_frames(trial.name, percentile(waits[trial.name], 0.95), trial.frames)


def cursor_moves(driver: Driver) -> dict[str, Action]:
    """The actions that change no document, by name."""
    workspace = driver.workspace
    trigger = driver.shell.actions.trigger
    chance = random.Random(1)
    zooms = cycle(["view.zoom_out"] * 5 + ["view.zoom_in"] * 5)
    return {
        "Step": lambda: trigger("step.next_tick"),
        "Step back": lambda: trigger("step.previous_tick"),
        "Random seek": lambda: workspace.seek(chance.randrange(workspace.recording.last_tick)),
        "Zoom": lambda: trigger(next(zooms)),
    }


def _cursor_trials(driver: Driver) -> Iterator[Trial]:
    for name, act in cursor_moves(driver).items():
        yield Trial(f"{name}, {driver.workspace.match.name}", 1, partial(driver.waits, act, _CURSOR_MOVES))


def _match_slider_trials(match: Driver) -> Iterator[Trial]:
    for name in _one_slider_of_each_kind(match.workspace.match):
        yield _drag(match, name, 1, _SLIDER_MOVES)
    for name in (CHAIN_TIME_LIMIT, POOL_IDLE_LIFE_SPAN):
        yield _drag(match, name, 1, _SLIDER_MOVES, from_cursor=True)


def _horde_slider_trials(horde: Driver) -> Iterator[Trial]:
    for from_cursor in (False, True):
        yield _drag(horde, CHAIN_TIME_LIMIT, 3, _SLIDER_MOVES, from_cursor)
    for name in _one_slider_of_each_kind(horde.workspace.match):
        if name != CHAIN_TIME_LIMIT:
            yield _drag(horde, name, 20, _SLOW_SLIDER_MOVES)


def _one_slider_of_each_kind(match: Match) -> list[str]:
    """Of the numbers that each phase, asset or entry has, such as LifeSpan, the last one's."""
    by_kind = {tunable.name.rpartition(".")[2]: tunable.name for tunable in tunables(match)}
    return list(by_kind.values())


def _drag(driver: Driver, name: str, frames: int, moves: int, from_cursor: bool = False) -> Trial:
    def measure() -> list[float]:
        with driver.dragging(name, from_cursor) as move:
            return driver.waits(move, moves)

    how = "from this tick on" if from_cursor else "move"
    return Trial(f"{name} {how}, {driver.workspace.match.name}", frames, measure)


def _stalls(horde: Driver) -> Iterator[Figure]:
    retune = horde.longest_stall(lambda: horde.shell.tuning.tune({POOL_IDLE_LIFE_SPAN: 3}))
    yield _in_frames("Longest stall retuning and checking it", retune, _STALL_FRAMES)
    opening = horde.longest_stall(lambda: horde.shell.docks.show_panel("sweep"))
    yield _in_frames("Longest stall opening the first of the lab's plots", opening, _STALL_FRAMES)
    sweep = horde.longest_stall(lambda: horde.shell.actions.trigger("lab.sweep"))
    yield _in_frames("Longest stall sweeping it", sweep, _STALL_FRAMES)
    yield Figure("Repaints in an idle second", horde.idle_repaints(), "one repaint", 1, 0, "")
