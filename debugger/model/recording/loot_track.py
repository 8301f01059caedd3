"""The loot's events in order. They are columns, and one becomes an object when asked for."""

from __future__ import annotations

from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from debugger.model.basics.columns import Array
from debugger.model.engine.commands import NEVER
from debugger.model.engine.events import Kind
from debugger.model.engine.loot.events import LootEvent
from debugger.model.engine.loot.instants import end_of, tick_of
from debugger.model.engine.loot.stage import LootRun
from debugger.model.engine.loot.state import LootState
from debugger.model.recording.loot_events import Series


class Stub(NamedTuple):
    """As much of a loot event as it takes to order, filter and nest it."""

    kind: Kind
    key: int
    cause: int | None
    place: int


class LootTrack:
    # Each event's tick, the number of its series, and its row in that.
    ticks: Array
    _numbers: Array
    rows: Array

    def __init__(self, run: LootRun, series: list[Series], earlier: LootTrack | None = None) -> None:
        """`earlier` is the track of the run that `run` was made from. Their shared ticks keep its order."""
        self.run = run
        self._series = series
        columns = _in_order(series, 0 if earlier is None else run.shared_ticks)
        if earlier is not None and (kept := earlier.span(run.shared_ticks).start):
            before = earlier.ticks, earlier._numbers, earlier.rows
            columns = [np.append(old[:kept], new) for old, new in zip(before, columns, strict=True)]
        self.ticks, self._numbers, self.rows = columns
        self.kinds: Array = np.array([each.event_type.kind for each in series], np.uint8).take(self._numbers)
        self.final = self._latest = LootState.at_end(run, len(self))

    def __len__(self) -> int:
        return len(self.ticks)

    @property
    def pool(self) -> Array:
        """The pool's counts, tick by tick."""
        return self.run.pool.rows

    @cached_property
    def keys(self) -> Array:
        """Each event's key."""
        return self._by_event([series.keys for series in self._series])

    @cached_property
    def hosts(self) -> Array:
        """The host that each event names, or 0."""
        hosts = (np.zeros(len(s.keys), np.int32) if s.hosts is None else s.hosts for s in self._series)
        return self._by_event(list(hosts))

    def state_at(self, tick: int, event_count: int | None = None) -> LootState:
        """At the tick's end, or inside it once the match has had that many loot events."""
        now = end_of(tick)
        if event_count is None:
            event_count = self.span(tick).stop
        else:
            now = max(end_of(tick - 1), self.instant(event_count - 1) if event_count else -1)
        if (self._latest.tick, self._latest.now, self._latest.event_count) != (tick, now, event_count):
            self._latest = LootState(self.run, tick, now, event_count)
        return self._latest

    def event(self, place: int) -> LootEvent:
        """The event at this place."""
        series, row = self._find(place)
        _, key, cause, _ = self.stub(place)
        host = 0 if series.hosts is None else series.hosts.item(row)
        event: LootEvent = series.event_type(self.ticks.item(place), key, cause, host, series.read(row))
        return event

    def stub(self, place: int) -> Stub:
        """The event at this place without its facts, which cost far more to read."""
        series, row = self._find(place)
        return Stub(series.event_type.kind, series.keys.item(row), series.causes.item(row) or None, place)

    def instant(self, place: int) -> int:
        """The instant of the event at this place."""
        series, row = self._find(place)
        return int(series.instants[row])

    def places_of_host(self, host: int) -> Array:
        """The places of the events that name this host."""
        return np.flatnonzero(self.hosts == host)

    def place_of(self, key: int, not_after: int | None = None) -> int | None:
        """The place of the event with this key, if there is one by that tick."""
        found = np.flatnonzero(self.keys[: None if not_after is None else self.span(not_after).stop] == key)
        return int(found[-1]) if len(found) else None

    def span(self, tick: int) -> range:
        """The places of a tick's events."""
        return range(*self.ticks.searchsorted(np.array([tick, tick + 1], np.int32)).tolist())

    def _find(self, place: int) -> tuple[Series, int]:
        return self._series[self._numbers.item(place)], self.rows.item(place)

    def _by_event(self, columns: list[Array]) -> Array:
        """A column of each series, as one in the events' order."""
        starts = np.array([0, *accumulate(map(len, columns))], np.int32)
        found: Array = np.concatenate(columns)[starts.take(self._numbers) + self.rows]
        return found


def _in_order(series: list[Series], first_tick: int) -> list[Array]:
    """The ticks, series and rows of the events from this tick on."""
    after = end_of(first_tick - 1)
    rows = [
        np.flatnonzero((each.instants > after) & (each.instants < NEVER)).astype(np.int32) for each in series
    ]
    instants = np.concatenate([each.instants.take(own) for each, own in zip(series, rows, strict=True)])
    # Before the sort, so that their wide copies do not add to its memory.
    ticks = tick_of(instants).astype(np.int32)
    order = instants.argsort(kind="stable")
    del instants
    numbers = np.arange(len(series), dtype=np.uint8).repeat(list(map(len, rows)))
    return [each.take(order) for each in (ticks, numbers, np.concatenate(rows))]
