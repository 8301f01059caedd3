"""Docks the sliders, and adds the switch between their two modes."""

from debugger.views.frame.actions import Action
from debugger.views.frame.docks import PanelSpec
from debugger.views.shell import Shell
from debugger.views.tuning.panel import TuningPanel


def install(shell: Shell) -> None:
    shell.docks.add(PanelSpec("tuning", "Tuning", lambda: TuningPanel(shell), "right_top"))
    tuning = shell.tuning
    shell.actions.add(
        Action(
            "tuning.from_cursor",
            "Tune from this tick on",
            lambda: tuning.set_from_cursor(not tuning.from_cursor),
            "Tune",
            checked=lambda: tuning.from_cursor,
        )
    )
