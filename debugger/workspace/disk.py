"""The open document's file: saving to it, and noticing when something else changes it."""

from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from debugger.editing.marks import with_cursor
from debugger.formats.matchfile.codec import format_document
from debugger.formats.saving import write_atomically
from debugger.formats.text import digest_of
from debugger.workspace.workspace import Workspace

# Polled, since a watcher loses a file that is replaced by a rename, as editors and Perforce do.
_POLL_MILLISECONDS = 1500


class DiskFile(QObject):
    saved = Signal()
    # The file has come to differ from, or is again, what was opened or saved.
    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        # Of the file as it was opened or saved, and as it is now. None means that there is no file.
        self.digest: str | None = None
        self.digest_now: str | None = None
        self._workspace = workspace
        self._stamp: tuple[int, int] | None = None
        self._timer = QTimer(self, interval=_POLL_MILLISECONDS)
        self._timer.timeout.connect(self._glance)
        workspace.opened.connect(self._on_opened)

    @property
    def differs(self) -> bool:
        return self.digest_now != self.digest

    def save(self, path: Path) -> None:
        """Write the document with its cursor. On an InputError the file and the edits are as they were."""
        workspace = self._workspace
        content = format_document(with_cursor(workspace.document, workspace.cursor.tick)).encode()
        write_atomically(path, content)
        workspace.path = path
        workspace.undo.setClean()
        self.digest_now = digest_of(content)
        self.accept()
        self.saved.emit()

    def accept(self) -> None:
        """Take the file as it is now for the one that the document came from."""
        self._read_file()
        self.digest = self.digest_now
        self.changed.emit()

    def look(self) -> None:
        """Compare the file's bytes now."""
        before = self.digest_now
        self._read_file()
        if self.digest_now != before:
            self.changed.emit()

    def _on_opened(self) -> None:
        self.digest = None if self._workspace.path is None else self._workspace.opened_digest
        self.digest_now = self.digest
        # The file may have changed since it was read, while its match was being run.
        self._read_file()
        self.changed.emit()

    def _glance(self) -> None:
        if _stamp_of(self._workspace.path) != self._stamp:
            self.look()

    def _read_file(self) -> None:
        path = self._workspace.path
        self._stamp = _stamp_of(path)
        try:
            self.digest_now = None if path is None else digest_of(path.read_bytes())
        except PermissionError:
            # Windows refuses while another program is writing it. The next poll tries again.
            self._stamp = None
        except OSError:
            self.digest_now = None
        if path is None:
            self._timer.stop()
        else:
            self._timer.start()


def _stamp_of(path: Path | None) -> tuple[int, int] | None:
    try:
        status = None if path is None else path.stat()
    except OSError:
        return None
    return None if status is None else (status.st_mtime_ns, status.st_size)
