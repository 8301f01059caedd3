"""The Log panel, following a running game's log, and what a log adds to Why.

The panel and the log's reader are imported on first use, which keeps the launch quick.
"""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, cast

from debugger.views.frame.actions import Action
from debugger.views.frame.docks import PanelSpec
from debugger.views.logs.state import LogState
from debugger.views.logs.why_lines import why_lines
from debugger.views.shell import Shell

if TYPE_CHECKING:
    from debugger.views.logs.panel import LogPanel


def install(shell: Shell) -> None:
    """Add the panel and its commands to a window."""
    state = LogState(shell)

    def has_log() -> bool:
        return shell.workspace.document.observed is not None

    shell.docks.add(PanelSpec("log", "Log", partial(_make_panel, shell), "centre_bottom", ("QA",)))
    shell.actions.add(
        Action(
            "file.follow",
            "Follow a running game's log…",
            partial(_ask_to_follow, shell),
            "File",
            ("Ctrl+L",),
            20,
        ),
        Action(
            "file.unfollow",
            "Stop following",
            state.stop_following,
            "File",
            group=20,
            enabled=state.is_following,
        ),
        Action(
            "log.first_difference",
            "Go to the log's first difference",
            lambda: _shown_panel(shell).go_to_first_difference(),
            "Debug",
            group=70,
            enabled=has_log,
        ),
        Action(
            "log.summary",
            "Import summary",
            lambda: _shown_panel(shell).show_summary(),
            "Debug",
            group=70,
            enabled=has_log,
        ),
    )
    shell.docks.layout_changed.connect(partial(_raise_log, shell))
    shell.closing.connect(state.stop_following)
    shell.why_extras.append(partial(why_lines, shell))


def _make_panel(shell: Shell) -> LogPanel:
    from debugger.views.logs.panel import LogPanel

    return LogPanel(shell)


def _shown_panel(shell: Shell) -> LogPanel:
    return cast("LogPanel", shell.docks.show_panel("log"))


def _ask_to_follow(shell: Shell) -> None:
    from debugger.views.logs.following import ask_to_follow

    ask_to_follow(shell)


def _raise_log(shell: Shell) -> None:
    """A log holds no loot, so QA would otherwise meet an empty pool."""
    docks = shell.docks
    observed = shell.workspace.document.observed
    if docks.layout == "QA" and observed and observed.phases and not docks.docks["log"].isHidden():
        docks.show_panel("log")
