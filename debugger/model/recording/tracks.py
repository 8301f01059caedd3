"""What each stage leaves behind: its events, in columns where they are many, and its keyframes."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from debugger.model.basics.work import Work
from debugger.model.engine.commands import Command
from debugger.model.engine.events import Event, event_types
from debugger.model.engine.flow.stage import FlowStage
from debugger.model.engine.flow.state import FlowState
from debugger.model.engine.loot.events import LOOT_EVENT_TYPES, LootEvent
from debugger.model.engine.loot.records import Host
from debugger.model.engine.loot.stage import POOL_COLUMNS, LootStage
from debugger.model.engine.loot.state import LootState
from debugger.model.recording.keyframes import Keyframes

Array = NDArray[Any]
_FACTS_PER_SLICE = 20_000
_tick = attrgetter("tick")
_KIND_CODES = {cls: int(cls.kind) for cls in event_types(Event)}
EVENT_ROWS = np.dtype(
    [("kind", "u1"), ("tick", "<i4"), ("slot", "<i4"), ("key", "<i8"), ("cause", "<i8"), ("host", "<i4")]
)
POOL_ROWS = np.dtype([(name, "<i4") for name in POOL_COLUMNS])


def kinds_of(events: list[Event]) -> Array:
    return np.frombuffer(bytes(map(_KIND_CODES.__getitem__, map(type, events))), np.uint8)


@dataclass(eq=False, repr=False)
class FlowTrack:
    events: list[Event]
    slots: list[int] | Array
    passed_on: list[Command]
    final: FlowState
    keyframes: Keyframes[FlowState]
    # The real run behind a track that `retuning` made.
    origin: FlowTrack | None = None

    def __post_init__(self) -> None:
        self.last_tick = self.final.tick
        self.derived: dict[object, Any] = {}

    @classmethod
    def of(cls, stage: FlowStage, keyframes: Keyframes[FlowState]) -> FlowTrack:
        track = cls(stage.context.events, stage.context.slots, stage.passed_on, stage.state, keyframes)
        # The stage's parts refer to each other, so it would hold on to these until a full collection.
        stage.context.events, stage.context.slots, stage.passed_on = [], [], []
        return track

    @cached_property
    def places(self) -> dict[int, int]:
        """Each event's place, by key."""
        return dict(zip(map(attrgetter("key"), self.events), range(len(self.events)), strict=True))

    @cached_property
    def ticks(self) -> Array:
        return np.fromiter(map(_tick, self.events), np.int32, len(self.events))

    @cached_property
    def kinds(self) -> Array:
        return kinds_of(self.events)

    def are(self, *types: type[Event]) -> Array:
        """For each event, whether it is of one of these classes or those under them."""
        is_wanted = np.zeros(256, bool)
        is_wanted[[found.kind for base in types for found in event_types(base)]] = True
        return is_wanted[self.kinds]

    def place_of(self, key: int, likely_tick: int | None = None) -> int | None:
        """Most causes share their effect's tick, which spares a fresh run the index of all keys."""
        nearby = () if likely_tick is None or "places" in vars(self) else self.span(likely_tick)
        found = next((place for place in nearby if self.events[place].key == key), None)
        return self.places.get(key) if found is None else found

    def span(self, tick: int) -> range:
        return range(bisect_left(self.events, tick, key=_tick), bisect_right(self.events, tick, key=_tick))


@dataclass(eq=False, repr=False)
class SharedFacts:
    """Another track's facts and a few more, since copying a horde's would hold up the window."""

    shared: Array | SharedFacts
    own: list[object]
    # Each event's place in `shared`, or the complement of its place in `own`.
    places: Array

    def __getitem__(self, place: int) -> object:
        source = int(self.places[place])
        return self.shared[source] if source >= 0 else self.own[~source]


@dataclass(eq=False, repr=False)
class LootTrack:
    rows: Array
    facts: Array | SharedFacts
    pool: Array
    final: LootState
    keyframes: Keyframes[LootState]
    given: list[Command]
    generated: list[Command]
    # Each host as it went back to the pool, by its drop's serial.
    pooled: dict[int, Host]
    # The real run behind a track that `retuning` made.
    origin: LootTrack | None = None

    def __post_init__(self) -> None:
        self.ticks: Array = np.ascontiguousarray(self.rows["tick"])
        self.kinds: Array = np.ascontiguousarray(self.rows["kind"])
        self.derived: dict[object, Any] = {}
        self._host_places: tuple[int, Array] | None = None

    @classmethod
    def taking(
        cls, stage: LootStage, keyframes: Keyframes[LootState], given: list[Command], generated: list[Command]
    ) -> Work[LootTrack]:
        context = stage.context
        # In an array, which the collector does not walk: a horde's list would cost it several frames.
        facts = np.empty(len(context.facts), object)
        for start in reversed(range(0, len(facts), _FACTS_PER_SLICE)):
            facts[start : len(context.facts)] = np.fromiter(context.facts[start:], object)
            del context.facts[start:]
            yield None
        rows, pool = np.frombuffer(context.rows, EVENT_ROWS), np.frombuffer(stage.pool_rows, POOL_ROWS)
        return cls(rows, facts, pool, stage.state, keyframes, given, generated, context.pooled)

    def __len__(self) -> int:
        return len(self.rows)

    def event(self, place: int) -> LootEvent:
        kind, tick, _, key, cause, host = self.rows[place].item()
        make: Any = LOOT_EVENT_TYPES[kind]
        event: LootEvent = make(tick, key, cause or None, host, self.facts[place])
        return event

    def places_of_host(self, host: int) -> Array:
        if self._host_places is None or self._host_places[0] != host:
            self._host_places = host, np.flatnonzero(self.rows["host"] == host)
        return self._host_places[1]

    def place_of(self, key: int, not_after: int | None = None) -> int | None:
        """Search backwards in growing stretches, as a cause is seldom long before its effect."""
        end, stretch = len(self) if not_after is None else self.span(not_after).stop, 4096
        while end > 0:
            start = max(0, end - stretch)
            found = np.flatnonzero(self.rows["key"][start:end] == key)
            if len(found):
                return start + int(found[0])
            end, stretch = start, stretch * 4
        return None

    def span(self, tick: int) -> range:
        wanted = np.int32(tick)
        return range(int(self.ticks.searchsorted(wanted)), int(self.ticks.searchsorted(wanted, "right")))
