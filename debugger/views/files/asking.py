"""File dialogs, and the frame of this feature's own dialogs. None of them blocks."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QLayout, QPushButton, QWidget

from debugger.model.errors import InputError
from debugger.views.kit.widgets import column, label, row
from debugger.views.shell import Shell

Chosen = Callable[[Path], object]
_FOLDER_SETTING = "open_folder"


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
    dialog, suffix = _file_dialog(shell, title, chosen), name.rpartition(".")[2]
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilter(f"{suffix.upper()} files (*.{suffix})")
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(name)
    dialog.open()


def attempt(shell: Shell, run: Callable[[], object]) -> None:
    try:
        run()
    except InputError as error:
        shell.refuse(error)


def _file_dialog(shell: Shell, title: str, chosen: Chosen) -> QFileDialog:
    dialog = QFileDialog(shell.window, title, str(shell.settings.value(_FOLDER_SETTING, "")))

    def take() -> None:
        # Once it has closed, since the answer may lead to another question.
        path = Path(dialog.selectedFiles()[0])
        shell.settings.setValue(_FOLDER_SETTING, str(path.parent))
        attempt(shell, lambda: chosen(path))

    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.accepted.connect(take)
    return dialog


class Dialog(QDialog):
    """A heading, some parts, a line for refusals, and buttons. The last button is the default."""

    def __init__(self, shell: Shell, title: str, size: tuple[int, int]) -> None:
        super().__init__(shell.window)
        self.shell = shell
        self.error = label("", "error", wrap=True)
        self.buttons: dict[str, QPushButton] = {}
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(*size)

    def fill(
        self, heading: str, parts: list[QWidget | QLayout], answers: dict[str, Callable[[], object]]
    ) -> None:
        for text, run in {"Cancel": self.reject, **answers}.items():
            self.buttons[text] = button = QPushButton(text)
            button.clicked.connect(lambda _=False, run=run: self.answer(run))
        button.setDefault(True)
        self.error.hide()
        foot = row(None, *self.buttons.values())
        layout = column(label(heading, "title", wrap=True), *parts, self.error, foot, spacing=8)
        layout.setContentsMargins(14, 12, 14, 12)
        self.setLayout(layout)

    def answer(self, run: Callable[[], object]) -> None:
        try:
            run()
        except InputError as error:
            self.show_error(error)

    def show_error(self, error: InputError | None) -> None:
        text = "" if error is None else ": ".join(filter(None, (error.place, error.cause)))
        self.error.setText(text[:1].upper() + text[1:])
        self.error.setVisible(bool(text))
