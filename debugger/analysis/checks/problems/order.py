"""Problems that come from the order in which the engine runs starts, ends and callbacks."""

from itertools import takewhile

from msgspec.structs import replace

from debugger.analysis.checks.problems.problem import Case, Findings, Problem
from debugger.analysis.describe import short_tag
from debugger.model.basics.tags import leaf_of, same_tag, tag_path
from debugger.model.basics.ticks import nearest_tick
from debugger.model.document.inputs import StartPhase
from debugger.model.document.match import Match
from debugger.model.document.observed import LoggedPhase, Observed
from debugger.model.engine.events import Event
from debugger.model.engine.flow.events import (
    CallbackRan,
    ObserverHeard,
    PhaseChecked,
    PhaseEnded,
    PhaseEndedAgain,
    StartRequested,
)
from debugger.model.engine.flow.observers import hears
from debugger.model.recording.recording import Cursor, Recording

Reaction = ObserverHeard | CallbackRan


def reaction_behind(recording: Recording, event: Event, start: int) -> tuple[Reaction | None, str] | None:
    """If `event` followed from a phase that `start` cancelled: who reacted to that end, and the phase.

    No one is named for a nested action, which is all that a log shows.
    """
    reaction: Reaction | None = None
    for cause in takewhile(lambda cause: cause.tick == event.tick, recording.causes(event)):
        if isinstance(cause, PhaseChecked) and cause.cause == start:
            return reaction, cause.tag
        if isinstance(cause, Reaction):
            reaction = cause
    return None


def only_on_finish(reaction: Reaction | None, ended: str, starting: str) -> str:
    """The fix for a reaction to the end of the phase `ended` that should not follow its cancellation."""
    if isinstance(reaction, ObserverHeard):
        advice = f"Make observer {reaction.observer + 1} act only when {ended} finishes"
    elif isinstance(reaction, CallbackRan):
        advice = f"Move {ended}'s PhaseEnded actions to an observer that acts only when {ended} finishes"
    else:
        advice = f"Make the code that follows {ended}'s end act only when {ended} finishes"
    return (
        f"{advice}, not when {starting} cancels it (reason: finished). "
        "This needs game code, as the engine's observers and callbacks are not told the reason."
    )


def undone_starts(case: Case) -> Findings:
    """Starts that are cancelled at once, by a start that their own cancellations asked for."""
    if case.history.phases_logged and case.document.observed is not None:
        yield from _logged_undone_starts(case, case.document.observed)
        return
    recording = case.recording
    starts = {start.key: start for start in recording.flow_events(StartRequested)}
    for end in recording.flow_events(PhaseEnded):
        behind = None
        if end.by is not None and starts[end.run].tick == end.tick:
            behind = reaction_behind(recording, starts[end.by], end.run)
        if end.by is None or behind is None or behind[0] is None:
            yield None
        else:
            reaction, ended = behind
            cursor = Cursor(end.tick, end.key)
            yield _undone(recording, cursor, end.tag, ended, starts[end.by].tag, reaction)


def _logged_undone_starts(case: Case, observed: Observed) -> Findings:
    """A log does not say who asked for a start, so any phase that cancels and is cancelled at once counts."""
    runs = {run.line: run for run in _replayed(case, observed)}
    victims = {line: run for run in runs.values() for line in run.cancelled_by}
    events = {change.run: change.event for change in case.history.phases if change.what == "requested"}
    for run in runs.values():
        undoer = runs.get(run.cancelled_by[-1]) if run.cancelled_by and run.end_line else None
        is_undone = undoer is not None and run.line in victims and undoer.begins_with(run)
        if undoer is None or not is_undone or _is_meant(case.document.match, run.tag, undoer.tag):
            yield None
        else:
            cursor = Cursor(nearest_tick(undoer.at, case.recording.match.tick_rate), events[undoer.line])
            yield _undone(case.recording, cursor, run.tag, victims[run.line].tag, undoer.tag, None)


