"""Docks the sliders, and adds the switch between their two modes."""

from PySide6.QtCore import QObject

from debugger.analysis.timeline.timed_values import timed_values
from debugger.views.frame.actions import Action
from debugger.views.frame.dock import PanelSpec
from debugger.views.shell import Shell
from debugger.views.tuning.panel import TuningPanel
from debugger.workspace.timespan import Mark
from debugger.workspace.workspace import Workspace


class _TimedMarks(QObject):
    """Keeps a mark on the rulers wherever the match sets a value."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._marked: object = None
        workspace.document_changed.connect(self._mark)

    def _mark(self) -> None:
        match = self._workspace.match
        if (read := (match.inputs, match.tick_rate)) != self._marked:
            self._marked = read
            marks = [Mark(timed.tick, timed.text, "tuned") for timed in timed_values(match)]
            self._workspace.span.set_marks("tuned", marks)


def install(shell: Shell) -> None:
    shell.docks.add(
        PanelSpec("tuning", "Tuning", lambda: TuningPanel(shell), "right_top", ("Design", "Tuning"))
    )
    _TimedMarks(shell.workspace)
    tuning = shell.tuning
    shell.actions.add(
        Action(
            "tuning.from_cursor",
            "Tune from this tick on",
            lambda: tuning.set_from_cursor(not tuning.from_cursor),
            "Tune",
            checked=lambda: tuning.from_cursor,
        )
    )
