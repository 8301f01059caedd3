"""The Unreal panel, which takes tuned values back to the engine."""

from functools import partial

from debugger.views.frame.actions import Action
from debugger.views.frame.dock import PanelSpec
from debugger.views.kit.panel import Panel
from debugger.views.shell import Shell


def install(shell: Shell) -> None:
    """Add the panel and its command to a window."""
    shell.docks.add(PanelSpec("unreal", "Unreal", partial(_make_panel, shell), "centre_bottom", ("Tuning",)))
    show = partial(shell.docks.focus_panel, "unreal")
    shell.actions.add(Action("unreal.show", "Take values back to Unreal", show, "Tune", group=90))


def _make_panel(shell: Shell) -> Panel:
    # Imported on first use, which keeps the launch quick.
    from debugger.views.unreal.panel import UnrealPanel

    return UnrealPanel(shell)
