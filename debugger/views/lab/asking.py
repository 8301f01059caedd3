"""The lab's small dialogs. None blocks the window."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog

from debugger.formats.saving import write_atomically
from debugger.views.files.asking import ask_where_to_save, attempt
from debugger.views.shell import Shell


def ask_text(shell: Shell, title: str, prompt: str, text: str, chosen: Callable[[str], object]) -> None:
    dialog = QInputDialog(shell.window)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(title)
    dialog.setLabelText(prompt)
    dialog.setTextValue(text)
    dialog.textValueSelected.connect(lambda typed: attempt(shell, partial(chosen, typed)))
    dialog.open()


def ask_to_save(shell: Shell, name: str, content: Callable[[], bytes]) -> None:
    def save(path: Path) -> None:
        write_atomically(path, content())
        shell.say(f"Saved {path}")

    ask_where_to_save(shell, "Save", name, save)
