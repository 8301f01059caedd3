"""An edit as an undo step: the document before it and the document after."""

from collections.abc import Callable

from PySide6.QtGui import QUndoCommand

from debugger.model.document.document import Document


class Edit(QUndoCommand):
    def __init__(
        self, label: str, before: Document, after: Document, gesture: object, show: Callable[[Document], None]
    ) -> None:
        super().__init__(label.replace("\n", " "))
        self._before = before
        self._after = after
        self._gesture = gesture
        self._show = show

    def id(self) -> int:
        return -1 if self._gesture is None else 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, Edit) or other._gesture is not self._gesture:
            return False
        self._after = other._after
        self.setObsolete(self._after == self._before)
        return True

    def redo(self) -> None:
        self._show(self._after)

    def undo(self) -> None:
        self._show(self._before)
