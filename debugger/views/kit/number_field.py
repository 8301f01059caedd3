"""A number field that reads a point or a comma in any locale and never rounds, unlike QDoubleSpinBox."""

from collections.abc import Callable
from decimal import Decimal

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QMainWindow, QToolTip

from debugger.editing.typed import parse_seconds
from debugger.model.basics.errors import InputError
from debugger.model.basics.wording import MINUTE, clock, parse_decimal
from debugger.views.kit.widgets import set_tone, tooltip


class NumberField(QLineEdit):
    own_keys = (Qt.Key.Key_Escape,)

    def __init__(self, name: str, commit: Callable[[float], object], unit: str = "") -> None:
        """`commit` may raise InputError, which is shown in place and kept in `error`."""
        super().__init__()
        self.error = ""
        self._commit = commit
        self._unit = unit
        self._shown = ""
        self._tone = ""
        self.setAccessibleName(name)
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.editingFinished.connect(self._finish)

    def show_value(self, value: float | None, tone: str = "") -> None:
        """Leaves alone what the user is typing."""
        digits = "" if value is None else f"{Decimal(str(value)).normalize():f}"
        shown = f"{digits} {self._unit}".strip() if digits else ""
        if self._unit == "s" and value and value >= MINUTE and parse_seconds(clock(value)) == value:
            shown = clock(value)
        changed = shown != self._shown
        self._shown = shown
        self._tone = tone
        if not self.isModified() or (changed and not self.hasFocus()):
            self._revert()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.isModified():
            self._revert()
        elif event.key() == Qt.Key.Key_Escape and isinstance(self.window(), QMainWindow):
            # Gives the transport its keys back.
            self.window().setFocus()
        else:
            super().keyPressEvent(event)

    def _revert(self) -> None:
        if self.text() != self._shown:
            self.setText(self._shown)
        self.setModified(False)
        self._set_error("")

    def _finish(self) -> None:
        if self.text() == self._shown:
            self._revert()
            return
        try:
            parse = parse_seconds if self._unit == "s" else parse_decimal
            value = parse(self.text().strip().removesuffix(self._unit))
            self.setModified(False)
            self._commit(value)
        except InputError as error:
            self.setModified(True)
            self._set_error(error.cause)
            QToolTip.showText(self.mapToGlobal(QPoint(0, self.height())), tooltip(error.cause), self)
        else:
            self._set_error("")

    def _set_error(self, error: str) -> None:
        if error != self.error:
            self.error = error
            self.setToolTip(tooltip(error))
        set_tone(self, "error" if error else self._tone)
