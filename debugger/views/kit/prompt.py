"""A small dialog of text fields, which stays open with the reason when its answer is refused."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtWidgets import QFormLayout, QWidget

from debugger.model.basics.errors import InputError
from debugger.views.kit.dialog import Dialog
from debugger.views.kit.text_field import TextField
from debugger.views.kit.widgets import label


class Question(NamedTuple):
    name: str
    text: str = ""
    offers: Sequence[str] = ()
    # Where the selected part of `text` begins, which typing replaces.
    selected_from: int = 0


class Prompt(Dialog):
    def __init__(
        self, parent: QWidget, title: str, questions: Sequence[Question], answer: Callable[..., object]
    ) -> None:
        """`answer` is given each field's text, and may raise InputError."""
        super().__init__(parent, title)
        self.setMinimumWidth(440)
        self._answer = answer
        self._selected_from = questions[0].selected_from
        self.fields = [TextField(question.name, question.text, question.offers) for question in questions]
        form = QFormLayout()
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for question, field in zip(questions, self.fields, strict=True):
            field.setPlaceholderText("Down shows the choices" if question.offers else "")
            form.addRow(label(question.name), field)
        self.fill(title, [form, None], {"OK": self.accept})
        self.fields[0].setFocus()

    def open(self) -> None:
        super().open()
        # Only now, since showing a dialog selects all of its first field.
        first = self.fields[0]
        first.setSelection(self._selected_from, len(first.text()) - self._selected_from)

    def accept(self) -> None:
        try:
            self._answer(*(field.text().strip() for field in self.fields))
        except InputError as error:
            # Its place is one in the match file, which the user has not seen.
            self.show_error(InputError(error.cause))
            self.resize(self.width(), max(self.heightForWidth(self.width()), self.sizeHint().height()))
        else:
            super().accept()
