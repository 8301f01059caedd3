"""A small dialog of text fields, which stays open with the reason when its answer is refused."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from debugger.model.basics.errors import InputError
from debugger.views.kit.dialog import FormDialog
from debugger.views.kit.text_field import TextField


class Question(NamedTuple):
    name: str
    text: str = ""
    offers: Sequence[str] = ()
    # Where the selected part of `text` begins, which typing replaces.
    selected_from: int = 0


class Prompt(FormDialog):
    def __init__(
        self, parent: QWidget, title: str, questions: Sequence[Question], answer: Callable[..., object]
    ) -> None:
        """`answer` is given each field's text, and may raise InputError."""
        super().__init__(parent, title, heading=title)
        self._answer = answer
        self._selected_from = questions[0].selected_from
        self.fields = [TextField(question.name, question.text, question.offers) for question in questions]
        for question, field in zip(questions, self.fields, strict=True):
            field.setPlaceholderText("Down shows the choices" if question.offers else "")
        self.set_fields(*self.fields)

    def open(self) -> None:
        super().open()
        # Only now, since showing a dialog selects all of its first field.
        first = self.fields[0]
        first.setSelection(self._selected_from, len(first.text()) - self._selected_from)

    def commit(self) -> None:
        try:
            self._answer(*(field.text().strip() for field in self.fields))
        except InputError as error:
            # Its place is one in the match file, which the user has not seen.
            raise InputError(error.cause) from None
