"""A filtered list of a recording's events that makes objects only for the rows asked for."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from debugger.analysis.systems.registry import describe
from debugger.model.basics.work import Work
from debugger.model.engine.events import Event, Kind
from debugger.model.recording.loot_track import Stub
from debugger.model.recording.recording import Recording
from debugger.model.recording.tracks import Array

_EVENTS_PER_SLICE = 200


class EventFilter(NamedTuple):
    kinds: frozenset[Kind]
    # Words that an event's line must all hold, in lower case.
    words: tuple[str, ...] = ()


class EventRow(NamedTuple):
    event: Event
    depth: int


class EventList:
    def __init__(
        self, recording: Recording, wanted: EventFilter, flow_ticks: Array, loot_ticks: Array
    ) -> None:
        self.recording = recording
        self.wanted = wanted
        self.loot_ticks = loot_ticks
        self._ticks = np.insert(loot_ticks, loot_ticks.searchsorted(flow_ticks), flow_ticks)
        self._by_tick: dict[int, list[EventRow]] = {}
        self.opened: int | None = None
        self._extra_rows = 0

    def __len__(self) -> int:
        return len(self._ticks) + self._extra_rows

    def open_tick(self, tick: int | None) -> None:
        """List every event of this one tick, whatever the filter."""
        if tick != self.opened:
            self.opened = tick
            self._by_tick = {}
            self._extra_rows = 0
            if tick is not None:
                self._extra_rows = len(self._rows_at(tick)) - (self._before(tick + 1) - self._before(tick))

    def first_row_at(self, tick: int) -> int:
        """The first row of this tick, or of a later one."""
        is_later = self.opened is not None and tick > self.opened
        return self._before(tick) + (self._extra_rows if is_later else 0)

    def row(self, place: int) -> EventRow:
        """The event at a place in the list, and how deep it lies under its causes."""
        tick = self.opened
        if tick is None or place < self.first_row_at(tick):
            tick = int(self._ticks[place])
        elif place >= self.first_row_at(tick + 1):
            tick = int(self._ticks[place - self._extra_rows])
        return self._rows_at(tick)[place - self.first_row_at(tick)]

    def place_of(self, tick: int, key: int) -> int | None:
        """An event's place in the list, or None if the filter hides it."""
        rows = enumerate(self._rows_at(tick), self.first_row_at(tick))
        return next((place for place, row in rows if row.event.key == key), None)

    def _before(self, tick: int) -> int:
        return int(self._ticks.searchsorted(np.int32(tick)))

    def _rows_at(self, tick: int) -> list[EventRow]:
        if tick not in self._by_tick:
            if len(self._by_tick) > 200:
                self._by_tick.clear()
            self._by_tick[tick] = self._nest(tick)
        return self._by_tick[tick]

    def _nest(self, tick: int) -> list[EventRow]:
        rows: list[EventRow] = []
        # The chain of causes down to the previous event, each with the depth of what it causes.
        chain: list[tuple[int, int]] = []
        for event in self._outline_at(tick):
            while chain and chain[-1][0] != event.cause:
                chain.pop()
            depth = chain[-1][1] if chain else 0
            shown = tick == self.opened or _passes(self.recording, event, self.wanted)
            chain.append((event.key, depth + shown))
            if shown:
                rows.append(EventRow(self.recording.whole(event), depth))
        return rows

    def _outline_at(self, tick: int) -> Sequence[Event | Stub]:
        """Without the loot's events if none is listed, as a horde has dozens on each tick."""
        place = self.loot_ticks.searchsorted(np.int32(tick))
        lists_loot = place < len(self.loot_ticks) and self.loot_ticks.item(place) == tick
        if lists_loot or tick == self.opened:
            return self.recording.outline_at(tick)
        flow = self.recording.flow
        return [flow.events[each] for each in flow.span(tick)]


def listing(recording: Recording, wanted: EventFilter, previous: EventList | None = None) -> Work[EventList]:
    """The events that pass the filter. What `previous` found of the same loot is reused."""
    is_wanted = np.array([kind in wanted.kinds for kind in range(256)])
    flow = recording.flow
    loot = recording.loot
    flow_places = yield from _matching(recording, wanted, is_wanted[flow.kinds], flow.events.__getitem__)
    if previous is not None and previous.recording.loot is loot and previous.wanted == wanted:
        loot_ticks = previous.loot_ticks
    else:
        loot_ticks = loot.ticks[(yield from _matching(recording, wanted, is_wanted[loot.kinds], loot.event))]
    return EventList(recording, wanted, flow.ticks[flow_places], loot_ticks)


def _matching(
    recording: Recording, wanted: EventFilter, mask: Array, event_at: Callable[[int], Event]
) -> Work[Array]:
    if wanted.words:
        places = np.flatnonzero(mask)
        for start in range(0, len(places), _EVENTS_PER_SLICE):
            for place in places[start : start + _EVENTS_PER_SLICE].tolist():
                mask[place] = _passes(recording, event_at(place), wanted)
            yield start / len(places)
    return mask


def _passes(recording: Recording, event: Event | Stub, wanted: EventFilter) -> bool:
    if event.kind not in wanted.kinds or not wanted.words:
        return event.kind in wanted.kinds
    line = describe(recording, recording.whole(event)).casefold()
    return all(word in line for word in wanted.words)
