"""Observers and timers, and the limits that stop them running without end."""

from functools import partial
from typing import Never, assert_never

from debugger.analysis.describe import (
    Spell,
    describe_delay,
    describe_observer,
    describe_state,
    observer_name,
    percent,
    short_tag,
)
from debugger.analysis.systems.state import describe_values
from debugger.analysis.systems.system import About, Look, Stops, System
from debugger.model.basics.limits import MAX_ACTIONS_PER_CAUSE, MAX_PENDING_TIMERS
from debugger.model.basics.wording import clock, number, seconds
from debugger.model.engine.events import Event, Kind
from debugger.model.engine.flow import events as flow
from debugger.model.engine.flow.conditions import holds
from debugger.model.recording.recording import Cursor, Recording

ObserverEvent = (
    flow.TimerSet
    | flow.TimerFired
    | flow.ObserverRegistered
    | flow.ObserverHeard
    | flow.LimitReached
    | flow.AgentDied
)

_OUTCOMES = {"ran": "runs", "delayed": "waits", "skipped": "is skipped", "unlucky": "misses its chance"}


class ObserverSystem(System[ObserverEvent, Never]):
    name = "observers"
    events = ObserverEvent
    main_kinds = (Kind.TIMER_FIRED, Kind.REGISTERED, Kind.OBSERVER, Kind.AGENT_DIED, Kind.LIMIT)

    def line(self, recording: Recording, event: ObserverEvent) -> str:
        match event:
            case flow.TimerSet():
                due = clock(event.due, recording.match.tick_rate)
                return f"{'Phase' if event.observer is None else 'World'} timer set for {due}"
            case flow.TimerFired():
                if event.observer is None:
                    return f"{short_tag(recording, event.tag or '')}'s time is up"
                name = observer_name(recording.match, event.observer)
                timer = f"{name}'s timer" if recording.match.observers[event.observer].name is None else name
                return f"{timer} {'is skipped' if event.skipped else 'fires'}"
            case flow.ObserverRegistered():
                return f"{observer_name(recording.match, event.observer)} registers"
            case flow.ObserverHeard():
                return f"{observer_name(recording.match, event.observer)} {_OUTCOMES[event.outcome]}"
            case flow.AgentDied():
                return f"{event.agent_kind} dies"
            case flow.LimitReached():
                return "Phase loop cut short" if event.limit == "actions" else "Too many timers; one dropped"
            case _:
                assert_never(event)

    def why(self, recording: Recording, event: ObserverEvent) -> list[str]:
        match event:
            case flow.TimerSet():
                return _setting(recording, event)
            case flow.TimerFired():
                return _firing(recording, event)
            case flow.ObserverRegistered():
                return _registering(recording, event)
            case flow.ObserverHeard():
                return _observer(recording, event, event.observer, event.outcome == "skipped") + _roll(event)
            case flow.AgentDied():
                return [f"An agent of the kind {event.agent_kind} entered Dying, which observers listen for."]
            case flow.LimitReached():
                if event.limit == "timers":
                    return [f"{MAX_PENDING_TIMERS:,} timers were already pending, so this one was not set."]
                return [f"One input or timer caused {MAX_ACTIONS_PER_CAUSE} actions; more were dropped."]
            case _:
                assert_never(event)

    def look(self, event: ObserverEvent) -> Look:
        match event:
            case flow.TimerSet():
                return Look("clock")
            case flow.TimerFired():
                return Look("clock", "text")
            case flow.ObserverRegistered() | flow.ObserverHeard():
                return Look("branch")
            case flow.AgentDied():
                return Look("cross", "text")
            case flow.LimitReached():
                return Look("warning", "red")
            case _:
                assert_never(event)

    def about(self, recording: Recording, event: ObserverEvent) -> About:
        return About(phase=event.tag) if isinstance(event, flow.TimerSet | flow.TimerFired) else About()

    def breakpoint_line(self, point: Never, spell: Spell) -> str:
        assert_never(point)

    def stops(self, point: Never, recording: Recording) -> Stops:
        assert_never(point)


def _setting(recording: Recording, event: flow.TimerSet) -> list[str]:
    match = recording.match
    dies = event.observer is None or match.observers[event.observer].with_phase
    fate = "dies with this run of the phase" if dies else "outlives every phase"
    sentences = [f"It fires in {seconds((event.due - event.tick) / match.tick_rate)}, and {fate}."]
    if event.observer is not None and (observer := match.observers[event.observer]).random_delay:
        sentences.append(f"That was rolled from {describe_delay(observer)}, with the seed {match.seed}.")
    return sentences


def _roll(event: flow.ObserverHeard) -> list[str]:
    if event.roll is None or event.chance is None:
        return []
    result = "not under" if event.outcome == "unlucky" else "under"
    return [
        f"It rolled {number(100 * event.roll, 2)}, which is {result} its chance of {percent(event.chance)}."
    ]


def _firing(recording: Recording, event: flow.TimerFired) -> list[str]:
    waited = seconds((event.tick - event.set_at) / recording.match.tick_rate)
    name = short_tag(recording, event.tag or "")
    if event.observer is None:
        return [f"{name} has run for its duration of {waited}."]
    sentences = [f"It was set {waited} earlier, at {clock(event.set_at, recording.match.tick_rate)}."]
    if event.outlived:
        sentences.append(f"That run of {name} has since ended, but a world timer outlives phases.")
    return sentences + _observer(recording, event, event.observer, event.skipped)


def _registering(recording: Recording, event: flow.ObserverRegistered) -> list[str]:
    observer = recording.match.observers[event.observer]
    sentences = [
        f"{describe_observer(observer, partial(short_tag, recording))}.",
        "It has heard nothing until now, and runs after those that registered before it.",
    ]
    if observer.when == "phase_start":
        sentences.append("As with WhenPhaseStartsOrIsActive, it fires now if a matching phase is active.")
    return sentences


def _observer(recording: Recording, event: Event, place: int, skipped: bool) -> list[str]:
    match = recording.match
    observer = match.observers[place]
    short = partial(short_tag, recording)
    sentences = [f"{describe_observer(observer, short)}."]
    if not skipped and not observer.conditions:
        return sentences
    # Its actions come after its event, so this is the state that it tested.
    state = recording.moment(Cursor(event.tick, event.key)).flow
    if values := describe_values(observer.conditions, match, state):
        sentences.append(f"At that moment, {values}.")
    if not skipped:
        return sentences
    failed = next((that for that in observer.conditions if not holds(that, match, state)), None)
    if not state.allows(observer.during):
        reason = f"{short(observer.during or '')} was not active"
    elif failed is not None:
        reason = f"it needs that {describe_state(failed, short)}"
    else:
        reason = "the run that it heard had already ended"
    return [*sentences, f"It did nothing: {reason}."]
