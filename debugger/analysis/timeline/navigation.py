"""Where each step of the transport lands."""

import math

import numpy as np

from debugger.analysis.systems.registry import about
from debugger.analysis.timeline.subjects import Focus
from debugger.model.basics.tags import matches
from debugger.model.engine.events import Event, Kind
from debugger.model.recording.recording import Cursor, Recording
from debugger.model.recording.tracks import Array


def frames_away(recording: Recording, tick: int, frames: int) -> int:
    """One frame is one tick, unless the ticks are finer than the game's frames, as in a log."""
    size = recording.match.ticks_per_frame
    frame = math.floor((tick + 0.5) / size) if frames > 0 else math.ceil((tick - 0.5) / size)
    return round((frame + frames) * size)


def adjacent_event(recording: Recording, cursor: Cursor, direction: int) -> Event | None:
    """The next or previous single event, going into the nearest tick with any when this one has no more."""
    events = recording.events_at(cursor.tick)
    place = next((p for p, event in enumerate(events) if event.key == cursor.event), len(events))
    if 0 <= place + direction < len(events):
        return events[place + direction]
    tick = next_event_tick(recording, cursor.tick, direction)
    return None if tick is None else recording.events_at(tick)[0 if direction > 0 else -1]


def next_event_tick(recording: Recording, tick: int, direction: int) -> int | None:
    """The nearest tick with any event, later for a `direction` of 1 and earlier for -1."""
    found = [_beyond(ticks, tick, direction) for ticks in (recording.flow.ticks, recording.loot.ticks)]
    ticks = [t for t in found if t is not None and t <= recording.last_tick]
    return (min if direction > 0 else max)(ticks, default=None)


def next_phase_change(recording: Recording, tick: int, direction: int) -> int | None:
    """The nearest tick in that direction on which a phase begins or ends."""
    changes = np.isin(recording.flow.kinds, (Kind.PHASE_BEGAN, Kind.PHASE_ENDED))
    return _beyond(recording.flow.ticks[changes], tick, direction)


def next_on_lane(recording: Recording, focus: Focus, tick: int, direction: int) -> Event | None:
    """The next or previous event of the selected host, player or phase."""
    if focus.host is not None:
        places = recording.loot.places_of_host(focus.host)
        beyond = places[(recording.loot.ticks[places] - tick) * direction > 0]
        return recording.loot.event(int(beyond[0 if direction > 0 else -1])) if len(beyond) else None
    span = recording.flow.span(tick)
    events = recording.flow.events
    for place in range(span.stop, len(events)) if direction > 0 else range(span.start - 1, -1, -1):
        if _is_on_lane(recording, focus, events[place]):
            return events[place]
    return None


def _is_on_lane(recording: Recording, focus: Focus, event: Event) -> bool:
    if focus.tag is not None:
        is_change = event.kind in (Kind.PHASE_BEGAN, Kind.PHASE_ENDED)
        return is_change and matches(about(recording, event).phase or "", focus.tag)
    return event.kind == Kind.ELIMINATION and focus.player in (None, about(recording, event).player)


def _beyond(ticks: Array, tick: int, direction: int) -> int | None:
    wanted = np.int32(tick)
    place = int(ticks.searchsorted(wanted, "right") if direction > 0 else ticks.searchsorted(wanted) - 1)
    return int(ticks[place]) if 0 <= place < len(ticks) else None
