"""What happened to phases and accolades: as the game logged it where there is a log, else as modelled.

A log speaks for the match while its inputs are the log's own, or some of them. Once one is added, moved or
changed, the match is a what-if, and only the model can say what happens.
"""

from collections.abc import Iterator
from functools import cached_property
from operator import attrgetter
from typing import Literal

import numpy as np
from msgspec import Struct

from debugger.analysis.logs.comparison import start_lines
from debugger.model.basics.passes import Gathering, Sifting
from debugger.model.basics.tags import same_tag, tag_path
from debugger.model.basics.ticks import nearest_tick
from debugger.model.basics.work import Work
from debugger.model.document.document import Document
from debugger.model.document.inputs import Elimination, Input, StartPhase
from debugger.model.document.match import phase_inputs
from debugger.model.document.observed import LoggedAccolade, LoggedPhase, Observed
from debugger.model.document.what_if import has_logged_inputs
from debugger.model.engine.events import Kind, child_key
from debugger.model.engine.flow.chains import ChainAwarded
from debugger.model.engine.flow.events import (
    AccoladeAwarded,
    Eliminated,
    PhaseBegan,
    PhaseEnded,
    StartRequested,
)
from debugger.model.recording.recording import Recording
from debugger.model.recording.tracks import Array

# Room between two lines of a log for the starts that finish there, innermost first.
_PER_LINE = 32


class PhaseChange(Struct, frozen=True, gc=False):
    tick: int
    # Orders what happens within a tick.
    place: int
    tag: str
    # A start is requested, cancels what it cancels, and only then makes its phase active.
    what: Literal["requested", "starts", "finished", "cancelled"]
    run: int
    # The key of the recording's event for it, if there is one.
    event: int | None

    @property
    def step(self) -> int:
        return {"requested": 0, "starts": 1}.get(self.what, -1)


class Awarded(Struct, frozen=True, gc=False):
    tick: int
    place: int
    tag: str
    player: str | None
    is_chain: bool = True


class History(Struct, dict=True):
    phases: list[PhaseChange] = []
    awards: list[Awarded] = []
    phases_logged: bool = False
    awards_logged: bool = False

    @cached_property
    def steps_by_tag(self) -> dict[str, Array]:
        """A row for each start and end of each tag: its tick, its place and its step."""
        rows: dict[str, list[tuple[int, int, int]]] = {}
        for change in self.phases:
            if change.step:
                rows.setdefault(change.tag, []).append((change.tick, change.place, change.step))
        return {tag: np.array(steps, np.int64) for tag, steps in rows.items()}

    def active_at(self, tick: int) -> list[str]:
        active: dict[int, str] = {}
        for change in self.phases:
            if change.tick > tick:
                break
            if change.step > 0:
                active[change.run] = change.tag
            elif change.step < 0:
                active.pop(change.run, None)
        return list(dict.fromkeys(active.values()))


_UNLOGGED = Sifting[Eliminated]()
_AWARDING = Gathering[LoggedAccolade, Awarded]()


def tracing(recording: Recording, observed: Observed | None) -> Work[History]:
    """The match's phase changes and accolades, from its log where that still speaks for it."""
    history = History()
    events = recording.flow.events
    if observed is not None and (observed.phases or observed.accolades):
        if (phases := _logged_phases(recording, observed)) is not None:
            history.phases = phases
            history.phases_logged = True
        yield None
        if (awards := _logged_awards(recording, observed)) is not None:
            history.awards = awards
            history.awards_logged = True
    of_phases = () if history.phases_logged else (StartRequested, PhaseBegan, PhaseEnded)
    of_awards = () if history.awards_logged else (AccoladeAwarded,)
    for place in np.flatnonzero(recording.flow.are(*of_phases, *of_awards)).tolist():
        match event := events[place]:
            case StartRequested():
                history.phases.append(
                    PhaseChange(event.tick, place, event.tag, "requested", event.key, event.key)
                )
            case PhaseBegan() | PhaseEnded():
                what: Literal["starts", "finished", "cancelled"] = getattr(event, "reason", "starts")
                history.phases.append(PhaseChange(event.tick, place, event.tag, what, event.run, event.key))
            case AccoladeAwarded(message=message):
                history.awards.append(
                    Awarded(
                        event.tick, place, message.verb, message.instigator, isinstance(event, ChainAwarded)
                    )
                )
        yield None
    return history


