from debugger.views.frame.docks import PanelSpec
from debugger.views.kit.panel import Panel
from debugger.views.shell import Shell


def install(shell: Shell) -> None:
    shell.docks.add(PanelSpec("events", "Events", Panel, "left_bottom"))
