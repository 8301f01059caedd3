"""Small widgets made the same way everywhere: plain text, and a name for screen readers."""

import html
from collections.abc import Callable, Iterable

from PySide6.QtCore import QLocale, QSize, Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QGraphicsOpacityEffect,
    QLabel,
    QLayout,
    QMenu,
    QSizePolicy,
    QStyledItemDelegate,
    QStyleOptionComboBox,
    QToolButton,
    QWidget,
)

from debugger.model.basics.direction import left_to_right
from debugger.views.kit.painting import shortening

_DIMMED_OPACITY = 0.35
# What a drop-down needs beside its text, for its padding and its arrow.
_CHOICE_MARGINS = 28


class _Label(QLabel):
    def setText(self, text: str) -> None:
        super().setText(left_to_right(text))


def label(text: str = "", tone: str = "", wrap: bool = False) -> QLabel:
    """Tones: muted, title, error, warning, good."""
    widget = _Label()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setWordWrap(wrap)
    widget.setProperty("tone", tone)
    return widget


def set_dimmed(widget: QWidget, is_dimmed: bool) -> None:
    """Fade what is out of date. It can still be used."""
    if widget.graphicsEffect() is None and is_dimmed:
        widget.setGraphicsEffect(QGraphicsOpacityEffect(widget, opacity=_DIMMED_OPACITY))
    if (effect := widget.graphicsEffect()) is not None:
        effect.setEnabled(is_dimmed)


def set_tone(widget: QWidget, tone: str) -> None:
    if widget.property("tone") != tone:
        widget.setProperty("tone", tone)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def escape(text: str) -> str:
    """Plain text as a part of a page of HTML."""
    return html.escape(left_to_right(text))


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is HTML; this leaves it nothing to guess."""
    return f"<qt>{escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def menu_text(text: str) -> str:
    """For menus, buttons and tabs, where a single & would vanish into a mnemonic."""
    return left_to_right(text).replace("&", "&&").replace("\t", " ")


def flat_button(
    text: str, clicked: Callable[[], object], hint: str = "", checkable: bool = False
) -> QToolButton:
    button = QToolButton()
    button.setText(menu_text(text))
    button.setAccessibleName(hint or text)
    button.setToolTip(tooltip(hint))
    button.setCheckable(checkable)
    button.setProperty("flat", True)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    button.clicked.connect(lambda: clicked())
    return button


class NameDelegate(QStyledItemDelegate):
    """Draws a list's texts so that no name reverses one. The items keep their exact texts."""

    def displayText(self, value: object, locale: QLocale | QLocale.Language) -> str:
        return left_to_right(str(value))


class ChoiceBox(QComboBox):
    """A drop-down whose choices may hold the user's names."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setItemDelegate(NameDelegate(self))

    def initStyleOption(self, option: QStyleOptionComboBox) -> None:
        super().initStyleOption(option)
        text = self.currentText()
        option.currentText = left_to_right(shortening(text, [text], self.width() - _CHOICE_MARGINS))


class _SnugChoice(ChoiceBox):
    """As wide as its current choice, so that the arrow stays beside it."""

    def sizeHint(self) -> QSize:
        return QSize(
            self.fontMetrics().horizontalAdvance(self.currentText()) + 32, super().sizeHint().height()
        )

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def showPopup(self) -> None:
        self.view().setMinimumWidth(super().sizeHint().width())
        super().showPopup()


def flat_choice(name: str, choices: Iterable[str], chosen: Callable[[int], object]) -> QComboBox:
    """`chosen` hears the user's choices only, so setting the index from code is safe."""
    box = _SnugChoice(name)
    box.currentIndexChanged.connect(box.updateGeometry)
    box.addItems(list(choices))
    box.setToolTip(tooltip(name))
    box.setProperty("flat", True)
    box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    box.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    box.activated.connect(chosen)
    return box


def row(*parts: QWidget | QLayout | None, spacing: int = 6) -> QBoxLayout:
    """None is a stretch."""
    return _box(QBoxLayout.Direction.LeftToRight, parts, spacing)


def column(*parts: QWidget | QLayout | None, spacing: int = 6) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, spacing)


def _box(
    direction: QBoxLayout.Direction, parts: Iterable[QWidget | QLayout | None], spacing: int
) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


def popup_menu(parent: QWidget) -> QMenu:
    """Deleted once it closes."""
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu
