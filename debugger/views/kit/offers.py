"""What can be done to the selection in a table: one list that gives both its menu and its keys."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QEvent
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from debugger.views.kit.widgets import menu_text, popup_menu

Run = Callable[[], object]


class Offer(NamedTuple):
    text: str
    key: str
    run: Run


def offer_menu(parent: QWidget, offers: list[Offer]) -> QMenu:
    """A menu of the offers, each with its key beside it."""
    menu = popup_menu(parent)
    for offer in offers:
        action = menu.addAction(menu_text(offer.text) + (f"\t{offer.key}" if offer.key else ""))
        action.triggered.connect(lambda _=False, run=offer.run: run())
    return menu


def key_name(event: QKeyEvent) -> str:
    """The pressed key as an `Offer` names it, such as Ctrl+D."""
    name = QKeySequence(event.keyCombination()).toString().replace("Num+", "")
    # A Mac's delete key is Backspace.
    return "Del" if name == "Backspace" else name


def run_for(offers: list[Offer], event: QKeyEvent) -> Run | None:
    """What the pressed key does, if it is any offer's."""
    name = key_name(event)
    return next((offer.run for offer in offers if offer.key and offer.key == name), None)


def answer_key(event: QEvent, meaning_of: Callable[[QKeyEvent], Run | None]) -> bool:
    """For an event filter: a key that means something to the table wins over the window's shortcuts."""
    kind = event.type()
    if not isinstance(event, QKeyEvent) or kind not in (QEvent.Type.ShortcutOverride, QEvent.Type.KeyPress):
        return False
    if (run := meaning_of(event)) is None:
        return False
    event.accept()
    if kind == QEvent.Type.KeyPress:
        run()
    return True
