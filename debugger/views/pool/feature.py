"""Docks the pool inspector."""

from debugger.views.frame.docks import PanelSpec
from debugger.views.pool.panel import PoolPanel
from debugger.views.shell import Shell


def install(shell: Shell) -> None:
    shell.docks.add(PanelSpec("pool", "Loot pool", lambda: PoolPanel(shell), "centre_bottom"))
