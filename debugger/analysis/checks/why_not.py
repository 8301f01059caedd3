"""Why not? Each thing that could start a phase, and what it is waiting for."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from debugger.analysis.describe import describe_observer, describe_state, observer_name, short_tag
from debugger.analysis.flow.links import PlacedAction, Starter, stepping
from debugger.analysis.logs.audit import Audit
from debugger.analysis.systems.state import describe_values
from debugger.model.basics.tags import MatchType, matches_as, same_tag
from debugger.model.basics.ticks import length_in_ticks, nearest_tick
from debugger.model.basics.wording import clock, counted, seconds
from debugger.model.basics.work import finish
from debugger.model.document.conditions import Compare
from debugger.model.document.flow_rules import Observer, Phase
from debugger.model.document.inputs import StartPhase
from debugger.model.engine.flow.conditions import holds
from debugger.model.engine.flow.events import PhaseBegan, PhaseEnded
from debugger.model.recording.recording import Cursor, Recording

MOST_STARTERS = 12


def why_not(recording: Recording, tag: str, cursor: Cursor, audit: Audit | None = None) -> list[str]:
    """A sentence or two for each starter of the phase, as things stand at the cursor."""
    asking = _Asking(recording, cursor, audit)
    rules = asking.rules
    timers = [
        each for each in rules.phases.tags if each.duration is not None and same_tag(each.next or "", tag)
    ]
    steps = [step for step in recording.derived(_steps) if _starts(step, tag)]
    starters = list(dict.fromkeys(step.starter for step in steps if step.starter.kind != "input"))
    times = sorted(rules.tick_of(step.action) for step in steps if step.starter.kind == "input")
    lines = [*map(asking.timer, timers[:MOST_STARTERS]), *map(asking.starter, starters[:MOST_STARTERS])]
    if (rest := len(timers) + len(starters) - len(lines)) > 0:
        lines.append(f"There {'is' if rest == 1 else 'are'} {counted(rest, 'more starter')}.")
    if times:
        lines.append(asking.inputs(times))
    return lines or ["No timer, observer, callback or input starts it."]


def _steps(recording: Recording) -> list[PlacedAction]:
    """A log's inputs are what the game did; the starters are those of its rules."""
    match = recording.match
    if match.replay is not None and match.replay.gives_phases:
        match = replace(match, inputs=match.replay.script)
    return finish(stepping(match))


def _starts(step: PlacedAction, tag: str) -> bool:
    return isinstance(step.action, StartPhase) and same_tag(step.action.tag, tag)


