"""Edits any record in a dialog, with the rows that its schema gives."""

from collections.abc import Callable
from typing import Any

from debugger.editing.drafts import DRAFT, Draft
from debugger.editing.properties import Property, child_of, property_at, steps_in
from debugger.model.basics.errors import InputError
from debugger.model.document.document import Document
from debugger.views.editor.details.editor import Details
from debugger.views.kit.dialog import Dialog
from debugger.views.kit.rows import ROW_HEIGHT
from debugger.views.kit.widgets import label
from debugger.views.shell import Shell

_WIDTH = 560
_FEWEST_ROWS = 6
_MOST_ROWS = 18


class RecordDialog(Dialog):
    """Nothing reaches the document until the user accepts, when `commit` gets the record.

    `commit` may raise InputError, which keeps the dialog open. `describe` gives the line above the rows.
    """

    def __init__(
        self,
        shell: Shell,
        title: str,
        verb: str,
        draft: Draft,
        commit: Callable[[Any], object],
        describe: Callable[[Any], str],
    ) -> None:
        super().__init__(shell.window, title)
        self.draft = draft
        self.summary = label(wrap=True)
        # Room for a second line, so that the rows stay put as the sentence grows.
        self.summary.setMinimumHeight(2 * self.summary.fontMetrics().lineSpacing() + 2)
        self.details = Details(shell, title, _roots, draft)
        self._commit = commit
        self._describe = describe
        self.fill("", [self.summary, self.details], {verb: self.accept})
        self.setMinimumWidth(_WIDTH)
        view = self.details.view
        view.current_changed.connect(self._refresh)
        view.row_activated.connect(self.accept)
        view.go_to(_roots(draft.document)[0].path)
        view.setFocus()

    def accept(self) -> None:
        self.details.view.finish_typing()
        # Or the old value would be kept in place of one that was just typed and refused.
        if self.details.error:
            self.show_error(InputError(self.details.error))
            self.details.clear_error()
            return
        try:
            self._commit(self.draft.record)
        except InputError as error:
            self.show_error(error)
        else:
            super().accept()

    def _refresh(self) -> None:
        view = self.details.view
        self.summary.setText(self._describe(self.draft.record))
        self.show_error(None)
        view.setMinimumHeight(min(max(view.count, _FEWEST_ROWS), _MOST_ROWS) * ROW_HEIGHT + 4)


def _roots(document: Document) -> list[Property]:
    record = property_at(document, DRAFT)
    if len(record.shape.records) > 1:
        return [record]
    return [child_of(record, step) for step in steps_in(record)]
