"""Where breakpoints are hit, and the next hit in either direction."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from debugger.analysis.checks.problems.problem import Problem
from debugger.model.basics.tags import matches, matches_as
from debugger.model.document.checks import (
    AccoladeBreak,
    Breakpoint,
    BrokenChainBreak,
    HostBreak,
    PhaseBreak,
    PoolBreak,
)
from debugger.model.engine.events import Event, Kind
from debugger.model.engine.flow.events import AccoladeAwarded, ChainStepped, PhaseBegan, PhaseEnded
from debugger.model.recording.recording import Cursor, Recording
from debugger.model.recording.tracks import Array

_HOST_KINDS = {"created": Kind.HOST_CREATED, "trimmed": Kind.HOST_TRIMMED, "destroyed": Kind.HOST_DESTROYED}
_REASONS = {"ends": ("finished", "cancelled"), "finishes": ("finished",), "cancelled": ("cancelled",)}
_TICK_END = 0


class Hits(NamedTuple):
    """In time order, and in columns, since a horde creates very many hosts."""

    point: Breakpoint
    ticks: Array
    keys: Array


class Stop(NamedTuple):
    cursor: Cursor
    point: Breakpoint


def hits_of(point: Breakpoint, recording: Recording, problems: Sequence[Problem] = ()) -> Hits:
    loot = recording.loot
    if isinstance(point, HostBreak):
        places = np.flatnonzero(loot.kinds == _HOST_KINDS[point.when])
        return Hits(point, loot.ticks[places], loot.rows["key"][places])
    if isinstance(point, PoolBreak):
        above = np.append(False, loot.pool[point.figure] > point.above)
        ticks = loot.pool["tick"][above[1:] & ~above[:-1]]
        return Hits(point, ticks, np.full(len(ticks), _TICK_END))
    if isinstance(point, PhaseBreak | AccoladeBreak | BrokenChainBreak):
        found = [(event.tick, event.key) for event in _flow_hits(point, recording)]
    else:
        cursors = (
            place for problem in problems if point.code in (None, problem.code) for place in problem.places
        )
        found = sorted({(place.tick, place.event or _TICK_END) for place in cursors})
    table = np.array(found, np.int64).reshape(-1, 2)
    return Hits(point, table[:, 0], table[:, 1])


def _flow_hits(point: PhaseBreak | AccoladeBreak | BrokenChainBreak, recording: Recording) -> Iterable[Event]:
    if isinstance(point, BrokenChainBreak):
        steps = recording.flow_events(ChainStepped)
        return (step for step in steps if step.outcome == "broken" and point.player in (None, step.player))
    if isinstance(point, AccoladeBreak):
        return (
            award
            for award in recording.flow_events(AccoladeAwarded)
            if point.player in (None, award.message.instigator)
            and (point.tag is None or matches(award.message.verb, point.tag))
        )
    changes: Sequence[PhaseBegan | PhaseEnded]
    if point.when == "starts":
        changes = recording.flow_events(PhaseBegan)
    else:
        changes = [end for end in recording.flow_events(PhaseEnded) if end.reason in _REASONS[point.when]]
    return (change for change in changes if matches_as(change.tag, point.tag, point.match))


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
    keys = [*(event.key for event in recording.events_at(tick)), _TICK_END][::direction]
    start = 0 if after is None else keys.index(after.event if after.event in keys else _TICK_END) + 1
    return next((Stop(Cursor(tick, key or None), points[key]) for key in keys[start:] if key in points), None)
