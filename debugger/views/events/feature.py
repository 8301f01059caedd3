"""Docks the event log."""

from debugger.views.events.panel import EventsPanel
from debugger.views.frame.dock import PanelSpec
from debugger.views.shell import Shell


def install(shell: Shell) -> None:
    shell.docks.add(PanelSpec("events", "Events", lambda: EventsPanel(shell), "left_bottom"))
