"""The loot's events in order. They are columns, and one becomes an object when asked for."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from debugger.model.basics.columns import Array
from debugger.model.basics.work import Work
from debugger.model.engine.events import Kind
from debugger.model.engine.loot.events import LOOT_EVENT_TYPES, Content, LootEvent
from debugger.model.engine.loot.hosts import NO_DROP
from debugger.model.engine.loot.instants import end_of, tick_of
from debugger.model.engine.loot.reader import Reader
from debugger.model.engine.loot.stage import LootRun
from debugger.model.engine.loot.state import LootState
from debugger.model.engine.loot.templates import Occasion, contents_of
from debugger.model.recording.loot_events import Events, sorting_events

_OCCASIONS: dict[Kind, Occasion] = {
    Kind.BORN: "OnBirth",
    Kind.CLAIMED: "OnCollectBegin",
    Kind.COLLECTED: "OnCollectEnd",
}


class Stub(NamedTuple):
    """As much of a loot event as it takes to order, filter and nest it."""

    kind: Kind
    key: int
    cause: int | None
    place: int


class LootTrack:
    def __init__(self, run: LootRun, table: Events) -> None:
        self.run = run
        self._reader = Reader(run)
        self.kinds, self._instants, self.keys, self._causes, self._rows = table
        self.ticks = tick_of(self._instants).astype(np.int32)
        self.pool = run.pool.rows
        last_tick = run.sources.last_tick
        self.final = self._latest = LootState(self._reader, last_tick, end_of(last_tick), len(self))
        self._host_places: tuple[int, Array] | None = None

    @classmethod
    def listing(cls, run: LootRun) -> Work[LootTrack]:
        """The track of a finished run."""
        return cls(run, (yield from sorting_events(run)))

    def __len__(self) -> int:
        return len(self.kinds)

    def state_at(self, tick: int, event_count: int | None = None) -> LootState:
        """At the tick's end, or inside it once the match has had that many loot events."""
        now = end_of(tick)
        if event_count is None:
            event_count = self.span(tick).stop
        else:
            now = max(end_of(tick - 1), self._instants.item(event_count - 1) if event_count else -1)
        if (self._latest.tick, self._latest.now, self._latest.event_count) != (tick, now, event_count):
            self._latest = LootState(self._reader, tick, now, event_count)
        return self._latest

    def event(self, place: int) -> LootEvent:
        """The event at this place."""
        kind, key, cause, _ = self.stub(place)
        make: Callable[..., LootEvent] = LOOT_EVENT_TYPES[kind]
        return make(self.ticks.item(place), key, cause, *self._facts(place))

    def stub(self, place: int) -> Stub:
        """The event at this place without its facts, which cost far more to read."""
        return Stub(self.kinds.item(place), self.keys.item(place), self._causes.item(place) or None, place)

    def slot(self, place: int) -> int:
        """What orders this event among the flow's of its tick."""
        return self.run.drops.inputs.slot_at(self._instants.item(place))

    def places_of_host(self, host: int) -> Array:
        """The places of the events that name this host."""
        if self._host_places is None or self._host_places[0] != host:
            self._host_places = host, np.flatnonzero(self.hosts == host)
        return self._host_places[1]

    @cached_property
    def hosts(self) -> Array:
        """The host that each event names, or 0."""
        found = np.zeros(len(self), np.int32)
        of_stays = (self.kinds == Kind.HOST_PREWARMED) | (self.kinds == Kind.HOST_TRIMMED)
        of_drops = (self.kinds > Kind.REQUEST) & ~of_stays
        found[of_stays] = self.run.hosts.of_stays[self._rows[of_stays]]
        found[of_drops] = self.run.hosts.of_drops[self._rows[of_drops]]
        return found

    def place_of(self, key: int, not_after: int | None = None) -> int | None:
        """Search backwards in growing stretches, as a cause is seldom long before its effect."""
        end = len(self) if not_after is None else self.span(not_after).stop
        stretch = 4096
        while end > 0:
            start = max(0, end - stretch)
            found = np.flatnonzero(self.keys[start:end] == key)
            if len(found):
                return start + int(found[0])
            end = start
            stretch *= 4
        return None

    def span(self, tick: int) -> range:
        """The places of a tick's events."""
        wanted = np.int32(tick)
        return range(int(self.ticks.searchsorted(wanted)), int(self.ticks.searchsorted(wanted, "right")))

    def ticks_unlike(self, other: LootTrack) -> Array:
        """The ticks on which two tracks differ in an event, its drop's serial or its host."""
        shared = slice(min(len(self), len(other)))
        pairs = (self.keys, other.keys), (self._rows, other._rows), (self.hosts, other.hosts)
        is_unlike = np.any([ours[shared] != theirs[shared] for ours, theirs in pairs], axis=0)
        return np.unique(self.ticks[shared][is_unlike])

    def _facts(self, place: int) -> tuple[object, ...]:
        """An event's host, and the record that it is about."""
        row = self._rows.item(place)
        inputs = self.run.drops.inputs
        hosts = self.run.hosts
        match self.kinds.item(place):
            case Kind.AGENT | Kind.AGENT_REMOVED:
                return 0, self._reader.agent(row)
            case Kind.LOOT_VALUE_SET:
                return 0, self.run.stretches.changes[row]
            case Kind.LOOT_ORDER | Kind.ORDER_MISSED:
                return 0, inputs.given[inputs.orders[row]].action
            case Kind.REQUEST:
                return 0, self._reader.drop(row).request
            case Kind.HOST_PREWARMED:
                return (hosts.of_stays.item(row),)
            case Kind.HOST_TRIMMED:
                served = hosts.stay_drops.item(row)
                return hosts.of_stays.item(row), None if served == NO_DROP else self._reader.drop(served)
            case Kind.CONTENT:
                drop = self._reader.drop(row)
                # Content shares its instant with the event that spawned it, and follows that.
                parent = int(self._instants.searchsorted(self._instants[place]))
                occasion = _OCCASIONS.get(self.kinds.item(parent), "OnDestroy")
                category, name = contents_of(drop.entry, occasion)[place - parent - 1]
                return hosts.of_drops.item(row), Content(drop, occasion, category, name)
        return hosts.of_drops.item(row), self._reader.drop(row)
