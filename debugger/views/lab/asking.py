"""The lab's small dialogs. None blocks the window, and each is deleted when it closes."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QInputDialog

from debugger.formats.saving import write_atomically
from debugger.views.lab.applying import attempt
from debugger.views.shell import Shell

_FOLDER_SETTING = "lab_folder"


def ask_text(shell: Shell, title: str, prompt: str, text: str, chosen: Callable[[str], object]) -> None:
    dialog = QInputDialog(shell.window)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(title)
    dialog.setLabelText(prompt)
    dialog.setTextValue(text)
    dialog.textValueSelected.connect(lambda typed: attempt(shell, partial(chosen, typed)))
    dialog.open()


def ask_path(shell: Shell, title: str, mode: QFileDialog.FileMode, chosen: Callable[[Path], object]) -> None:
    dialog = _file_dialog(shell, title, chosen)
    dialog.setFileMode(mode)
    dialog.open()


def ask_to_save(shell: Shell, name: str, content: Callable[[], bytes]) -> None:
    """`name` is the one proposed, and its suffix the only kind offered."""
    suffix = Path(name).suffix

    def save(path: Path) -> None:
        write_atomically(path, content())
        shell.say(f"Saved {path}")

    dialog = _file_dialog(shell, f"Save as {suffix[1:].upper()}", save)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilter(f"{suffix[1:].upper()} files (*{suffix})")
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(name)
    dialog.open()


def _file_dialog(shell: Shell, title: str, chosen: Callable[[Path], object]) -> QFileDialog:
    def take(name: str) -> None:
        shell.settings.setValue(_FOLDER_SETTING, str(Path(name).parent))
        attempt(shell, partial(chosen, Path(name)))

    dialog = QFileDialog(shell.window, title, str(shell.settings.value(_FOLDER_SETTING, "")))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.fileSelected.connect(take)
    return dialog
