"""Keys and mouse, as a user sends them."""

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

LEFT = Qt.MouseButton.LeftButton


def press(window, *keys):
    for key in keys:
        QTest.keySequence(QApplication.focusWidget() or window, QKeySequence(key))
    window.settle()


def panel(window, name):
    found = window.shell.docks.show_panel(name)
    window.settle()
    return found


def whole(point):
    return point.toPoint() if isinstance(point, QPointF) else point


def click(window, widget, point=None):
    QTest.mouseClick(widget, LEFT, pos=widget.rect().center() if point is None else whole(point))
    window.settle()


def drag(window, widget, *points):
    """Yields after each move, with the button still down."""
    QTest.mousePress(widget, LEFT, pos=whole(points[0]))
    for point in points[1:]:
        QTest.mouseMove(widget, whole(point))
        window.settle()
        yield
    QTest.mouseRelease(widget, LEFT, pos=whole(points[-1]))
    window.settle()


def wheel(window, widget, point, notches, modifiers):
    point = QPointF(point)
    turn = (
        QPoint(),
        QPoint(0, 120 * notches),
        Qt.MouseButton.NoButton,
        modifiers,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(widget, QWheelEvent(point, widget.mapToGlobal(point), *turn))
    window.settle()


def type_into(window, field, text):
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, text)
    QTest.keyClick(field, Qt.Key.Key_Return)
    window.settle()


def rows_of(view):
    return [view.row_text(row) for row in range(view.count)]


def why(window):
    return panel(window, "why").text.toPlainText()


def pixels_of(widget, colour):
    import numpy as np

    image = widget.grab().toImage()
    return int((np.frombuffer(image.constBits(), np.uint32) & 0xFFFFFF == colour.rgb() & 0xFFFFFF).sum())