def _running(action: Input, depth: int = 0) -> Iterator[tuple[Input, int]]:
    """The action and those nested in it that are not muted, each with its depth."""
    if not action.muted:
        yield action, depth
        for nested in action.nested if isinstance(action, StartPhase) else ():
            yield from _running(nested.do, depth + 1)


def _logged_phases(recording: Recording, observed: Observed) -> list[PhaseChange] | None:
    match = recording.match
    logged = {phase.line: phase for phase in observed.phases}
    ticks: dict[int, int] = {}
    starts: list[tuple[StartPhase, int, LoggedPhase]] = []
    for root in phase_inputs(match):
        for action, depth in _running(root):
            if action.line is None:
                return None
            ticks[action.line] = match.tick_of(root)
            if isinstance(action, StartPhase):
                phase = logged.get(action.line)
                if phase is None or not same_tag(phase.tag, action.tag) or action.at not in (None, phase.at):
                    return None
                starts.append((action, depth, phase))
    cancelled = {(by, tag_path(phase.tag)) for _, _, phase in starts for by in phase.cancelled_by}
    # Without the phase whose cancellation ran it, a nested action is not what the game did.
    if any(
        (start.line, tag_path(n.cancelling)) not in cancelled for start, _, _ in starts for n in start.nested
    ):
        return None
    keys = {line: key for key, line in recording.derived(start_lines).items()}
    ends = {phase.line: _end(phase, logged, ticks, match.tick_rate) for _, _, phase in starts}
    last_lines: dict[int, int] = {}
    for _, _, phase in starts:
        if (end := ends[phase.line]) is not None and end.what == "cancelled":
            by = phase.cancelled_by[-1]
            last_lines[by] = max(last_lines.get(by, 0), phase.end_line or 0)
    changes = [end for end in ends.values() if end is not None]
    for action, depth, phase in starts:
        line = phase.line
        key = keys.get(phase.line)
        last = max(last_lines.get(inner.line or 0, inner.line or 0) for inner, _ in _running(action))
        began = None if key is None else child_key(key, Kind.PHASE_BEGAN)
        changes += [
            PhaseChange(ticks[line], line * _PER_LINE, phase.tag, "requested", line, key),
            PhaseChange(ticks[line], (last + 1) * _PER_LINE - 1 - depth, phase.tag, "starts", line, began),
        ]
    return sorted((c for c in changes if c.tick <= recording.last_tick), key=attrgetter("tick", "place"))


def _end(
    phase: LoggedPhase, logged: dict[int, LoggedPhase], ticks: dict[int, int], rate: int
) -> PhaseChange | None:
    """`ticks` has the tick of each line that is an input, or nested in one."""
    if phase.end_line is None or phase.end_at is None:
        return None
    tick = ticks.get(phase.end_line, nearest_tick(phase.end_at, rate))
    place = phase.end_line * _PER_LINE
    by = logged.get(phase.cancelled_by[-1]) if phase.cancelled_by else None
    if by is not None and (phase.end_line not in ticks or phase.may_end_with(by)):
        return PhaseChange(ticks.get(by.line, tick), place, phase.tag, "cancelled", phase.line, None)
    return PhaseChange(tick, place, phase.tag, "finished", phase.line, None)


def _logged_awards(recording: Recording, observed: Observed) -> list[Awarded] | None:
    if _UNLOGGED.of(recording.flow.events_of(Eliminated), lambda event: event.kill.line is None):
        return None
    rate = recording.match.tick_rate
    accolades = observed.accolades
    if not has_logged_inputs(Document(recording.match, observed)):
        logged = {kill.line: kill for kill in observed.kills}
        kills = {i.line: i for i in recording.match.inputs if isinstance(i, Elimination) and not i.muted}
        for line, kill in kills.items():
            if line in logged and (kill.at, kill.instigator) != (logged[line].at, logged[line].player):
                return None
        accolades = tuple(each for each in accolades if each.kill is None or each.kill in kills)

    def awarded(each: LoggedAccolade) -> list[Awarded]:
        return [
            Awarded(nearest_tick(each.at, rate), each.line * _PER_LINE, each.tag, each.player, each.is_chain)
        ]

    return list(_AWARDING.of(accolades, awarded, rate))
