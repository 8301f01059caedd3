"""The loot's events in order. They are columns, and one becomes an object when asked for."""

from __future__ import annotations

from bisect import bisect_right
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
    def __init__(self, run: LootRun, series: list[Series]) -> None:
        self.run = run
        self._series = series
        sizes = [len(each.instants) for each in series]
        self._starts = [0, *accumulate(sizes)]
        happens = np.concatenate([each.instants < NEVER for each in series])
        parts = zip(series, np.split(happens, self._starts[1:-1]), strict=True)
        instants = np.concatenate([each.instants[kept] for each, kept in parts])
        order = instants.argsort(kind="stable").astype(np.int32)
        self.ticks: Array = tick_of(instants).astype(np.int32)[order]
        # Each event's row, counting through all the series.
        self.rows: Array = np.arange(len(happens), dtype=np.int32)[happens][order]
        self.kinds: Array = np.array([s.event_type.kind for s in series], np.uint8).repeat(sizes)[self.rows]
        self.final = self._latest = LootState.at_end(run, len(self))

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def pool(self) -> Array:
        """The pool's counts, tick by tick."""
        return self.run.pool.rows

    @cached_property
    def keys(self) -> Array:
        """Each event's key."""
        return np.concatenate([series.keys for series in self._series])[self.rows]

    @cached_property
    def hosts(self) -> Array:
        """The host that each event names, or 0."""
        hosts = (np.zeros(len(s.keys), np.int32) if s.hosts is None else s.hosts for s in self._series)
        return np.concatenate(list(hosts))[self.rows]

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
        row: int = self.rows.item(place)
        number = bisect_right(self._starts, row) - 1
        return self._series[number], row - self._starts[number]
