"""A finished run: every event in order, and the engine's true state at any cursor."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from msgspec import Struct

from debugger.model.basics.passes import Indexing
from debugger.model.document.inputs import Input
from debugger.model.document.match import Match
from debugger.model.document.tunables import with_values
from debugger.model.engine.events import Event
from debugger.model.engine.flow.state import FlowState
from debugger.model.engine.loot.events import LootEvent
from debugger.model.engine.loot.state import LootState
from debugger.model.engine.schedule import Schedule
from debugger.model.engine.summary import Summary, summarise
from debugger.model.recording.loot_track import LootTrack, Stub
from debugger.model.recording.tracks import FlowTrack

E = TypeVar("E", bound=Event)
T = TypeVar("T")
C = TypeVar("C")
_TICKS_CACHED = 256
_FLOW_ONLY: set[object] = set()
_INPUTS = Indexing[Input, int, Input]()


class Cursor(Struct, frozen=True):
    """A tick and the key of an event in it; with no event, the tick's end."""

    tick: int = 0
    event: int | None = None


class Moment(Struct, frozen=True):
    """The state after the cursor's event. Read it, never change it: later seeks start from it."""

    cursor: Cursor
    flow: FlowState
    loot: LootState
    # The match as `set` inputs have left it.
    rules: Match


def reads_flow_only(compute: C) -> C:
    """Marks what `Recording.derived` may share among all recordings of one flow."""
    _FLOW_ONLY.add(compute)
    return compute


class Recording:
    def __init__(
        self,
        schedule: Schedule,
        flow: FlowTrack,
        loot: LootTrack,
        loot_match: Match,
        ghost: Recording | None = None,
    ) -> None:
        self.match = schedule.match
        self.schedule = schedule
        self.flow = flow
        self.loot = loot
        # Differs from `match` in a preview, whose loot track is still an earlier run's.
        self.loot_match = loot_match
        # If this follows a log: the same match as its rules alone would run it.
        self.ghost = ghost
        self.last_tick = flow.last_tick
        self._by_tick: dict[int, list[Event]] = {}
        self._derived: dict[object, Any] = {}

    @property
    def is_preview(self) -> bool:
        return self.loot_match is not self.match

    @property
    def ruled(self) -> Recording:
        """What the rules give, whether or not this follows a log."""
        return self.ghost or self

    @property
    def differing_ghost(self) -> Recording | None:
        """What the rules give, if this follows a log that went otherwise."""
        return self.ghost if self.ruled.flow is not self.flow else None

    def summary(self) -> Summary:
        """Phases, accolades, and the loot and pool totals."""
        return self.derived(_summary)

    def derived(self, compute: Callable[[Recording], T]) -> T:
        """`compute(self)`, worked out once; with `reads_flow_only`, once for all that share this flow."""
        known = self.flow.derived if compute in _FLOW_ONLY else self._derived
        if compute not in known:
            known[compute] = compute(self)
        result: T = known[compute]
        return result

    def flow_events(self, *types: type[E]) -> list[E]:
        """The flow's events of these classes and those under them, in order."""
        found: list[Any] = self.flow.events_of(*types).copy()
        return found

    def events_at(self, tick: int) -> list[Event]:
        """The tick's events from both stages, in the order they happened."""
        if tick not in self._by_tick:
            if len(self._by_tick) >= _TICKS_CACHED:
                self._by_tick.clear()
            self._by_tick[tick] = list(map(self.whole, self.outline_at(tick)))
        return self._by_tick[tick]

    def outline_at(self, tick: int) -> list[Event | Stub]:
        """The same as `events_at`, with stubs for the loot's events."""
        flow_span = self.flow.span(tick)
        stubs = map(self.loot.stub, self.loot.span(tick))
        if not flow_span:
            return list(stubs)
        ranked: list[tuple[tuple[int, int], Event | Stub]] = [
            ((self.flow.slots[place], place), self.flow.events[place]) for place in flow_span
        ]
        places = {event.key: rank[1] for rank, event in ranked}
        for stub in stubs:
            # Within a slot, a loot event follows the flow event that led to it; the sort is stable.
            places[stub.key] = after = places.get(stub.cause or 0, -1)
            slot = self.loot.run.drops.inputs.slot_at(self.loot.instant(stub.place))
            ranked.append(((slot, after if slot <= self.flow.slots[flow_span[-1]] else -1), stub))
        return [event for _, event in sorted(ranked, key=lambda pair: pair[0])]

    def whole(self, event: Event | Stub) -> Event:
        """An event of an outline, with its facts."""
        return self.loot.event(event.place) if isinstance(event, Stub) else event

    def find(self, key: int, not_after: int | None = None) -> Event | None:
        if (place := self.flow.place_of(key, not_after)) is not None:
            return self.flow.events[place]
        place = self.loot.place_of(key, not_after)
        return None if place is None else self.loot.event(place)

    def input_of(self, event: Event) -> Input | None:
        """The written input whose first event this is."""
        return None if event.cause is not None else self.derived(_inputs_by_id).get(event.key)

    def cause_of(self, event: Event) -> Event | None:
        return None if event.cause is None else self.find(event.cause, event.tick)

    def causes(self, event: Event) -> Iterator[Event]:
        """The event's cause, then that one's, up to an input."""
        cause = self.cause_of(event)
        while cause is not None:
            yield cause
            cause = self.cause_of(cause)

    def effects(self, event: Event) -> list[Event]:
        """What the event caused directly within its own tick."""
        return [other for other in self.events_at(event.tick) if other.cause == event.key]

    def moment(self, cursor: Cursor) -> Moment:
        """Run the flow on from its nearest keyframe, and read the loot from its columns."""
        tick, counts = cursor.tick, self._counts_at(cursor)
        flow = self.flow.keyframes.state_at(tick, None if counts is None else counts[0])
        loot = self.loot.state_at(tick, None if counts is None else counts[1])
        rules = with_values(self.match, flow.values if self.is_preview else flow.values | loot.values)
        return Moment(Cursor(tick) if counts is None else cursor, flow, loot, rules)

    def _counts_at(self, cursor: Cursor) -> tuple[int, int] | None:
        if cursor.event is None:
            return None
        flow, loot = self.flow.span(cursor.tick).start, self.loot.span(cursor.tick).start
        for event in self.events_at(cursor.tick):
            flow, loot = (flow, loot + 1) if isinstance(event, LootEvent) else (flow + 1, loot)
            if event.key == cursor.event:
                return flow, loot
        return None


def _summary(recording: Recording) -> Summary:
    return summarise(
        recording.match,
        recording.last_tick,
        recording.flow.events,
        recording.flow.final,
        recording.loot.final,
    )


def _inputs_by_id(recording: Recording) -> dict[int, Input]:
    return _INPUTS.of(recording.match.inputs, lambda part: {written.id: written for written in part})
