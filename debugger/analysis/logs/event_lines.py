"""Which line of a log an event of the recording stands for."""

from debugger.analysis.logs.comparison import start_lines
from debugger.model.basics.tags import same_tag
from debugger.model.document.observed import LoggedPhase, Observed
from debugger.model.engine.events import Event
from debugger.model.engine.flow.events import (
    AccoladeAwarded,
    Eliminated,
    PhaseBegan,
    PhaseEnded,
    PhaseEndedAgain,
    StartRequested,
)
from debugger.model.recording.recording import Recording


def line_of(observed: Observed, recording: Recording, event: Event) -> int | None:
    """The event's own line, or else that of the nearest of its causes that has one."""
    lines = (own_line(observed, recording, each) for each in (event, *recording.causes(event)))
    own = next((line for line in lines if line is not None), None)
    return root_line(recording, event) if own is None else own


def root_line(recording: Recording, event: Event) -> int | None:
    """The line of the input that the event goes back to."""
    root = recording.input_of([event, *recording.causes(event)][-1])
    return None if root is None else root.line


def own_line(observed: Observed, recording: Recording, event: Event) -> int | None:
    """The line on which the game logged this very start, end, elimination or accolade."""
    match event:
        case Eliminated():
            return event.kill.line
        case AccoladeAwarded():
            return _accolade_line(observed, recording, event)
        case StartRequested() | PhaseBegan():
            run = logged_run(observed, recording, event.run if isinstance(event, PhaseBegan) else event.key)
            return None if run is None else run.line
        case PhaseEnded() | PhaseEndedAgain():
            run = logged_run(observed, recording, event.run)
            return None if run is None else _end_line(run, recording, event)
        case _:
            return None


def logged_run(observed: Observed, recording: Recording, start: int) -> LoggedPhase | None:
    """The run that the log has for the start with this key."""
    line = recording.derived(start_lines).get(start)
    return next((run for run in observed.phases if run.line == line), None)


def _end_line(run: LoggedPhase, recording: Recording, event: PhaseEnded | PhaseEndedAgain) -> int | None:
    if isinstance(event, PhaseEndedAgain):
        return run.second_end_line
    if event.by is None:
        return run.end_line if root_line(recording, event) == run.end_line else None
    # After an edit, the rules may cancel what the game did not.
    is_logged = recording.derived(start_lines).get(event.by) in run.cancelled_by[-1:]
    return run.end_line if is_logged else None


def _accolade_line(observed: Observed, recording: Recording, event: AccoladeAwarded) -> int | None:
    kill = root_line(recording, event)
    earned = (each for each in observed.accolades if kill is not None and each.kill == kill)
    return next((each.line for each in earned if same_tag(each.tag, event.message.verb)), None)
