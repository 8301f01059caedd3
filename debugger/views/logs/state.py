"""Which log the window is following, if any."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from debugger.views.shell import Shell
from debugger.workspace.checking import Checking

if TYPE_CHECKING:
    from debugger.workspace.following import Following


class LogState(QObject):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.following: Following | None = None

    def is_following(self) -> bool:
        """Whether a log is still being read as it grows."""
        return self.following is not None and self.following.is_active

    def stop_following(self) -> None:
        """Stop reading the log. Its match stays open."""
        if self.following is not None:
            self.following.stop()


def checking_of(shell: Shell) -> Checking:
    """What finds the problems of this window's match."""
    checking = shell.findChild(Checking)
    assert checking is not None
    return checking


def state_of(shell: Shell) -> LogState:
    """The state that the feature installed in this window."""
    state = shell.findChild(LogState)
    assert state is not None
    return state
