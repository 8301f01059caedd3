"""Docks the phase tree."""

from debugger.views.frame.dock import PanelSpec
from debugger.views.phases.panel import PhasesPanel
from debugger.views.phases.sequencing import SequencingNotice
from debugger.views.shell import Shell


def install(shell: Shell) -> None:
    shell.docks.add(PanelSpec("phases", "Phases", lambda: PhasesPanel(shell), "left_top"))
    SequencingNotice(shell)
