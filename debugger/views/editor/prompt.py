"""A small dialog of text fields, which stays open with the reason when its answer is refused."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QWidget

from debugger.model.errors import InputError
from debugger.views.editor.text_field import TextField
from debugger.views.kit.widgets import column, label


class Question(NamedTuple):
    name: str
    text: str = ""
    offers: Sequence[str] = ()
    # Where the selected part of `text` begins, which typing replaces.
    selected_from: int = 0


class Prompt(QDialog):
    def __init__(
        self, parent: QWidget, title: str, questions: Sequence[Question], answer: Callable[..., object]
    ) -> None:
        """`answer` is given each field's text, and may raise InputError."""
        super().__init__(parent)
        self._answer = answer
        self._selected_from = questions[0].selected_from
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(400)
        self.fields = [TextField(question.name, question.text, question.offers) for question in questions]
        self.error = label("", "error", wrap=True)
        form = QFormLayout()
        for question, field in zip(questions, self.fields, strict=True):
            field.setPlaceholderText("Down shows the choices" if question.offers else "")
            form.addRow(label(question.name), field)
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        layout = column(label(title, "title", wrap=True), form, self.error, buttons, spacing=8)
        layout.setContentsMargins(14, 12, 14, 12)
        self.setLayout(layout)
        self.fields[0].setFocus(Qt.FocusReason.OtherFocusReason)

    def open(self) -> None:
        super().open()
        # Only now, since showing a dialog selects all of its first field.
        first = self.fields[0]
        first.setSelection(self._selected_from, len(first.text()) - self._selected_from)

    def accept(self) -> None:
        try:
            self._answer(*(field.text().strip() for field in self.fields))
        except InputError as error:
            self.error.setText(f"Not changed: {error.cause[:300]}.")
            self.adjustSize()
        else:
            super().accept()
