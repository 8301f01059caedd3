"""Puts what the game reported, and its stalls, on the timeline."""

from operator import attrgetter

from debugger.model.basics.passes import Gathering
from debugger.model.basics.ticks import nearest_tick
from debugger.model.basics.wording import counted, seconds
from debugger.model.document.observed import CONSOLE, LoggedMark, MarkKind, Observed, Stall
from debugger.workspace.timespan import Mark, MarkStyle
from debugger.workspace.workspace import Workspace

# The gravest come last, and so are drawn on top.
_STYLES: dict[MarkKind, tuple[MarkStyle, str]] = {
    "print": ("print", "Print"),
    "join": ("join", "Joined"),
    "warning": ("logged_warning", "Warning"),
    "error": ("logged_error", "Error"),
    "ensure": ("logged_error", "Ensure failed"),
    "crash": ("logged_error", "Crash"),
}
_LONGEST_LABEL = 200
_MARKING = Gathering[LoggedMark, tuple[MarkKind, Mark]]()


def mark_timeline(workspace: Workspace) -> None:
    """Replace the timeline's marks of the log with those of the open document."""
    observed = workspace.document.observed or Observed()
    rate = workspace.match.tick_rate
    workspace.span.set_marks("stalls", [_of_stall(stall, rate) for stall in observed.stalls])
    drawn = _MARKING.of(observed.marks, lambda mark: ((mark.kind, _of_mark(mark, rate)),), rate)
    for kind in _STYLES:
        marks = [mark for its_kind, mark in drawn if its_kind == kind]
        workspace.span.set_marks(f"logged {kind}", sorted(marks, key=attrgetter("tick")))


def _of_mark(mark: LoggedMark, rate: int) -> Mark:
    style, word = _STYLES[mark.kind]
    if mark.category == CONSOLE:
        word = "Console command"
    return Mark(
        nearest_tick(mark.at, rate), f"{word}, line {mark.line:,}: {mark.text[:_LONGEST_LABEL]}", style
    )


def _of_stall(stall: Stall, rate: int) -> Mark:
    text = (
        f"Stall: {counted(stall.frames, 'frame')} in {seconds(stall.end_at - stall.at)}. "
        f"The game's clock may have lost up to {seconds(stall.lost)}."
    )
    return Mark(nearest_tick(stall.at, rate), text, "stall")
