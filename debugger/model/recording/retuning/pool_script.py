"""What stays of a recorded loot run whatever its pool."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from msgspec import Struct

from debugger.model.basics.work import Work
from debugger.model.document.match import Match
from debugger.model.engine.events import Kind
from debugger.model.engine.loot.events import Content
from debugger.model.engine.planner import pool_changes_apart
from debugger.model.recording.tracks import Array, LootTrack

_MOVES = (Kind.HOST_CREATED, Kind.HOST_REUSED, Kind.HOST_POOLED, Kind.HOST_DESTROYED)
_EVENTS_PER_SLICE = 2_000


class Script(Struct, frozen=True):
    """Every event but the trims and the pool's own `set` inputs."""

    # Where each was in the run.
    places: Array
    order: Array
    # The drop of each event that has a host, or 0.
    serials: Array
    # Which of them are takes, returns and destroys.
    moves: Array


def order_of(rows: Array) -> Array:
    """One number for each event's tick and slot, which never falls through a run."""
    order: Array = rows["tick"].astype(np.int64) << 32 | rows["slot"]
    return order


def reading(track: LootTrack, match: Match) -> Work[Script]:
    kept, sets = track.kinds != Kind.HOST_TRIMMED, np.flatnonzero(track.kinds == Kind.LOOT_VALUE_SET)
    kept[sets] = ~np.isin(
        track.rows["key"][sets], [command.key for command in pool_changes_apart(track.given, match)[0]]
    )
    places = np.flatnonzero(kept).astype(np.int32)
    yield None
    order = order_of(track.rows)[places]
    yield None
    serials, hosted = np.zeros(len(places), np.int32), np.flatnonzero(track.rows["host"][places])
    for start in range(0, len(hosted), _EVENTS_PER_SLICE):
        part = hosted[start : start + _EVENTS_PER_SLICE]
        facts: Iterable[Any] = map(track.facts.__getitem__, places[part].tolist())
        serials[part] = [(each.drop if type(each) is Content else each).serial for each in facts]
        yield None
    moves = np.flatnonzero(np.isin(track.kinds[places], _MOVES))
    return Script(places, order, serials, moves)
