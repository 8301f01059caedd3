"""A text field that offers the names that the match already has."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCompleter, QLineEdit, QWidget

from debugger.views.kit.widgets import NameDelegate

# Qt cuts longer text short without a word; the document's own limits refuse it with a reason.
_LONGEST = 1 << 24


class TextField(QLineEdit):
    def __init__(self, name: str, text: str, offers: Sequence[str], parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setAccessibleName(name)
        self.setMaxLength(_LONGEST)
        self.setText(text)
        self.selectAll()
        self.offers = QCompleter(list(offers), self)
        self.offers.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.offers.setFilterMode(Qt.MatchFlag.MatchContains)
        self.offers.setMaxVisibleItems(10)
        if offers:
            self.setCompleter(self.offers)
            # The list is a window of its own, which the main window's style sheet does not reach.
            if (popup := self.offers.popup()) is not None:
                popup.setItemDelegate(NameDelegate(popup))
                popup.setAccessibleName(f"Choices for {name}")
                popup.setStyleSheet("QListView { border: 1px solid palette(link); } ::item { padding: 2px; }")

    def show_offers(self) -> None:
        """Drop down the whole list of names."""
        if self.completer() is not None:
            self.offers.setCompletionPrefix("")
            self.offers.complete()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Down:
            self.show_offers()
        else:
            super().keyPressEvent(event)
