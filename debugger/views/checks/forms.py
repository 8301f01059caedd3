"""The fields of QA's dialogs."""

from collections.abc import Iterable
from typing import Any

from PySide6.QtWidgets import (
    QComboBox,
    QLineEdit,
    QListWidget,
)

from debugger.model.basics.errors import InputError
from debugger.model.basics.limits import MAX_NUMBER, MAX_SECONDS
from debugger.model.basics.tags import lineage
from debugger.model.basics.wording import parse_decimal
from debugger.model.document.validation import check_tag
from debugger.model.recording.recording import Recording
from debugger.views.kit.theme import current_theme


class Choice(QComboBox):
    def __init__(self, name: str, choices: dict[Any, str]) -> None:
        super().__init__()
        self._values = list(choices)
        self.setAccessibleName(name)
        self.addItems(list(choices.values()))

    def value(self) -> Any:
        return self._values[self.currentIndex()]

    def set_value(self, value: object) -> None:
        if value in self._values:
            self.setCurrentIndex(self._values.index(value))


class NameBox(QComboBox):
    """Pick a name or type one. Empty means what `blank` says."""

    def __init__(self, name: str, names: Iterable[str], blank: str = "") -> None:
        super().__init__(editable=True)
        self.setAccessibleName(name)
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.addItems([*[""] * bool(blank), *names])
        if (edit := self.lineEdit()) is not None:
            edit.setPlaceholderText(blank)

    def value(self) -> str | None:
        return self.currentText() or None

    def set_value(self, value: str | None) -> None:
        self.setCurrentText(value or "")

    def tag(self) -> str:
        tag = self.currentText().strip()
        check_tag(tag, self.accessibleName())
        return tag

    def optional_tag(self) -> str | None:
        return self.tag() if self.currentText().strip() else None


class NumberBox(QLineEdit):
    """Read when the form is accepted, unlike a NumberField, which commits as it is left."""

    def __init__(self, name: str, value: float | None = None, blank: str = "") -> None:
        super().__init__(placeholderText=blank)
        self.setAccessibleName(name)
        self.set_value(value)

    def set_value(self, value: float | None) -> None:
        self.setText("" if value is None else str(value).removesuffix(".0"))

    def seconds(self) -> float | None:
        return self._number(MAX_SECONDS)

    def count(self) -> int | None:
        value = self._number(MAX_NUMBER)
        if value is not None and not value.is_integer():
            raise InputError("it must be a whole number", self.accessibleName())
        return None if value is None else int(value)

    def _number(self, highest: float) -> float | None:
        if not self.text().strip():
            return None
        try:
            value = parse_decimal(self.text().strip().removesuffix("s"))
        except InputError as error:
            raise InputError(error.cause, self.accessibleName()) from None
        if not 0 <= value <= highest:
            raise InputError(f"it must be from 0 to {highest:,.0f}", self.accessibleName())
        return value


def framed_list(name: str) -> QListWidget:
    items = QListWidget()
    items.setAccessibleName(name)
    items.setUniformItemSizes(True)
    line = current_theme().line.name()
    items.setStyleSheet(f"QListWidget {{ border: 1px solid {line}; border-radius: 5px; padding: 3px; }}")
    items.setSpacing(2)
    return items


def phase_names(recording: Recording) -> list[str]:
    """The phases, then their implicit parents."""
    tags = list(recording.schedule.spellings.values())
    return list(dict.fromkeys([*tags, *(parent for tag in tags for parent in lineage(tag))]))


def accolade_names(recording: Recording) -> list[str]:
    return list(dict.fromkeys(recording.match.chains.tags.values()))
