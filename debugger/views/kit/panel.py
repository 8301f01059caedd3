"""The base of every docked panel."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt, Signal, SignalInstance
from PySide6.QtGui import QPixmap, QShowEvent
from PySide6.QtWidgets import QWidget


class TextForm(NamedTuple):
    """A form, besides a picture, in which a panel can be copied and saved."""

    name: str
    suffix: str
    # May raise InputError, which the user is shown.
    write: Callable[[], str]


class Panel(QWidget):
    """Calls `refresh` once after any number of changes, and only while the panel can be seen."""

    # A few words for the right of the panel's header.
    caption_changed = Signal(str)
    _refresh_requested = Signal()
    # False for a panel that is true of the document even when the recording is an earlier version's.
    shows_recording = True

    def __init__(self) -> None:
        super().__init__()
        # Small controls that go in the header.
        self.header_widgets: list[QWidget] = []
        self.text_forms: list[TextForm] = []
        self.caption = ""
        self._is_dirty = True
        self._is_in_front = True
        # Qt makes queued calls before it paints, so all panels change in one paint. A timer would come after.
        self._refresh_requested.connect(self.refresh_if_needed, Qt.ConnectionType.QueuedConnection)
        self.setObjectName("card")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)

    def refresh(self) -> None:
        """Read the workspace and bring the widgets up to date. Also called when the theme changes."""

    def picture(self) -> QPixmap | None:
        """A better picture to share than the panel as it stands on the screen, if it has one."""
        return None

    def refresh_on(self, *signals: SignalInstance) -> None:
        """Refresh whenever one of these signals is emitted."""
        for signal in signals:
            signal.connect(self.request_refresh)

    def request_refresh(self) -> None:
        """Refresh before the next paint, or when the panel is next seen."""
        self._is_dirty = True
        if self.is_seen():
            self._refresh_requested.emit()

    def refresh_if_needed(self) -> bool:
        """Refresh now if that was requested and the panel can be seen. Returns whether it did."""
        if not (self._is_dirty and self.is_seen()):
            return False
        self._is_dirty = False
        self.refresh()
        return True

    def is_seen(self) -> bool:
        return self._is_in_front and self.isVisible()

    def set_in_front(self, in_front: bool) -> None:
        """Say whether its tab is in front, since Qt counts a dock behind another tab as visible."""
        self._is_in_front = in_front
        self.refresh_if_needed()

    def set_caption(self, caption: str) -> None:
        """Put a few words in the panel's header."""
        if caption != self.caption:
            self.caption = caption
            self.caption_changed.emit(caption)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh_if_needed()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.StyleChange, QEvent.Type.PaletteChange):
            self.request_refresh()


def flush(window: QObject) -> int:
    """Refresh every panel that is waiting to, without going through the event loop. Returns how many were."""
    return sum(panel.refresh_if_needed() for panel in window.findChildren(Panel))
