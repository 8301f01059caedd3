"""What the flow leaves behind: its events and its keyframes."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import Any, TypeVar

import numpy as np

from debugger.model.basics.columns import Array as Array
from debugger.model.engine.commands import Command
from debugger.model.engine.events import Event, event_types
from debugger.model.engine.flow.stage import FlowStage
from debugger.model.engine.flow.state import FlowState
from debugger.model.recording.keyframes import Keyframes

E = TypeVar("E", bound=Event)
_tick = attrgetter("tick")
_KIND_CODES = {cls: int(cls.kind) for cls in event_types(Event)}


def _ticks_of(events: list[Event]) -> Array:
    return np.fromiter(map(_tick, events), np.int32, len(events))


def kinds_of(events: list[Event]) -> Array:
    return np.frombuffer(bytes(map(_KIND_CODES.__getitem__, map(type, events))), np.uint8)


@dataclass(eq=False, repr=False)
class FlowTrack:
    events: list[Event]
    slots: list[int] | Array
    passed_on: list[Command]
    final: FlowState
    keyframes: Keyframes
    # The real run behind a track that `retuning` made.
    origin: FlowTrack | None = None

    def __post_init__(self) -> None:
        self.last_tick = self.final.tick
        self.derived: dict[object, Any] = {}
        self._by_types: dict[tuple[type[Event], ...], list[Any]] = {}

    @classmethod
    def of(cls, stage: FlowStage, keyframes: Keyframes) -> FlowTrack:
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
        return _ticks_of(self.events)

    @cached_property
    def kinds(self) -> Array:
        return kinds_of(self.events)

    def are(self, *types: type[Event]) -> Array:
        """For each event, whether it is of one of these classes or those under them."""
        is_wanted = np.zeros(256, bool)
        is_wanted[[found.kind for base in types for found in event_types(base)]] = True
        return is_wanted.take(self.kinds)

    def events_of(self, *types: type[E]) -> list[E]:
        """The events of these classes and those under them, in order. The list is shared: never change it."""
        if types not in self._by_types:
            places = np.flatnonzero(self.are(*types)).tolist()
            self._by_types[types] = list(map(self.events.__getitem__, places))
        return self._by_types[types]

    def take_indexes(self, earlier: FlowTrack, shared: int) -> None:
        """Reuse what has been worked out of a track whose first so many events are this one's."""
        fresh = self.events[shared:]
        dropped = earlier.events[shared:]
        self.kinds = np.append(earlier.kinds[:shared], kinds_of(fresh))
        if "ticks" in vars(earlier):
            self.ticks = np.append(earlier.ticks[:shared], _ticks_of(fresh))
        if "places" in vars(earlier):
            self.places = earlier.places.copy()
            for event in dropped:
                self.places.pop(event.key, None)
            self.places.update((event.key, place) for place, event in enumerate(fresh, shared))
        # Where most is new, picking them by kind when they are asked for is quicker.
        for types, found in earlier._by_types.items() if len(fresh) + len(dropped) < shared else ():
            kept = len(found) - sum(isinstance(event, types) for event in dropped)
            self._by_types[types] = found[:kept]
            self._by_types[types] += (event for event in fresh if isinstance(event, types))

    def place_of(self, key: int, likely_tick: int | None = None) -> int | None:
        """Most causes share their effect's tick, which spares a fresh run the index of all keys."""
        nearby = () if likely_tick is None or "places" in vars(self) else self.span(likely_tick)
        found = next((place for place in nearby if self.events[place].key == key), None)
        return self.places.get(key) if found is None else found

    def span(self, tick: int) -> range:
        return range(bisect_left(self.events, tick, key=_tick), bisect_right(self.events, tick, key=_tick))