def _replayed(case: Case, observed: Observed) -> list[LoggedPhase]:
    """The logged runs whose starts the match still has."""
    lines = {change.run for change in case.history.phases}
    return [run for run in observed.phases if run.line in lines]


def _is_meant(rules: Match, passing: str, following: str) -> bool:
    """Whether the rules themselves go straight on from the phase `passing` to `following`."""
    for phase in rules.phases.tags:
        if same_tag(phase.tag, passing) and phase.duration == 0 and same_tag(phase.next or "", following):
            return True
    return any(
        isinstance(action, StartPhase) and same_tag(action.tag, following)
        for observer in rules.observers
        if observer.after == 0 and (observer.when == "condition" or hears(observer, "phase_start", passing))
        for action in observer.do
    )


def _undone(
    recording: Recording, cursor: Cursor, undone: str, ended: str, undoer: str, reaction: Reaction | None
) -> Problem:
    name, old, new = (short_tag(recording, tag) for tag in (undone, ended, undoer))
    if reaction is None:
        cause = (
            f"In the log, {undone} cancelled {old}, and {undoer} cancelled {name} in the same frame. "
            f"Most likely {old}'s end asked for {new}, whose start waited until {name} was active."
        )
    else:
        cause = (
            f"Starting {undone} cancelled {old}, whose end asked for {undoer}. That start waited until "
            f"{name} was active, and then cancelled it at once."
        )
    return Problem(
        "start-undone",
        "error",
        (tag_path(undone), tag_path(undoer)),
        cursor,
        f"{leaf_of(undoer)} undoes the start of {leaf_of(undone)}",
        cause,
        only_on_finish(reaction, old, name),
        f"{name} stays active, and {new} does not start.",
    )


def double_ends(case: Case) -> Findings:
    """Runs that end twice, as one does when its own callback ends it again."""
    if case.history.phases_logged and case.document.observed is not None:
        runs = {run.line: run for run in _replayed(case, case.document.observed)}
        for run in runs.values():
            if run.second_end_at is not None and (run.second_end_by is None or run.second_end_by in runs):
                tick = nearest_tick(run.second_end_at, case.recording.match.tick_rate)
                problem = _ended_twice(case.recording, Cursor(tick), run.tag)
                cause = f"In the log, {run.tag} ends twice in one frame. Most likely: {problem.cause}"
                yield replace(problem, cause=cause, lines=(run.second_end_line or run.line,))
        return
    for end in case.recording.flow_events(PhaseEndedAgain):
        yield _ended_twice(case.recording, Cursor(end.tick, end.key), end.tag)


def _ended_twice(recording: Recording, cursor: Cursor, tag: str) -> Problem:
    name = short_tag(recording, tag)
    return Problem(
        "ended-twice",
        "error",
        (tag_path(tag),),
        cursor,
        f"{leaf_of(tag)} ends twice",
        f"{tag} still counts as active while its PhaseEnded callback runs, so what the callback does ends it "
        "again. The callback and the end observers run twice, and a phase that they start starts twice.",
        f"Move {name}'s PhaseEnded actions to an observer of its end (WhenPhaseEnds), which runs after "
        f"{name} is removed.",
        f"{name} ends once.",
    )


def early_callbacks(case: Case) -> Findings:
    """PhaseEnded callbacks that run while their phase's start is still waiting."""
    for call in case.recording.flow_events(CallbackRan):
        name = short_tag(case.recording, call.tag)
        if call.moment != "start_waits":
            yield None
            continue
        yield Problem(
            "callback-too-early",
            "warning",
            (tag_path(call.tag),),
            Cursor(call.tick, call.key),
            f"{leaf_of(call.tag)}'s PhaseEnded runs before it begins",
            f"{call.tag} was asked for during another start, so it had to wait. The engine found it "
            "not active and ran its callback at once, which will not run when the phase really ends.",
            f"Move {name}'s PhaseEnded actions to an observer of its end (WhenPhaseEnds).",
            f"The callback runs when {name} ends.",
        )
