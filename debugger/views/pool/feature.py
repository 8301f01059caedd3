"""Docks the pool inspector and the economy."""

from debugger.views.frame.actions import Action
from debugger.views.frame.dock import PanelSpec
from debugger.views.kit.panel import Panel
from debugger.views.pool.panel import PoolPanel
from debugger.views.shell import Shell


def install(shell: Shell) -> None:
    def has_no_loot() -> bool:
        return not shell.workspace.recording.loot.final.requested

    shell.docks.add(
        PanelSpec("pool", "Loot pool", lambda: PoolPanel(shell), "centre_bottom", is_empty=has_no_loot)
    )
    shell.docks.add(
        PanelSpec(
            "economy", "Economy", lambda: _economy(shell), "centre_bottom", ("Tuning",), is_empty=has_no_loot
        )
    )
    shell.actions.add(
        Action("pool.map", "Map of agents and loot", lambda: _show_map(shell), "Debug", group=90)
    )


def _economy(shell: Shell) -> Panel:
    from debugger.views.pool.economy import EconomyPanel

    return EconomyPanel(shell)


def _show_map(shell: Shell) -> None:
    panel = shell.docks.show_panel("pool")
    assert isinstance(panel, PoolPanel)
    panel.show_map(True)
