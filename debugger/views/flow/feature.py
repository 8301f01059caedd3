"""Docks the Flow panel."""

from functools import partial

from debugger.views.frame.dock import PanelSpec
from debugger.views.kit.panel import Panel
from debugger.views.shell import Shell


def install(shell: Shell) -> None:
    shell.docks.add(
        PanelSpec("flow", "Flow", partial(_flow_panel, shell), "centre_top", ("Design",), needs_room=True)
    )


def _flow_panel(shell: Shell) -> Panel:
    # Imported when first seen, to keep the launch quick.
    from debugger.views.flow.panel import FlowPanel

    return FlowPanel(shell)
