"""Shows that Tab has reached a list or a canvas, which with nothing selected would look no different."""

from PySide6.QtCore import QEvent, QObject, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QComboBox,
    QGraphicsView,
    QLineEdit,
    QTabBar,
    QWidget,
)

from debugger.views.kit.painting import smooth
from debugger.views.kit.theme import current_theme

_SHOWING_THEIR_OWN = (QAbstractButton, QAbstractSlider, QComboBox, QGraphicsView, QLineEdit, QTabBar)


def ring_while_focused(widget: QWidget) -> None:
    if not isinstance(widget, _SHOWING_THEIR_OWN):
        FocusRing(widget).show()


class FocusRing(QWidget):
    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setGeometry(widget.rect())
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and isinstance(watched, QWidget):
            self.setGeometry(watched.rect())
        elif event.type() == QEvent.Type.FocusOut:
            self.hide()
            self.deleteLater()
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            smooth(painter).setPen(current_theme().blue)
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
