"""Explains phases, timers and observers."""

from functools import partial

from debugger.analysis.describe import describe_observer, short_tag
from debugger.analysis.timeline.phase_history import PhaseHistory
from debugger.model.basics.limits import MAX_ACTIONS_PER_CAUSE, MAX_PENDING_TIMERS
from debugger.model.basics.tags import matches, parent_of, same_tag, tag_path
from debugger.model.basics.wording import counted, number, seconds
from debugger.model.document.flow_rules import PhaseRule
from debugger.model.engine.events import Event
from debugger.model.engine.flow import events as flow
from debugger.model.engine.flow.cancellation import conflict
from debugger.model.recording.recording import Cursor, Moment, Recording

STAYS_ACTIVE = "It stays active."


def check_wording(
    rule: PhaseRule, active: str, incoming: str, verdict: flow.Ruling, name: str
) -> tuple[str, str]:
    """The rule's question about the active phase called `name` with its answer, and what follows."""
    kept = verdict == "kept"
    question = {
        "strict": f"Is {name} an ancestor? {'Yes' if kept else 'No'}.",
        "lyra-5.1": f"Is {name} itself or an ancestor? {'Yes' if kept else 'No'}.",
        "lyra-5.0": f"Is {name} its parent or beside it? {'No' if kept else 'Yes'}.",
    }[rule]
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


def explain_event(recording: Recording, event: Event) -> list[str]:
    short, rate = partial(short_tag, recording), recording.match.tick_rate
    match event:
        case flow.StartRequested():
            return _start(recording, event)
        case flow.PhaseChecked():
            return [f"{short(event.incoming)} is starting.", _check(recording, event)]
        case flow.PhaseBegan():
            return ["A phase is recorded as active last, after its start has cancelled the others."]
        case flow.PhaseEnded():
            return _ending(recording, event)
        case flow.EndRequested(active_runs=0):
            return [f"Nothing ended: no run of exactly {short(event.tag)} was active."]
        case flow.EndRequested():
            return [
                f"It finishes {counted(event.active_runs, 'run')} of exactly that tag. Tags under it stay."
            ]
        case flow.TimerSet():
            fate = "dies with this run of the phase" if event.observer is None else "outlives every phase"
            return [f"It fires in {seconds((event.due - event.tick) / rate)}, and {fate}."]
        case flow.TimerFired():
            return _timer(recording, event)
        case flow.ObserverHeard():
            return _observer(recording, event.observer, event.outcome == "skipped")
        case flow.LimitReached(limit="actions"):
            return [
                f"One input or timer caused {MAX_ACTIONS_PER_CAUSE} starts and actions; more were dropped."
            ]
        case flow.LimitReached():
            return [f"{MAX_PENDING_TIMERS:,} timers were already pending, so this one was not set."]
        case flow.ValueSet():
            return [f"It was {number(event.old, 6)}, and is {number(event.new, 6)} from here on."]
    raise TypeError(event)


def _check(recording: Recording, check: flow.PhaseChecked) -> str:
    rule, name = recording.match.phases.rule, short_tag(recording, check.tag)
    return " ".join(check_wording(rule, check.tag, check.incoming, check.verdict, name))


def _start(recording: Recording, start: flow.StartRequested) -> list[str]:
    checks = recording.derived(PhaseHistory).checks_of(start)
    sentences = [_check(recording, check) for check in checks] or [
        "No phase was active, so none was checked."
    ]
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


def _ending(recording: Recording, event: flow.PhaseEnded) -> list[str]:
    cause, start = recording.cause_of(event), recording.find(event.run)
    ticks = event.tick - (start.tick if start else event.tick)
    length = (
        f"It had run for {seconds(ticks / recording.match.tick_rate)}."
        if ticks
        else "It began on this same tick."
    )
    if isinstance(cause, flow.PhaseChecked):
        return [f"{short_tag(recording, cause.incoming)} started. {_check(recording, cause)}", length]
    if isinstance(cause, flow.TimerFired):
        return ["Its duration ran out and it has no next phase, so it finished.", length]
    return ["It was told to end; the rule did not cancel it.", length]


def _timer(recording: Recording, event: flow.TimerFired) -> list[str]:
    waited = seconds((event.tick - event.set_at) / recording.match.tick_rate)
    name = short_tag(recording, event.tag or "")
    if event.observer is None:
        return [f"{name} has run for its duration of {waited}."]
    sentences = [f"It was set {waited} earlier, at tick {event.set_at:,}."]
    if event.outlived:
        sentences.append(f"That run of {name} has since ended, but a world timer outlives phases.")
    return sentences + _observer(recording, event.observer, event.skipped)


def _observer(recording: Recording, place: int, skipped: bool) -> list[str]:
    observer, short = recording.match.observers[place], partial(short_tag, recording)
    sentences = [f"{describe_observer(observer, short)}."]
    if skipped:
        sentences.append(f"It did nothing: {short(observer.during or '')} was not active.")
    return sentences


def explain_tag(recording: Recording, moment: Moment, tag: str) -> tuple[str, list[str], Event | None]:
    name, state, rate = short_tag(recording, tag), moment.flow, recording.match.tick_rate
    runs = [phase for phase in state.active.values() if same_tag(phase.tag, tag)]
    under = [short_tag(recording, phase.tag) for phase in state.active.values() if matches(phase.tag, tag)]
    answer = f"IsPhaseActive is true, through {', '.join(under[:5])}." if under else "IsPhaseActive is false."
    if runs:
        sentences = [f"It has run for {seconds((state.tick - run.since) / rate)}." for run in runs[:5]]
        if (timer := state.timers.get(-1 if runs[-1].timer is None else runs[-1].timer)) is not None:
            sentences.append(f"Its timer fires in {seconds((timer.due - state.tick) / rate)}.")
        times = "" if len(runs) == 1 else f" {len(runs)} times over"
        return f"{name} is active{times}.", [*sentences, answer], recording.find(runs[-1].run)
    if (ended := recording.derived(PhaseHistory).last_end(tag, moment)) is not None:
        verb = "was cancelled" if ended.reason == "cancelled" else "finished"
        return f"{name} {verb} at tick {ended.tick:,}.", [*_ending(recording, ended), answer], ended
    if under or tag_path(tag) not in recording.schedule.spellings:
        return f"{name} is not running itself.", ["Starting a child does not start its parent.", answer], None
    first = next((s for s in recording.flow_events(flow.StartRequested) if same_tag(s.tag, tag)), None)
    future = "Nothing starts it in this match." if first is None else f"It starts at tick {first.tick:,}."
    return f"{name} has not started.", [future, answer], None
