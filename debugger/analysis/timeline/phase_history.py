"""Phases over time: their tree, their runs as bands, and what each tag has been through at a cursor."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections import Counter
from heapq import heappop, heappush

import numpy as np
from msgspec import Struct

from debugger.model.basics.tags import TagPath, leaf_of, lineage, tag_path
from debugger.model.basics.wording import clock
from debugger.model.engine.flow.cancellation import verdict
from debugger.model.engine.flow.events import (
    PhaseBegan,
    PhaseChecked,
    PhaseEnded,
    PhaseEndedAgain,
    Ruling,
    StartRequested,
)
from debugger.model.engine.flow.state import ActivePhase
from debugger.model.recording.recording import Moment, Recording, reads_flow_only


class TagNode(Struct, frozen=True):
    tag: str
    label: str
    depth: int
    # Its parent's place in the list.
    parent: int | None
    # False for a parent that exists only implicitly.
    is_phase: bool


class Band(Struct):
    tag: str
    began: PhaseBegan
    start: int
    end: int
    ended: PhaseEnded | None = None


@reads_flow_only
class PhaseHistory:
    def __init__(self, recording: Recording) -> None:
        """Use `recording.derived(PhaseHistory)`. Places are places in the flow's events."""
        # Runs that overlap in time are on different rows; those of no length are kept apart.
        self.rows: list[list[Band]] = []
        self.instants: list[tuple[int, Band]] = []
        self.instant_runs: set[int] = set()
        self.ended_twice = {end.run for end in recording.flow_events(PhaseEndedAgain)}
        self._events = recording.flow.events
        self._rate = recording.match.tick_rate
        # Which run of its tag each run is, from 1, and how many each tag has in all.
        self._run_numbers: dict[int, int] = {}
        self._run_counts = Counter[TagPath]()
        self._starts: list[int] = []
        self._checks: dict[int | None, list[int]] = {}
        self._ends: dict[TagPath, list[int]] = {}
        self._open: dict[int, tuple[int, Band]] = {}
        self._free_rows: list[int] = []
        for place in np.flatnonzero(
            recording.flow.are(StartRequested, PhaseChecked, PhaseBegan, PhaseEnded)
        ).tolist():
            self._take(place, recording.last_tick)

    def latest_starts(self, moment: Moment) -> list[StartRequested]:
        """The starts so far of the last tick that had any."""
        found: list[StartRequested] = []
        for index in range(bisect_left(self._starts, moment.flow.event_count) - 1, -1, -1):
            event = self._events[self._starts[index]]
            if not isinstance(event, StartRequested) or (found and event.tick != found[0].tick):
                break
            found.append(event)
        return found[::-1]

    def checks_of(self, start: StartRequested, moment: Moment | None = None) -> list[PhaseChecked]:
        """A start's checks of the active phases; with a `moment`, only those made by then."""
        places = self._checks.get(start.key, [])
        events = (self._events[p] for p in places if moment is None or p < moment.flow.event_count)
        return [event for event in events if isinstance(event, PhaseChecked)]

    def last_end(self, tag: str, moment: Moment) -> PhaseEnded | None:
        """The tag's latest end so far."""
        places = self._ends.get(tag_path(tag), [])
        index = bisect_left(places, moment.flow.event_count)
        event = self._events[places[index - 1]] if index else None
        return event if isinstance(event, PhaseEnded) else None

    def progress(self, phase: ActivePhase, moment: Moment) -> list[str]:
        """Which run it is, if its tag has several, and its countdown, if it has a timer."""
        parts = []
        if self._run_counts[tag_path(phase.tag)] > 1:
            parts.append(f"run {self._run_numbers[phase.run]:,}")
        if (left := ticks_left(phase, moment)) is not None:
            parts.append(f"{clock(math.ceil(left / self._rate))} left")
        return parts

    def _take(self, place: int, last_tick: int) -> None:
        event = self._events[place]
        if isinstance(event, StartRequested):
            self._starts.append(place)
        elif isinstance(event, PhaseChecked):
            self._checks.setdefault(event.cause, []).append(place)
        elif isinstance(event, PhaseBegan):
            path = tag_path(event.tag)
            self._run_counts[path] += 1
            self._run_numbers[event.run] = self._run_counts[path]
            if not self._free_rows:
                self._free_rows.append(len(self.rows))
                self.rows.append([])
            row = heappop(self._free_rows)
            band = Band(event.tag, event, event.tick, last_tick)
            self.rows[row].append(band)
            self._open[event.run] = row, band
        elif isinstance(event, PhaseEnded):
            self._ends.setdefault(tag_path(event.tag), []).append(place)
            row, band = self._open.pop(event.run)
            band.end = event.tick
            band.ended = event
            heappush(self._free_rows, row)
            if band.end == band.start:
                self.instants.append((row, self.rows[row].pop()))
                self.instant_runs.add(event.run)


def ticks_left(phase: ActivePhase, moment: Moment) -> int | None:
    """Until the run's own timer fires; None if it has none pending."""
    timer = None if phase.timer is None else moment.flow.timers.get(phase.timer)
    return None if timer is None else timer.due - moment.flow.tick


def tag_tree(recording: Recording) -> list[TagNode]:
    """Every phase and implicit parent, depth first. A bare stem such as `Game.Phase` is one node."""
    spellings = recording.schedule.spellings
    children: dict[TagPath, dict[TagPath, str]] = {}
    for tag in spellings.values():
        for ancestor in lineage(tag):
            path = tag_path(ancestor)
            children.setdefault(path[:-1], {}).setdefault(path, spellings.get(path, ancestor))
    nodes: list[TagNode] = []

    def add(path: TagPath, tag: str, depth: int, parent: int | None) -> None:
        below = children.get(path, {})
        if depth == 0 and path not in spellings and len(below) == 1 and next(iter(below)) not in spellings:
            add(*next(iter(below.items())), 0, None)
            return
        place = len(nodes)
        nodes.append(TagNode(tag, leaf_of(tag) if depth else tag, depth, parent, path in spellings))
        for child in below.items():
            add(*child, depth + 1, place)

    for root in children.get((), {}).items():
        add(*root, 0, None)
    return nodes


def preview_start(moment: Moment, tag: str) -> list[tuple[ActivePhase, Ruling]]:
    """What the rule would do to each active phase if `tag` started now, before any observer."""
    rules = moment.rules.phases
    fixed = {tag_path(phase.tag) for phase in rules.tags if not phase.cancellable}
    active = moment.flow.active.values()
    return [
        (phase, verdict(rules.rule, phase.tag, tag, tag_path(phase.tag) not in fixed)) for phase in active
    ]
