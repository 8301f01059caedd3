"""What the window remembers about the files that it has read."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from debugger.analysis.timeline.subjects import Focus
from debugger.formats.importers import Sniffed
from debugger.model.basics.tags import tag_path
from debugger.views.shell import Shell
from debugger.workspace.match_list import MatchList

if TYPE_CHECKING:
    from debugger.formats.tags.declared import TagSet

MAX_RECENT_FILES = 10
IMPORT_TOPIC = "import"
PROJECT_TOPIC = "project"


class FilesState(QObject):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        # The file that the open match came from.
        self.source: Sniffed | None = None
        self.match_list = MatchList(shell.workspace.jobs)
        # The tags read last, whose comments and sources a match has no place for.
        self.tags: TagSet | None = None
        self._shell = shell
        shell.workspace.opened.connect(self._forget)

    def declaration_lines(self, focus: Focus) -> list[str]:
        """For Why: where the selected tag was declared."""
        if focus.event is not None or self.tags is None or not focus.tag:
            return []
        declared = self.tags.tags.get(tag_path(focus.tag))
        return [] if declared is None else [f"Declared in {declared.source}. {declared.comment}".strip()]

    def recent_paths(self) -> list[Path]:
        saved = self._shell.settings.value("recent_files")
        # An ini file gives a list of one back as plain text.
        return [Path(str(name)) for name in (saved if isinstance(saved, list) else [saved]) if name]

    def set_recent_paths(self, paths: list[Path]) -> None:
        self._shell.settings.setValue("recent_files", list(dict.fromkeys(map(str, paths)))[:MAX_RECENT_FILES])

    def remember_recent(self, path: Path) -> None:
        self.set_recent_paths([path.absolute(), *self.recent_paths()])

    def _forget(self) -> None:
        self.match_list.note_shown(None)
        self._shell.notices.dismiss(IMPORT_TOPIC)
        self._shell.notices.dismiss(PROJECT_TOPIC)
        self._shell.say("")


def state_of(shell: Shell) -> FilesState:
    state = shell.findChild(FilesState)
    assert state is not None
    return state