class _Asking:
    def __init__(self, recording: Recording, cursor: Cursor, audit: Audit | None) -> None:
        moment = recording.moment(cursor)
        self.rules = moment.rules
        self._recording = recording
        self._tick = cursor.tick
        self._state = moment.flow
        self._audit = audit
        self._short = partial(short_tag, recording)

    def timer(self, phase: Phase) -> str:
        name = self._short(phase.tag)
        head = f"{name}'s timer of {seconds(phase.duration or 0)}"
        run = next((run for run in self._state.active.values() if same_tag(run.tag, phase.tag)), None)
        if run is not None:
            due = run.since + length_in_ticks(phase.duration or 0, self.rules.tick_rate)
            return f"{head} {self._due(due)}."
        if (ended := self._last(PhaseEnded, phase.tag, False)) is not None:
            return f"{head} is gone: {name} ended at {self._clock(ended)}."
        return f"{head} is waiting for {name} to start."

    def starter(self, starter: Starter) -> str:
        if starter.kind == "observer":
            place = int(starter.rule[1])
            observer = self.rules.observers[place]
            waits = " ".join(self._observer(place, observer))
            return f"{observer_name(self.rules, place)}: {describe_observer(observer, self._short)}. {waits}"
        name = self._short(starter.source)
        if starter.kind == "nested":
            return f"An input starts it as it cancels {name}."
        is_active = any(same_tag(run.tag, starter.source) for run in self._state.active.values())
        awaited = "end" if is_active else "start and end"
        return f"{name}'s PhaseEnded callback is waiting for {name} to {awaited}."

    def inputs(self, ticks: list[int]) -> str:
        if self.rules.has_given_phases:
            return "The rules leave it to the game's own code."
        coming = next((tick for tick in ticks if tick > self._tick), None)
        if coming is None:
            return f"The last input that starts it was at {self._clock(ticks[-1])}."
        return f"An input starts it at {self._clock(coming)}."

    def _observer(self, place: int, observer: Observer) -> Iterator[str]:
        registers = nearest_tick(observer.registered or 0, self.rules.tick_rate)
        due = self._delay_of(place)
        if registers > self._tick:
            yield f"It does not listen until {self._clock(registers)}."
        elif due is not None:
            yield f"Its delay {self._due(due)}."
        else:
            yield self._trigger(place, observer)
        if not self._state.allows(observer.during):
            yield f"{self._short(observer.during or '')} is not active."
        for that in observer.conditions:
            if isinstance(that, Compare) and not self._shows(that):
                yield f"The log does not show whether {describe_state(that)}."
            elif not holds(that, self.rules, self._state):
                values = describe_values([that], self.rules, self._state)
                now = f", but {values}" if values else ""
                yield f"It needs that {describe_state(that, self._short)}{now}."

    def _trigger(self, place: int, observer: Observer) -> str:
        spent = self._state.spent_observers.get(place)
        if observer.when == "score":
            if self._audit is not None and not self._audit.evidence.shows_scores:
                return "The log does not show the score."
            if spent is not None:
                return f"It fired at {self._clock(spent)}, and fires only once."
            best = max([0, *self._state.scores.values(), *self._state.team_scores.values()])
            return f"It is waiting for the score; the best is {best:,}."
        if observer.when == "condition":
            if spent is not None:
                return f"It fired at {self._clock(spent)}, and must turn false before it fires again."
            return "It is waiting for all of that to hold."
        if observer.when not in ("phase_start", "phase_end"):
            unseen = ", which a log does not show" * (self._audit is not None)
            return f"It is waiting for {'the message' if observer.when == 'message' else 'a death'}{unseen}."
        is_start = observer.when == "phase_start"
        name = self._short(observer.tag or "")
        last = self._last(
            PhaseBegan if is_start else PhaseEnded, observer.tag or "", observer.match == "partial"
        )
        again = "" if last is None else f" again; it last did at {self._clock(last)}"
        return f"It is waiting for {name} to {'start' if is_start else 'end'}{again}."

    def _delay_of(self, place: int) -> int | None:
        """When the observer's first pending delay is over. In a log, one that is overdue counts too."""
        dues = [timer.due for timer in self._state.timers.values() if timer.observer == place]
        if self._audit is not None:
            now = self._tick / self.rules.tick_rate
            followed = self._audit.followed
            late = {each.firing for each in followed.overdue}
            dues += [
                nearest_tick(firing.due, self.rules.tick_rate)
                for firing in followed.firings
                if firing.origin == ("observer", place) and firing.set_at < firing.due
                if firing.set_at <= now and (now < firing.due or firing in late)
            ]
        return min(dues, default=None)

    def _shows(self, that: Compare) -> bool:
        return self._audit is None or self._audit.evidence.shows_both_sides(that)

    def _last(self, kind: type[PhaseBegan | PhaseEnded], tag: str, is_partial: bool) -> int | None:
        events: list[PhaseBegan | PhaseEnded] = self._recording.flow_events(kind)
        how: MatchType = "partial" if is_partial else "exact"
        return next(
            (e.tick for e in reversed(events) if e.tick <= self._tick and matches_as(e.tag, tag, how)), None
        )

    def _due(self, tick: int) -> str:
        wait = seconds(abs(tick - self._tick) / self.rules.tick_rate)
        if tick == self._tick:
            return f"runs out now, at {self._clock(tick)}"
        if tick > self._tick:
            return f"runs out at {self._clock(tick)}, in {wait}"
        return f"ran out at {self._clock(tick)}, {wait} ago"

    def _clock(self, tick: int) -> str:
        return clock(tick, self.rules.tick_rate)
