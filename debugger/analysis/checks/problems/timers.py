"""Problems with timers and observers."""

from collections import Counter
from itertools import takewhile

from debugger.analysis.checks.problems.problem import Case, Findings, Problem
from debugger.model.basics.limits import MAX_ACTIONS_PER_CAUSE, MAX_PENDING_TIMERS
from debugger.model.basics.tags import leaf_of, same_tag, tag_path
from debugger.model.basics.wording import clock, joined
from debugger.model.document.inputs import StartPhase
from debugger.model.document.match import Match
from debugger.model.engine.flow.events import (
    EndRequested,
    LimitReached,
    PhaseEnded,
    StartRequested,
    TimerFired,
)
from debugger.model.engine.flow.observers import hears
from debugger.model.recording.recording import Cursor, Recording


def stale_timers(case: Case) -> Findings:
    """World timers that outlive their phase and then cancel another."""
    recording = case.recording
    for fired in recording.flow_events(TimerFired):
        victim = _first_victim(recording, fired) if fired.outlived and not fired.skipped else None
        yield None if victim is None else _stale_timer(recording, fired, victim)


def _first_victim(recording: Recording, fired: TimerFired) -> PhaseEnded | None:
    """The first phase that the timer cancels, apart from those that it started itself."""
    events = recording.flow.events
    caused = {fired.key}
    for place in range(recording.flow.places[fired.key] + 1, len(events)):
        event = events[place]
        if event.tick != fired.tick or event.cause not in caused:
            break
        caused.add(event.key)
        if isinstance(event, PhaseEnded) and event.reason == "cancelled" and event.run not in caused:
            return event
    return None


def _stale_timer(recording: Recording, fired: TimerFired, victim: PhaseEnded) -> Problem:
    owner = fired.tag or ""
    number = (fired.observer or 0) + 1
    return Problem(
        "stale-timer",
        "error",
        (number, tag_path(victim.tag)),
        Cursor(fired.tick, victim.key),
        f"{leaf_of(owner)}'s old timer cancels {leaf_of(victim.tag)}",
        f"Observer {number} set a world timer when {owner} started at "
        f"{clock(fired.set_at, recording.match.tick_rate)}. That run has ended, "
        f"but the timer still fires and cancels {victim.tag}.",
        f"Make observer {number}'s delay die with {owner} (With phase). In the game, run the timer in the "
        "phase's own ability, or clear it when the phase ends.",
        f"The timer dies with {owner}, and {victim.tag} stays active.",
    )


def limits(case: Case) -> Findings:
    """Phase loops, and timers that multiply, which the engine had to cut short."""
    for event in case.recording.flow_events(LimitReached):
        if event.limit == "actions":
            yield _loop(case.recording, event)
        else:
            yield Problem(
                "too-many-timers",
                "error",
                (),
                Cursor(event.tick, event.key),
                "Too many timers are pending",
                f"{MAX_PENDING_TIMERS:,} timers are pending, which is the limit, so new ones are dropped.",
                "Look for delayed observers that each lead to more than one new timer.",
                "Timers fire as fast as they are set.",
            )


def _loop(recording: Recording, event: LimitReached) -> Problem:
    causes = list(takewhile(lambda cause: cause.tick == event.tick, recording.causes(event)))
    starts = Counter(cause.tag for cause in reversed(causes) if isinstance(cause, StartRequested))
    tags = [tag for tag, count in starts.items() if count > 1]
    looping = " → ".join([*tags, *tags[:1]])
    return Problem(
        "phase-loop",
        "error",
        tuple(sorted(map(tag_path, tags))),
        Cursor(event.tick, event.key),
        f"Loop: {' → '.join(map(leaf_of, [*tags, *tags[:1]]))}" if tags else "Observers run without end",
        f"One input or timer caused more than {MAX_ACTIONS_PER_CAUSE} starts and observer actions"
        f"{f' ({looping})' if tags else ''}. The rest were dropped; the game would hang or crash.",
        _loop_fix(recording.match, tags),
        "The phases settle.",
    )


def _loop_fix(match: Match, tags: list[str]) -> str:
    """Every observer that closes the loop must go: one that is left would close it alone."""
    closing = [
        str(place + 1)
        for place, observer in enumerate(match.observers)
        if observer.longest_delay == 0
        and any(hears(observer, observer.when, tag, observer.reason) for tag in tags)
        and any(isinstance(action, StartPhase) and same_tag(action.tag, tags[0]) for action in observer.do)
    ]
    if not closing:
        return "Give one step of the loop a duration or a delay, or remove it."
    noun = "observers" if closing[1:] else "observer"
    return f"Remove {noun} {joined(closing)}, so that {tags[0]} is not started again."


def idle_ends(case: Case) -> Findings:
    """Ends of phases that are not active."""
    # A log's ends are of phases that were active in the game; if the rule disagrees, that is reported.
    for end in () if case.history.phases_logged else case.recording.flow_events(EndRequested):
        if end.active_runs:
            yield None
            continue
        yield Problem(
            "end-inactive",
            "warning",
            (tag_path(end.tag),),
            Cursor(end.tick, end.key),
            f"{leaf_of(end.tag)} is ended while inactive",
            f"{end.tag} is told to end, but no run of exactly that tag is active, so nothing happens.",
            "Check whether it was cancelled earlier, or whether one of its children was meant.",
            f"{end.tag} is active when it is ended.",
        )
