"""Keeps a copy of unsaved work, and finds the copies that a window left behind when it died."""

import os
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from debugger.editing.marks import with_cursor
from debugger.formats.matchfile.codec import check_document
from debugger.formats.saving import write_atomically
from debugger.model.basics.errors import InputError
from debugger.model.document.document import Document
from debugger.model.document.migration import FORMAT, migrate
from debugger.workspace.disk import DiskFile
from debugger.workspace.workspace import Workspace

_DELAY_MILLISECONDS = 1000
_SUFFIX = ".recovery"


class Unsaved(msgspec.Struct, frozen=True):
    """Written by msgspec itself, which is many times quicker than laying out a match file."""

    document: Document
    # As text for a reader. A name that is not UTF-8 has lost some characters here.
    path: str | None
    # Of the file as the edits found it, so that a later change to it is still noticed.
    digest: str | None
    # The first release left it out.
    format: int = 1
    path_bytes: bytes | None = None

    @property
    def file(self) -> Path | None:
        """The file that was being edited, if there was one."""
        name = self.path if self.path_bytes is None else os.fsdecode(self.path_bytes)
        return None if name is None else Path(name)


class _AnyFormat(msgspec.Struct):
    document: dict[str, dict[str, Any] | None]
    format: int = 1


def _decode(data: bytes) -> Unsaved:
    """A copy that an earlier release left behind is migrated, as its files are."""
    tree = msgspec.json.decode(data)
    old = msgspec.convert(tree, _AnyFormat)
    match = old.document.get("match") or {}
    migrate(match, old.format)
    return msgspec.convert({**tree, "document": {**old.document, "match": match}}, Unsaved, str_keys=True)


class Copy:
    """One window's recovery file. It is that window's for as long as its process holds the lock."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = QLockFile(str(path.with_suffix(".lock")))
        # Only a dead process's lock may be taken over, however old a live one's is.
        self._lock.setStaleLockTime(0)

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def discard(self) -> None:
        with suppress(OSError):
            self.path.unlink()
        self.release()

    def read(self) -> Unsaved:
        try:
            unsaved = _decode(self.path.read_bytes())
            check_document(unsaved.document)
        except (OSError, ValueError, RecursionError, msgspec.MsgspecError, InputError) as error:
            raise InputError(f"the unsaved work could not be read: {error}", file=str(self.path)) from None
        return unsaved


class Recovery(QObject):
    failed = Signal(object)

    def __init__(self, workspace: Workspace, disk: DiskFile, folder: Path) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._disk = disk
        self._folder = folder
        self._own = Copy(folder / f"{uuid.uuid4().hex}{_SUFFIX}")
        self._claimed: list[Copy] = []
        self._is_failing = False
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MILLISECONDS)
        self._timer.timeout.connect(self.keep)
        workspace.document_changed.connect(self._on_change)
        workspace.undo.cleanChanged.connect(self._on_change)

    def keep(self) -> bool:
        """Bring the copy up to date now, and say whether that worked."""
        workspace = self._workspace
        self._timer.stop()
        if workspace.undo.isClean():
            self._own.discard()
            return True
        document = with_cursor(workspace.document, workspace.cursor.tick)
        exact = None if workspace.path is None else os.fsencode(workspace.path.absolute())
        path = None if exact is None else exact.decode(errors="replace")
        try:
            self._write(Unsaved(document, path, self._disk.digest, FORMAT, exact))
        except InputError as error:
            if not self._is_failing:
                self.failed.emit(error)
            self._is_failing = True
        else:
            self._is_failing = False
        return not self._is_failing

    def left_behind(self) -> list[Copy]:
        """The copies of windows that are no longer running, newest first. They are ours from now on."""
        found = []
        for path in self._folder.glob(f"*{_SUFFIX}"):
            with suppress(OSError):
                if path != self._own.path and (copy := Copy(path)).claim():
                    found.append((path.stat().st_mtime, copy))
        copies = [copy for _, copy in sorted(found, key=lambda pair: -pair[0])]
        self._claimed += copies
        return copies

    def restore(self, copy: Copy) -> None:
        unsaved = copy.read()

        def adopt() -> None:
            self._workspace.undo.resetClean()
            if self.keep():
                copy.discard()

        self._workspace.open(
            unsaved.document, unsaved.file, str(copy.path), adopt, digest=unsaved.digest, must_run=False
        )

    def close(self) -> None:
        """The user has saved or discarded the edits. Copies that they left unanswered stay for next time."""
        self._timer.stop()
        self._own.discard()
        for copy in self._claimed:
            copy.release()

    def _on_change(self) -> None:
        if self._workspace.undo.isClean():
            self.keep()
        elif not self._timer.isActive():
            self._timer.start()

    def _write(self, unsaved: Unsaved) -> None:
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
        self._own.claim()
        write_atomically(self._own.path, msgspec.json.encode(unsaved))
