"""Problems that come from the order in which the engine runs starts, ends and callbacks."""

from itertools import takewhile

from debugger.analysis.checks.problems.problem import Case, Findings, Problem
from debugger.analysis.describe import short_tag
from debugger.model.basics.tags import leaf_of, tag_path
from debugger.model.engine.events import Event
from debugger.model.engine.flow.events import (
    CallbackRan,
    ObserverHeard,
    PhaseChecked,
    PhaseEnded,
    PhaseEndedAgain,
    StartRequested,
)
from debugger.model.recording.recording import Cursor, Recording

Reaction = ObserverHeard | CallbackRan


def reaction_behind(recording: Recording, event: Event, start: int) -> tuple[Reaction, str] | None:
    """If `event` followed from a phase that `start` cancelled: who reacted to that end, and the phase."""
    reaction: Reaction | None = None
    for cause in takewhile(lambda cause: cause.tick == event.tick, recording.causes(event)):
        if isinstance(cause, PhaseChecked) and cause.cause == start:
            return None if reaction is None else (reaction, cause.tag)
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
    recording = case.recording
    starts = {start.key: start for start in recording.flow_events(StartRequested)}
    for end in recording.flow_events(PhaseEnded):
        behind = None
        if end.by is not None and starts[end.run].tick == end.tick:
            behind = reaction_behind(recording, starts[end.by], end.run)
        if end.by is None or behind is None:
            yield None
        else:
            reaction, ended = behind
            cursor = Cursor(end.tick, end.key)
            yield _undone(recording, cursor, end.tag, ended, starts[end.by].tag, reaction)


def _undone(
    recording: Recording, cursor: Cursor, undone: str, ended: str, undoer: str, reaction: Reaction | None
) -> Problem:
    name, old, new = (short_tag(recording, tag) for tag in (undone, ended, undoer))
    return Problem(
        "start-undone",
        "error",
        (tag_path(undone), tag_path(undoer)),
        cursor,
        f"{leaf_of(undoer)} undoes the start of {leaf_of(undone)}",
        f"Starting {undone} cancelled {old}, whose end asked for {undoer}. That start waited until "
        f"{name} was active, and then cancelled it at once.",
        only_on_finish(reaction, old, name),
        f"{name} stays active, and {new} does not start.",
    )


def double_ends(case: Case) -> Findings:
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
