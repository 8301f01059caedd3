"""The Log panel, following a running game's log, and what a log adds to Why.

The panel and the log's reader are imported on first use, which keeps the launch quick.
"""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, cast

from PySide6.QtWidgets import QMenu

from debugger.model.document.what_if import is_what_if
from debugger.views.frame.actions import Action
from debugger.views.frame.dock import PanelSpec
from debugger.views.logs.arrival import Arrival
from debugger.views.logs.marks import mark_timeline
from debugger.views.logs.state import LogState
from debugger.views.logs.why_lines import why_lines
from debugger.views.shell import Shell, Target

if TYPE_CHECKING:
    from debugger.views.logs.panel import LogPanel


def install(shell: Shell) -> None:
    """Add the panel and its commands to a window."""
    state = LogState(shell)
    Arrival(shell)
    shell.workspace.document_changed.connect(partial(mark_timeline, shell.workspace))
    shell.menu_providers.append(partial(_offer_to_rename, shell))

    def has_log() -> bool:
        return shell.workspace.document.observed is not None

    shell.docks.add(
        PanelSpec(
            "log",
            "Log",
            partial(_make_panel, shell),
            "centre_bottom",
            ("QA",),
            is_empty=lambda: not has_log(),
        )
    )
    shell.actions.add(
        Action(
            "file.follow",
            "Follow a running game's log…",
            partial(_ask_to_follow, shell),
            "File",
            ("Ctrl+L",),
            15,
        ),
        Action(
            "file.unfollow",
            "Stop following",
            state.stop_following,
            "File",
            group=15,
            enabled=state.is_following,
        ),
        Action(
            "log.first_difference",
            "Go to the log's first difference",
            lambda: _shown_panel(shell).go_to_first_difference(),
            "Debug",
            group=80,
            enabled=has_log,
        ),
        Action(
            "log.restore",
            "Undo back to the log",
            partial(_undo_to_log, shell),
            "Debug",
            group=80,
            enabled=has_log,
        ),
        Action(
            "log.summary",
            "Import summary",
            lambda: _shown_panel(shell).show_summary(),
            "Debug",
            group=80,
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


def _offer_to_rename(shell: Shell, menu: QMenu, target: Target) -> None:
    from debugger.views.logs.renaming import offer_to_rename

    offer_to_rename(shell, menu, target)


def _undo_to_log(shell: Shell) -> None:
    """Redo brings the what-if back."""
    workspace = shell.workspace
    steps = workspace.undo.index()
    while is_what_if(workspace.document) and workspace.undo.canUndo():
        workspace.undo.undo()
    if is_what_if(workspace.document):
        workspace.undo.setIndex(steps)
        shell.say("This match was saved as a what-if. Open its log again to see what the game did.")


def _raise_log(shell: Shell) -> None:
    """A log holds no loot, so Design and QA would otherwise meet an empty pool."""
    observed = shell.workspace.document.observed
    if shell.docks.layout != "Tuning" and observed and (observed.is_log or observed.phases):
        shell.docks.show_panel("log")
