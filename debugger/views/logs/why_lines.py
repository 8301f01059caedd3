"""What a log adds to Why: the lines that are no input's own."""

from debugger.analysis.timeline.subjects import Focus
from debugger.model.basics.wording import seconds
from debugger.model.document.observed import Observed
from debugger.model.engine.flow.events import (
    Eliminated,
    PhaseEnded,
)
from debugger.views.shell import Shell

_MOST_CHARACTERS = 400


def why_lines(shell: Shell, focus: Focus) -> list[str]:
    """Any stall before the selected elimination, and what the log says of the selected event."""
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
    recording = shell.workspace.recording
    if observed is None or focus.event is None:
        return []
    # Imported on first use, which keeps the launch quick.
    from debugger.analysis.logs.event_lines import own_line, root_line

    line = own_line(observed, recording, focus.event)
    if isinstance(focus.event, PhaseEnded) and (note := _about_end(observed, line)):
        return [note]
    # Why shows the root input's line already.
    if line not in observed.lines or line == root_line(recording, focus.event):
        return []
    text = observed.lines[line]
    text = text if len(text) <= _MOST_CHARACTERS else f"{text[:_MOST_CHARACTERS]}…"
    return [f"The game logged it on line {line:,}:\n{text}"]


def _about_end(observed: Observed, line: int | None) -> str:
    """For an end that was no act of the game's rules, or that the game never logged."""
    if line is None:
        return ""
    if observed.teardown_line is not None and line >= observed.teardown_line:
        return "It ended with the world, which was being torn down."
    run = next((run for run in observed.phases if run.end_line == line), None)
    if run is not None and observed.cut_start in run.cancelled_by:
        return "The log stops in the middle of that start, so this end is assumed from the rule."
    return ""
