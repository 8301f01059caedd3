"""Phases: their starts, the rule's checks, their ends and their callbacks."""

from collections.abc import Iterable
from functools import partial
from typing import assert_never

from debugger.analysis.describe import Spell, describe_actions, describe_end, observer_name, short_tag
from debugger.analysis.systems.pacing import pacing_figures
from debugger.analysis.systems.system import About, Figure, Look, Stops, System
from debugger.analysis.timeline.phase_history import PhaseHistory
from debugger.model.basics.tags import matches, matches_as, parent_of, same_tag, tag_path
from debugger.model.basics.wording import clock, clock_and_tick, counted, seconds
from debugger.model.document.checks import PhaseBreak
from debugger.model.document.flow_rules import PhaseRule
from debugger.model.document.match import Match
from debugger.model.engine.events import Event, Kind
from debugger.model.engine.flow import events as flow
from debugger.model.engine.flow.cancellation import cancels, conflict
from debugger.model.recording.recording import Cursor, Moment, Recording

STAYS_ACTIVE = "It stays active."
_RULINGS = {"kept": "kept", "cancelled": "to be cancelled", "uncancellable": "cannot be cancelled"}
_REASONS = {"ends": ("finished", "cancelled"), "finishes": ("finished",), "cancelled": ("cancelled",)}

PhaseEvent = (
    flow.StartRequested
    | flow.StartWaits
    | flow.PhaseChecked
    | flow.PhaseBegan
    | flow.PhaseEnded
    | flow.PhaseEndedAgain
    | flow.CallbackRan
    | flow.EndRequested
)


class PhaseSystem(System[PhaseEvent, PhaseBreak]):
    name = "phases"
    events = PhaseEvent
    main_kinds = (Kind.START, Kind.START_WAITS, Kind.PHASE_ENDED, Kind.ENDED_AGAIN, Kind.CALLBACK, Kind.END)
    breakpoints = PhaseBreak

    def line(self, recording: Recording, event: PhaseEvent) -> str:
        tag = short_tag(recording, event.tag)
        match event:
            case flow.StartRequested():
                return f"Start {tag}"
            case flow.StartWaits():
                return f"{tag}'s start waits"
            case flow.PhaseChecked():
                return f"{tag} has had its time" if event.timed_out else f"{tag} {_RULINGS[event.verdict]}"
            case flow.PhaseBegan():
                return f"{tag} is active"
            case flow.PhaseEnded():
                return f"{tag} {describe_end(event)}"
            case flow.PhaseEndedAgain():
                return f"{tag} ends again, {event.reason}"
            case flow.CallbackRan():
                return f"{tag}'s PhaseEnded runs{' too early' * (event.moment == 'start_waits')}"
            case flow.EndRequested():
                return f"End {tag}" + ("" if event.active_runs else " (not active)")
            case _:
                assert_never(event)

    def why(self, recording: Recording, event: PhaseEvent) -> list[str]:
        tag = short_tag(recording, event.tag)
        match event:
            case flow.StartRequested():
                return _start(recording, event)
            case flow.StartWaits():
                return _waiting(recording, event)
            case flow.PhaseChecked():
                return [f"{short_tag(recording, event.incoming)} is starting.", _check(recording, event)]
            case flow.PhaseBegan():
                return ["A phase is recorded as active last, after its start has cancelled the others."]
            case flow.PhaseEnded():
                return _ending(recording, event)
            case flow.PhaseEndedAgain(is_logged=True):
                return [
                    f"The game logged a second end for this run of {tag}, in the same frame as the first.",
                    "Most likely its PhaseEnded callback ended it again, as it still counted as active.",
                ]
            case flow.PhaseEndedAgain():
                return [
                    f"{tag} was already ending when its own PhaseEnded callback ended it again from inside.",
                    "This first end now goes on, so its end observers hear of it a second time.",
                ]
            case flow.CallbackRan():
                return _callback(recording, event)
            case flow.EndRequested():
                if not event.active_runs:
                    return [f"Nothing ended: no run of exactly {tag} was active."]
                return [f"It finishes {counted(event.active_runs, 'run')} of that tag. Tags under it stay."]
            case _:
                assert_never(event)

    def look(self, event: PhaseEvent) -> Look:
        match event:
            case flow.StartRequested():
                return Look("play", "green")
            case flow.PhaseChecked(timed_out=True) | flow.PhaseEnded(timed_out=True):
                return Look("clock")
            case flow.StartWaits():
                return Look("clock", "orange")
            case flow.PhaseChecked():
                return Look("ring", "red" if event.verdict == "cancelled" else "green")
            case flow.PhaseBegan():
                return Look("dot", "green")
            case flow.PhaseEnded():
                return Look("cross", "red") if event.reason == "cancelled" else Look("check")
            case flow.PhaseEndedAgain():
                return Look("warning", "red")
            case flow.CallbackRan():
                return Look("warning", "orange") if event.moment == "start_waits" else Look("branch")
            case flow.EndRequested():
                return Look("square")
            case _:
                assert_never(event)

    def about(self, recording: Recording, event: PhaseEvent) -> About:
        return About(phase=event.tag)

    def breakpoint_line(self, point: PhaseBreak, spell: Spell) -> str:
        verb = "is cancelled" if point.when == "cancelled" else point.when
        return f"{spell(point.tag)}{' or a child' * (point.match == 'partial')} {verb}"

    def stops(self, point: PhaseBreak, recording: Recording) -> Stops:
        changes: Iterable[flow.PhaseBegan | flow.PhaseEnded | flow.PhaseEndedAgain]
        if point.when == "starts":
            changes = recording.flow_events(flow.PhaseBegan)
        else:
            ends: list[flow.PhaseEnded | flow.PhaseEndedAgain]
            ends = recording.flow_events(flow.PhaseEnded, flow.PhaseEndedAgain)
            changes = (end for end in ends if end.reason in _REASONS[point.when])
        return Stops.at(change for change in changes if matches_as(change.tag, point.tag, point.match))

    def figures(self, match: Match) -> Iterable[Figure]:
        return pacing_figures(match)


