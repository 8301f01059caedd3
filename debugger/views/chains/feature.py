"""Docks the chain timeline."""

from debugger.views.chains.panel import ChainsPanel
from debugger.views.frame.dock import PanelSpec
from debugger.views.shell import Shell


def install(shell: Shell) -> None:
    shell.docks.add(PanelSpec("chains", "Chain timers", lambda: ChainsPanel(shell), "centre_top"))
