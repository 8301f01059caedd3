"""Asking for files and folders without blocking."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog

from debugger.formats.saving import write_atomically
from debugger.views.shell import Shell

Chosen = Callable[[Path], object]
_FOLDER_SETTING = "folder"


def last_folder(shell: Shell) -> Path:
    """Where every file dialog starts."""
    return Path(str(shell.settings.value(_FOLDER_SETTING, str(Path.home()))))


def remember_folder_of(shell: Shell, path: Path) -> None:
    shell.settings.setValue(_FOLDER_SETTING, str(path.absolute().parent))


def ask_for_file(shell: Shell, title: str, kinds: str, chosen: Chosen) -> None:
    dialog = _file_dialog(shell, title, chosen)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.setNameFilters([kinds, "All files (*)"])
    dialog.open()


def ask_for_folder(shell: Shell, title: str, chosen: Chosen) -> None:
    dialog = _file_dialog(shell, title, chosen)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.open()


def ask_where_to_save(shell: Shell, title: str, name: str, chosen: Chosen) -> None:
    """All that follows the first dot of the proposed `name` is the file's suffix."""
    dialog = _file_dialog(shell, title, chosen)
    suffix = name.partition(".")[2]
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilter(f"{suffix.rpartition('.')[2].upper()} files (*.{suffix})")
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(name)
    dialog.open()


def ask_to_save(shell: Shell, title: str, name: str, content: Callable[[], bytes]) -> None:
    def save(path: Path) -> None:
        write_atomically(path, content())
        shell.say(f"Saved {path}")

    ask_where_to_save(shell, title, name, save)


def _file_dialog(shell: Shell, title: str, chosen: Chosen) -> QFileDialog:
    dialog = QFileDialog(QApplication.activeModalWidget() or shell.window, title, str(last_folder(shell)))

    def take() -> None:
        # Once it has closed, since the answer may lead to another question.
        path = Path(dialog.selectedFiles()[0])
        remember_folder_of(shell, path)
        shell.attempt(lambda: chosen(path))

    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.accepted.connect(take)
    return dialog
