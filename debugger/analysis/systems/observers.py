"""Observers and timers, and the limits that stop them running without end."""

from functools import partial
from typing import Never, assert_never

from debugger.analysis.describe import Spell, describe_observer, describe_state, short_tag
from debugger.analysis.systems.state import describe_values
from debugger.analysis.systems.system import About, Look, Stops, System
from debugger.model.basics.limits import MAX_ACTIONS_PER_CAUSE, MAX_PENDING_TIMERS
from debugger.model.basics.wording import seconds
from debugger.model.engine.events import Event, Kind
from debugger.model.engine.flow import events as flow
from debugger.model.engine.flow.conditions import holds
from debugger.model.recording.recording import Cursor, Recording

ObserverEvent = (
    flow.TimerSet | flow.TimerFired | flow.ObserverRegistered | flow.ObserverHeard | flow.LimitReached
)

_OUTCOMES = {"ran": "runs", "delayed": "waits", "skipped": "is skipped"}


class Observers(System[ObserverEvent, Never]):
    name = "observers"
    events = ObserverEvent
    main_kinds = (Kind.TIMER_FIRED, Kind.REGISTERED, Kind.OBSERVER, Kind.LIMIT)

    def line(self, recording: Recording, event: ObserverEvent) -> str:
        match event:
            case flow.TimerSet():
                return f"{'Phase' if event.observer is None else 'World'} timer set for tick {event.due:,}"
            case flow.TimerFired():
                if event.observer is None:
                    return f"{short_tag(recording, event.tag or '')}'s time is up"
                return f"Observer {event.observer + 1}'s timer {'is skipped' if event.skipped else 'fires'}"
            case flow.ObserverRegistered():
                return f"Observer {event.observer + 1} registers"
            case flow.ObserverHeard():
                return f"Observer {event.observer + 1} {_OUTCOMES[event.outcome]}"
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
                return _observer(recording, event, event.observer, event.outcome == "skipped")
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
    return [f"It fires in {seconds((event.due - event.tick) / match.tick_rate)}, and {fate}."]


def _firing(recording: Recording, event: flow.TimerFired) -> list[str]:
    waited = seconds((event.tick - event.set_at) / recording.match.tick_rate)
    name = short_tag(recording, event.tag or "")
    if event.observer is None:
        return [f"{name} has run for its duration of {waited}."]
    sentences = [f"It was set {waited} earlier, at tick {event.set_at:,}."]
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
