"""The frame of every dialog: it does not block, stays open with the reason when refused, and is deleted."""

from collections.abc import Callable, Iterable, Mapping

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLayout, QPushButton, QWidget

from debugger.model.basics.direction import left_to_right
from debugger.model.basics.errors import InputError
from debugger.views.kit.widgets import column, label

_LONGEST_REASON = 400
_WINDOW_FRAME = QSize(20, 60)
_Role = QDialogButtonBox.ButtonRole


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str, size: tuple[int, int] | None = None) -> None:
        super().__init__(parent)
        self.error = label("", "error", wrap=True)
        self.buttons: dict[str, QPushButton] = {}
        self.setWindowTitle(left_to_right(title))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if size is not None:
            self.resize(QSize(*size).boundedTo(parent.screen().availableSize() - _WINDOW_FRAME))

    def fill(
        self,
        heading: str,
        parts: Iterable[QWidget | QLayout | None],
        answers: Mapping[str, Callable[[], object]],
        leave: str = "Cancel",
    ) -> None:
        """Each answer is a button, and may raise InputError. The first is the default."""
        foot = QDialogButtonBox()
        top = [label(heading, "title", wrap=True)] if heading else []
        layout = column(*top, *parts, self.error, foot, spacing=8)
        layout.setContentsMargins(14, 12, 14, 12)
        self.setLayout(layout)
        self.error.hide()
        for text, run in answers.items():
            self.buttons[text] = foot.addButton(text, _Role.AcceptRole)
            self.buttons[text].clicked.connect(lambda _=False, run=run: self.answer(run))
        foot.addButton(leave, _Role.RejectRole).clicked.connect(self.reject)
        if answers:
            next(iter(self.buttons.values())).setDefault(True)

    def answer(self, run: Callable[[], object]) -> None:
        """Run an answer, and show the reason if it is refused."""
        try:
            run()
        except InputError as error:
            self.show_error(error)

    def show_error(self, error: InputError | None) -> None:
        """None clears the error."""
        text = "" if error is None else ": ".join(filter(None, (error.place, error.cause)))
        self.error.setText(text[:1].upper() + text[1:_LONGEST_REASON])
        self.error.setVisible(bool(text))
