"""Save, Save As, and the questions that keep edits from being lost."""

import re
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox

from debugger.formats.matchfile.codec import SUFFIX
from debugger.formats.opening import Found, read_matches
from debugger.model.basics.errors import InputError
from debugger.views.editor.busy import busy
from debugger.views.frame.actions import Action
from debugger.views.frame.asking import last_folder, remember_folder_of
from debugger.views.frame.notices import Choice
from debugger.views.shell import Shell
from debugger.workspace.disk import DiskFile
from debugger.workspace.reading import start_reading

_Button = QMessageBox.StandardButton
_DISK_TOPIC = "disk"
_SAVE_TOPIC = "save"
_NOT_IN_FILE_NAMES = re.compile(r'[<>:"/\\|?*\x00-\x1f]+')


class Saving(QObject):
    def __init__(self, shell: Shell, disk: DiskFile) -> None:
        super().__init__(shell)
        self.disk = disk
        self._shell = shell
        self._workspace = shell.workspace
        shell.actions.add(
            Action("file.save", "Save", self.save, "File", ("Ctrl+S",), 30),
            Action("file.save_as", "Save as…", self.save_as, "File", ("Ctrl+Shift+S",), 30),
        )
        shell.guards.append(self.may_leave)
        shell.workspace.leaving.connect(_finish_typing)
        disk.changed.connect(self._tell_of_disk)
        shell.workspace.opened.connect(lambda: shell.notices.dismiss(_SAVE_TOPIC))

    def save(self) -> bool:
        path = self._workspace.path
        if path is None:
            return self.save_as()
        self.disk.look()
        if self.disk.differs and self.disk.digest_now is not None:
            question = f"{path.name} has changed on disk since it was opened. Replace it with this version?"
            if self._ask(question, _Button.Yes | _Button.Cancel, _Button.Cancel) != _Button.Yes:
                return False
        return self._write(path)

    def save_as(self) -> bool:
        _finish_typing()
        filters = f"Match files (*{SUFFIX})"
        name, _ = QFileDialog.getSaveFileName(self._shell.window, "Save as", str(self._proposed()), filters)
        if not name:
            return False
        path = _with_suffix(Path(name))
        # The dialog has asked only about the name as it was typed.
        if path != Path(name) and path.exists():
            question = f"{path.name} already exists. Replace it?"
            if self._ask(question, _Button.Yes | _Button.Cancel, _Button.Cancel) != _Button.Yes:
                return False
        return self._write(path)

    def may_leave(self) -> bool:
        _finish_typing()
        workspace = self._workspace
        if workspace.undo.isClean():
            return True
        name = workspace.path.name if workspace.path else workspace.match.name or "this match"
        buttons = _Button.Save | _Button.Discard | _Button.Cancel
        answer = self._ask(f"Save the changes to {name}?", buttons, _Button.Save)
        return self.save() if answer == _Button.Save else answer == _Button.Discard

    def reload(self) -> None:
        """Give up the edits made so far, and open the file as it is now."""
        workspace = self._workspace
        path = workspace.path
        if path is None:
            return
        tick = workspace.cursor.tick
        revision = workspace.revision

        def show(found: list[Found]) -> None:
            first = found[0]
            # The notice comes back, and stays if the user keeps the open version after all.
            self._tell_of_disk()
            if workspace.may_leave_since(revision):
                workspace.open(
                    first.document,
                    path if first.is_match_file else None,
                    str(path),
                    partial(workspace.seek, tick),
                    digest=first.digest,
                    must_run=not first.is_match_file,
                )

        def failed(error: InputError) -> None:
            self._shell.refuse(error)
            self._tell_of_disk()

        start_reading(workspace.jobs, path, partial(read_matches, path), show, failed)

    def _write(self, path: Path) -> bool:
        _finish_typing()
        shell = self._shell
        try:
            with busy():
                self.disk.save(path)
        except InputError as error:
            choices: list[Choice] = [("Try again", self.save)] if path == self._workspace.path else []
            choices.append(("Save as…", self.save_as))
            shell.notices.post(
                f"Not saved: {error}. Your edits are still here.", "error", choices, _SAVE_TOPIC
            )
            return False
        shell.notices.dismiss(_SAVE_TOPIC)
        remember_folder_of(shell, path)
        shell.say(f"Saved {path}")
        # The title follows this signal, and a match that was already clean may have a new name now.
        self._workspace.undo.cleanChanged.emit(True)
        return True

    def _proposed(self) -> Path:
        if self._workspace.path is not None:
            return self._workspace.path
        name = _NOT_IN_FILE_NAMES.sub(" ", self._workspace.match.name)[:80].strip(" .") or "Untitled"
        return last_folder(self._shell) / f"{name}{SUFFIX}"

    def _tell_of_disk(self) -> None:
        workspace = self._workspace
        notices = self._shell.notices
        if workspace.path is None or not self.disk.differs:
            notices.dismiss(_DISK_TOPIC)
        elif self.disk.digest_now is None:
            text = f"{workspace.path.name} has been moved or deleted. Saving writes it again."
            notices.post(text, "warning", [("Save", self.save)], _DISK_TOPIC)
            workspace.undo.resetClean()
        else:
            reload = "Reload" if workspace.undo.isClean() else "Reload and lose my edits"
            choices: list[Choice] = [
                (reload, partial(self._reload_as_offered, workspace.undo.isClean())),
                ("Keep mine", self._keep_mine),
            ]
            notices.post(f"{workspace.path.name} has changed on disk.", "warning", choices, _DISK_TOPIC)

    def _reload_as_offered(self, was_clean: bool) -> None:
        """Edits made since the notice appeared are not given up by a button that did not say so."""
        if was_clean and not self._workspace.undo.isClean():
            self._tell_of_disk()
        else:
            self.reload()

    def _keep_mine(self) -> None:
        self.disk.accept()
        self._workspace.undo.resetClean()

    def _ask(
        self, question: str, buttons: QMessageBox.StandardButton, default: QMessageBox.StandardButton
    ) -> int:
        box = QMessageBox(QMessageBox.Icon.NoIcon, "Matchscope", question, buttons, self._shell.window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setDefaultButton(default)
        # The caller, such as a closing window, cannot go on without the answer.
        answer = box.exec()
        box.deleteLater()
        return answer


def _with_suffix(path: Path) -> Path:
    if path.name.casefold().endswith(SUFFIX):
        return path
    return path.with_name(re.sub(r"(?i)\.(json|match)$", "", path.name) + SUFFIX)


def _finish_typing() -> None:
    """A value that is still in its field counts as an edit."""
    if isinstance(field := QApplication.focusWidget(), QLineEdit) and field.isModified():
        field.clearFocus()
