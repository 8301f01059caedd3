"""Where breakpoints are hit, and the next hit in either direction."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from debugger.analysis.checks.problems.problem import Problem
from debugger.analysis.systems.registry import system_with
from debugger.analysis.systems.system import TICK_END
from debugger.model.document.checks import (
    Breakpoint,
    ProblemBreak,
)
from debugger.model.recording.recording import Cursor, Recording
from debugger.model.recording.tracks import Array


class Hits(NamedTuple):
    """In time order, and in columns, since a horde creates very many hosts."""

    point: Breakpoint
    ticks: Array
    keys: Array


class Stop(NamedTuple):
    cursor: Cursor
    point: Breakpoint


def hits_of(point: Breakpoint, recording: Recording, problems: Sequence[Problem] = ()) -> Hits:
    """Every place at which the breakpoint is hit. One on problems needs the match's `problems`."""
    if not isinstance(point, ProblemBreak):
        return Hits(point, *system_with(point).stops(point, recording))
    cursors = (
        place for problem in problems if point.code in (None, problem.code) for place in problem.places
    )
    found = sorted({(place.tick, place.event or TICK_END) for place in cursors})
    table = np.array(found, np.int64).reshape(-1, 2)
    return Hits(point, table[:, 0], table[:, 1])


def next_stop(
    recording: Recording, hits: Sequence[Hits], cursor: Cursor, direction: int, as_far_as: int | None = None
) -> Stop | None:
    """The nearest hit after the cursor, or before it, even within its tick."""
    stop = _stop_on(recording, hits, cursor.tick, direction, cursor)
    if stop is not None:
        return stop
    beyond = (each.ticks[(each.ticks - cursor.tick) * direction > 0] for each in hits)
    ticks = [int(ticks[0 if direction > 0 else -1]) for ticks in beyond if len(ticks)]
    tick = (min if direction > 0 else max)(ticks, default=None)
    if tick is None or (as_far_as is not None and (tick - as_far_as) * direction > 0):
        return None
    return _stop_on(recording, hits, tick, direction, None)


def _stop_on(
    recording: Recording, hits: Sequence[Hits], tick: int, direction: int, after: Cursor | None
) -> Stop | None:
    points = {key: each.point for each in reversed(hits) for key in each.keys[each.ticks == tick].tolist()}
    if not points:
        return None
    keys = [*(event.key for event in recording.events_at(tick)), TICK_END][::direction]
    start = 0 if after is None else keys.index(after.event if after.event in keys else TICK_END) + 1
    return next((Stop(Cursor(tick, key or None), points[key]) for key in keys[start:] if key in points), None)
