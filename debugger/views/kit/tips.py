"""Tooltips for a widget that paints its own parts.

They come from a filter because PySide crashes when an error passes up through an override of `event()`.
"""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPoint
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QToolTip, QWidget

from debugger.views.kit.widgets import tooltip


class Tips(QObject):
    def __init__(self, widget: QWidget, text_at: Callable[[QPoint], str]) -> None:
        super().__init__(widget)
        self._text_at = text_at
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent) or event.type() != QEvent.Type.ToolTip:
            return False
        assert isinstance(watched, QWidget)
        QToolTip.showText(event.globalPos(), tooltip(self._text_at(event.pos())), watched)
        return True
