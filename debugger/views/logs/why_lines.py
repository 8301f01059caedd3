"""What a log adds to Why: the lines that are no input's own."""

from debugger.analysis.timeline.subjects import Focus
from debugger.model.basics.tags import same_tag
from debugger.model.basics.wording import seconds
from debugger.model.document.observed import Observed
from debugger.model.engine.events import Event
from debugger.model.engine.flow.events import (
    AccoladeAwarded,
    Eliminated,
    PhaseBegan,
    PhaseEnded,
    StartRequested,
)
from debugger.model.recording.recording import Recording
from debugger.views.shell import Shell

_MOST_CHARACTERS = 400


def why_lines(shell: Shell, focus: Focus) -> list[str]:
    """Any stall before the selected elimination, and the selected event's logged line."""
    return _stall_lines(shell, focus) + _logged_line(shell, focus)


def _stall_lines(shell: Shell, focus: Focus) -> list[str]:
    observed = shell.workspace.document.observed
    if observed is None or focus.event is None or not observed.stalls:
        return []
    events = (focus.event, *shell.workspace.recording.causes(focus.event))
    line = next((event.kill.line for event in events if isinstance(event, Eliminated)), None)
    stalled = next((kill.stalled for kill in observed.kills if kill.line == line), 0)
    if not stalled:
        return []
    return [f"The game stalled in that gap, so by its own clock it was up to {seconds(stalled)} shorter."]


def _logged_line(shell: Shell, focus: Focus) -> list[str]:
    observed = shell.workspace.document.observed
    if focus.event is None:
        return []
    line = None if observed is None else _own_line(observed, shell.workspace.recording, focus.event)
    if observed is None or line not in observed.lines:
        return []
    text = observed.lines[line]
    text = text if len(text) <= _MOST_CHARACTERS else f"{text[:_MOST_CHARACTERS]}…"
    return [f"The game logged it on line {line:,}:\n{text}"]


def _own_line(observed: Observed, recording: Recording, event: Event) -> int | None:
    """The line of an accolade, a cancellation or a nested start; Why shows the root input's already."""
    # Imported on first use, which keeps the launch quick.
    from debugger.analysis.logs.comparison import start_lines

    if isinstance(event, AccoladeAwarded):
        kill = next((cause for cause in recording.causes(event) if isinstance(cause, Eliminated)), None)
        logged = (a for a in observed.accolades if a.is_chain and kill and a.kill == kill.kill.line)
        return next((a.line for a in logged if same_tag(a.tag, event.message.verb)), None)
    if isinstance(event, StartRequested | PhaseBegan | PhaseEnded):
        line = recording.derived(start_lines).get(
            event.key if isinstance(event, StartRequested) else event.run
        )
        phase = next((phase for phase in observed.phases if phase.line == line), None)
        if phase is not None and isinstance(event, PhaseEnded):
            return phase.end_line if event.by is not None and phase.cancelled_by else None
        return phase.line if phase is not None and phase.inside is not None else None
    return None
