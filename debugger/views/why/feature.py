"""Docks the explanation."""

from debugger.views.frame.dock import PanelSpec
from debugger.views.shell import Shell
from debugger.views.why.panel import WhyPanel


def install(shell: Shell) -> None:
    shell.docks.add(PanelSpec("why", "Why?", lambda: WhyPanel(shell), "right_bottom"))
