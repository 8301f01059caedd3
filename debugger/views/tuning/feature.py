"""Docks the sliders."""

from debugger.views.frame.docks import PanelSpec
from debugger.views.shell import Shell
from debugger.views.tuning.panel import TuningPanel


def install(shell: Shell) -> None:
    shell.docks.add(PanelSpec("tuning", "Tuning", lambda: TuningPanel(shell), "right_top"))