def check_wording(
    rule: PhaseRule, active: str, incoming: str, verdict: flow.Ruling, name: str
) -> tuple[str, str]:
    """The rule's question about the active phase called `name` with its answer, and what follows."""
    kept = not cancels(rule, active, incoming)
    question = {
        "strict": f"Is {name} an ancestor? {'Yes' if kept else 'No'}.",
        "lyra-5.1": f"Is {name} itself or an ancestor? {'Yes' if kept else 'No'}.",
        "lyra-5.0": f"Is {name} its parent or beside it? {'No' if kept else 'Yes'}.",
    }[rule]
    if kept != (verdict == "kept"):
        return question, f"But the game {'cancelled' if kept else 'kept'} it, against the rule."
    if verdict != "cancelled":
        return question, STAYS_ACTIVE if kept else "But it cannot be cancelled, so it stays."
    return question, f"{_relation(active, incoming)}, so it is cancelled."


def _relation(active: str, incoming: str) -> str:
    if same_tag(active, incoming):
        return "The same tag"
    if matches(active, incoming):
        return "A descendant"
    if matches(incoming, active):
        return "Its parent"
    return "A sibling" if same_tag(parent_of(active) or "", parent_of(incoming) or "") else "Another branch"


def _check(recording: Recording, check: flow.PhaseChecked) -> str:
    rule = recording.match.phases.rule
    name = short_tag(recording, check.tag)
    return " ".join(check_wording(rule, check.tag, check.incoming, check.verdict, name))


def _start(recording: Recording, start: flow.StartRequested) -> list[str]:
    checks = recording.derived(PhaseHistory).checks_of(start)
    sentences = [_check(recording, check) for check in checks] or [
        "No phase was active, so none was checked."
    ]
    if isinstance(waited := recording.cause_of(start), flow.StartWaits):
        sentences = [*_waiting(recording, waited)[:2], *sentences]
    began = next((e for e in recording.effects(start) if isinstance(e, flow.PhaseBegan)), None)
    if began is not None:
        checked = {check.run for check in checks}
        for phase in recording.moment(Cursor(start.tick, began.key)).flow.active.values():
            if phase.run not in checked and conflict(phase.tag, start.tag):
                sentences.append(
                    f"{short_tag(recording, phase.tag)} was started from inside a cancellation, before "
                    f"{short_tag(recording, start.tag)} was recorded. Neither was tested against the other, "
                    "so both are active."
                )
    return sentences


def asker_of(recording: Recording, start: Event) -> str:
    """Who asked for a start, to begin a sentence with."""
    cause = recording.cause_of(start)
    if isinstance(cause, flow.ObserverHeard | flow.TimerFired) and cause.observer is not None:
        return observer_name(recording.match, cause.observer)
    if isinstance(cause, flow.TimerFired):
        return f"{short_tag(recording, cause.tag or '')}'s timer"
    if isinstance(cause, flow.CallbackRan):
        return f"{short_tag(recording, cause.tag)}'s PhaseEnded callback"
    return "An input" if cause is None else "The game"


