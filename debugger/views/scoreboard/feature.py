"""Docks the scoreboard."""

from debugger.views.frame.dock import PanelSpec
from debugger.views.scoreboard.panel import ScoreboardPanel
from debugger.views.shell import Shell


def install(shell: Shell) -> None:
    layouts = ("Design", "QA")
    shell.docks.add(
        PanelSpec("scoreboard", "Scoreboard", lambda: ScoreboardPanel(shell), "right_top", layouts)
    )
