"""Which log the window is following, if any."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from debugger.formats.text import name_of
from debugger.model.document.observed import Observed
from debugger.views.files.state import state_of as files_of
from debugger.views.shell import Shell

if TYPE_CHECKING:
    from debugger.workspace.following import Following


class LogState(QObject):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.following: Following | None = None
        self._shell = shell

    def path_of(self, observed: Observed) -> Path | None:
        """The log that the open match may have come from: the one last opened or followed, by its name."""
        opened = files_of(self._shell).source
        paths = [each.path for each in (self.following, opened) if each is not None]
        if not self.is_following():
            paths.reverse()
        return next((path for path in paths if observed.is_log and name_of(path) == observed.source), None)

    def is_following(self) -> bool:
        """Whether a log is still being read as it grows."""
        return self.following is not None and self.following.is_active

    def stop_following(self) -> None:
        """Stop reading the log. Its match stays open."""
        if self.following is not None:
            self.following.stop()


def state_of(shell: Shell) -> LogState:
    """The state that the feature installed in this window."""
    state = shell.findChild(LogState)
    assert state is not None
    return state
