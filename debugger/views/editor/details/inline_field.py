"""The text field that lies over a value while it is typed."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QObject, QRect, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QWidget

from debugger.views.kit.offers import answer_key
from debugger.views.kit.text_field import TextField
from debugger.views.kit.widgets import set_tone

_NARROWEST = 90
_NARROWEST_WITH_OFFERS = 230


class InlineField(TextField):
    # With 1 or -1 when Tab or Shift+Tab ended it, else 0.
    closed = Signal(int)

    def __init__(
        self, name: str, text: str, offers: Sequence[str], commit: Callable[[str], bool], parent: QWidget
    ) -> None:
        """`commit` says whether the text was accepted."""
        super().__init__(name, text, offers, parent)
        self._first_text = text
        self._commit = commit
        self._is_busy = False
        self.setStyleSheet("padding: 0 4px; border-radius: 4px;")
        self.installEventFilter(self)
        self.offers.activated.connect(self._take_offer)

    def open_over(self, box: QRect, room: int) -> None:
        wanted = _NARROWEST if self.completer() is None else _NARROWEST_WITH_OFFERS
        wanted = max(box.width(), wanted, self.fontMetrics().horizontalAdvance(self.text()) + 40)
        width = min(wanted, room - 4)
        self.setGeometry(min(box.left(), room - 2 - width), box.top() - 1, width, box.height() + 2)
        self.show()
        self.setFocus()

    def finish(self, step: int = 0, insist: bool = True) -> None:
        """A refused text stays to be corrected, unless the user has moved on."""
        if self._is_busy:
            return
        self._is_busy = True
        is_accepted = self.text() == self._first_text or self._commit(self.text())
        self._is_busy = False
        if is_accepted or not insist:
            self.dismiss(step)
        else:
            set_tone(self, "error")

    def dismiss(self, step: int = 0) -> None:
        if self._is_busy:
            return
        self._is_busy = True
        if self.completer() is not None and (popup := self.offers.popup()) is not None:
            popup.hide()
        self.closed.emit(step)
        self.hide()
        self.deleteLater()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Take Escape before the window's shortcut of that key does."""
        return answer_key(event, lambda key: self.dismiss if key.key() == Qt.Key.Key_Escape else None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # With the list of names open, keys come straight here, past the filter.
        if event.key() == Qt.Key.Key_Escape:
            self.dismiss()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.finish()
        else:
            super().keyPressEvent(event)
        # Or the editor underneath would act on it too.
        event.accept()

    def focusNextPrevChild(self, forward: bool) -> bool:
        self.finish(1 if forward else -1)
        return True

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason):
            self.finish(insist=False)

    def _take_offer(self, text: str) -> None:
        self.setText(text)
        self.finish()