def _waiting(recording: Recording, event: flow.StartWaits) -> list[str]:
    outer = recording.find(event.behind, event.tick)
    behind = short_tag(recording, outer.tag) if isinstance(outer, flow.StartRequested) else "another phase"
    return [
        f"{asker_of(recording, event)} asked for it while {behind} was starting.",
        "The ability system locks its list during a start, so this one waits until that is done.",
        f"It then runs as an ordinary start, which tests {behind} like any other active phase.",
    ]


def _callback(recording: Recording, event: flow.CallbackRan) -> list[str]:
    tag = short_tag(recording, event.tag)
    reasons: dict[flow.CallbackMoment, str] = {
        "ending": f"{tag} is ending. Its callback runs first, while it still counts as active.",
        "start_waits": f"{tag}'s start has to wait, so the engine finds it not active and runs the callback "
        "now, before the phase has begun, and never again.",
        "already_ended": f"{tag} had ended by the time its start was done, so the callback runs now.",
    }
    return [
        reasons[event.moment],
        f"It is to {describe_actions(event.actions, partial(short_tag, recording))}.",
    ]


def _ending(recording: Recording, event: flow.PhaseEnded) -> list[str]:
    cause = recording.cause_of(event)
    start = recording.find(event.run)
    ticks = event.tick - (start.tick if start else event.tick)
    length = (
        f"It had run for {seconds(ticks / recording.match.tick_rate)}."
        if ticks
        else "It began on this same tick."
    )
    if isinstance(cause, flow.PhaseChecked) and event.timed_out:
        return [
            f"Its duration ran out and started {short_tag(recording, cause.incoming)}, which took its place.",
            length,
            "To the engine that is a cancellation, so observers that hear only a finish do not run.",
        ]
    if isinstance(cause, flow.PhaseChecked):
        return [f"{short_tag(recording, cause.incoming)} started. {_check(recording, cause)}", length]
    if isinstance(cause, flow.TimerFired):
        return ["Its duration ran out and it has no next phase, so it finished.", length]
    return ["It was told to end; the rule did not cancel it.", length]


def explain_tag(recording: Recording, moment: Moment, tag: str) -> tuple[str, list[str], Event | None]:
    """A headline on the phase at the cursor, sentences, and the event that left it so."""
    name = short_tag(recording, tag)
    state = moment.flow
    rate = recording.match.tick_rate
    runs = [phase for phase in state.active.values() if same_tag(phase.tag, tag)]
    under = [short_tag(recording, phase.tag) for phase in state.active.values() if matches(phase.tag, tag)]
    answer = f"IsPhaseActive is true, through {', '.join(under[:5])}." if under else "IsPhaseActive is false."
    waiting = next((start for start in state.waiting.values() if same_tag(start.tag, tag)), None)
    if waiting is not None and isinstance(asked := recording.find(waiting.key, state.tick), flow.StartWaits):
        return f"{name}'s start is waiting.", [*_waiting(recording, asked), answer], asked
    if runs:
        sentences = [f"It has run for {seconds((state.tick - run.since) / rate)}." for run in runs[:5]]
        if (timer := state.timers.get(-1 if runs[-1].timer is None else runs[-1].timer)) is not None:
            sentences.append(f"Its timer fires in {seconds((timer.due - state.tick) / rate)}.")
        times = "" if len(runs) == 1 else f" {len(runs)} times over"
        return f"{name} is active{times}.", [*sentences, answer], recording.find(runs[-1].run)
    if (ended := recording.derived(PhaseHistory).last_end(tag, moment)) is not None:
        verb = describe_end(ended).replace("cancelled", "was cancelled")
        when = clock_and_tick(ended.tick, rate)
        return f"{name} {verb} at {when}.", [*_ending(recording, ended), answer], ended
    if under or tag_path(tag) not in recording.schedule.spellings:
        return f"{name} is not running itself.", ["Starting a child does not start its parent.", answer], None
    first = next((s for s in recording.flow_events(flow.StartRequested) if same_tag(s.tag, tag)), None)
    future = "It never starts in this match." if first is None else f"It starts at {clock(first.tick, rate)}."
    return f"{name} has not started.", [future, answer], None
