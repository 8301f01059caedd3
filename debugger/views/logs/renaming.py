"""Giving a player a name: a log knows only their object, such as LyraPlayerState_3."""

from functools import partial

from PySide6.QtWidgets import QMenu

from debugger.editing.names import renamed
from debugger.model.basics.errors import InputError
from debugger.views.kit.prompt import Prompt, Question
from debugger.views.lab.baselines import pin_baseline
from debugger.views.shell import Shell, Target


def offer_to_rename(shell: Shell, menu: QMenu, target: Target) -> None:
    """Add the entry to the context menu of a player's lane or event."""
    if (player := target.focus.player) is not None:
        shell.offer(menu, f"Rename {player}…", partial(ask_to_rename, shell, player))


def ask_to_rename(shell: Shell, player: str) -> None:
    """The names of those who joined are offered."""
    workspace = shell.workspace
    marks = workspace.document.observed.marks if workspace.document.observed else ()
    joined = dict.fromkeys(mark.text for mark in marks if mark.kind == "join")
    offers = [name for name in joined if name not in workspace.match.players]

    def rename(name: str) -> None:
        if not name:
            raise InputError("a player needs a name")
        if name != player and name in workspace.match.players:
            raise InputError(f"another player is called {name}")
        is_baseline = workspace.baseline is workspace.recording
        workspace.edit(f"Rename {player}", renamed(workspace.document, "player", player, name))
        if is_baseline:
            # Or each of their accolades would show as lost by one player and new to another.
            pin_baseline(shell)

    Prompt(shell.window, f"Rename {player}", [Question("Name", player, offers)], rename).open()
