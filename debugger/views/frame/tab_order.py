"""Where Tab goes in the main window.

Qt's own order is the order in which widgets were made, and it includes the docks that are behind tabs.
"""

from collections.abc import Iterator

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabBar, QWidget

from debugger.views.frame.focus_ring import ring_while_focused

_ABOVE, _AMONG, _BELOW = range(3)


def move_focus(window: QMainWindow, forward: bool) -> bool:
    """To the next control that can be seen: along the top, then down each column of docks."""
    current = window.focusWidget()
    ordered = sorted(_controls(window), key=lambda widget: _place(window, widget))
    if not forward:
        ordered.reverse()
    after = ordered.index(current) + 1 if current in ordered else 0
    for widget in (*ordered[after:], *ordered[:after]):
        if _is_stop(window, widget):
            widget.setFocus(Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason)
            ring_while_focused(widget)
            return True
    return False


def _controls(window: QMainWindow) -> Iterator[QWidget]:
    """In Qt's order, which is right within a panel."""
    widget = window.nextInFocusChain()
    while widget is not None and widget is not window:
        # A panel that is still working holds the focus itself.
        takes_focus = widget.focusPolicy() != Qt.FocusPolicy.NoFocus or widget is window.focusWidget()
        if takes_focus and widget.isVisible() and widget.window() is window:
            yield widget
        widget = widget.nextInFocusChain()


def _part_of(window: QMainWindow, widget: QWidget) -> QWidget:
    """The dock or bar that holds it."""
    while (parent := widget.parentWidget()) is not None and parent is not window:
        widget = parent
    return widget


def _is_stop(window: QMainWindow, widget: QWidget) -> bool:
    # Qt parks the docks that are behind tabs, and the tab bars that it has done with, outside the window.
    is_seen = window.rect().intersects(_part_of(window, widget).geometry())
    takes_tab = bool(widget.focusPolicy() & Qt.FocusPolicy.TabFocus) and widget.focusProxy() is None
    return is_seen and takes_tab and widget.isEnabled()


def _place(window: QMainWindow, widget: QWidget) -> tuple[int, ...]:
    part = _part_of(window, widget)
    left = widget.mapTo(window, QPoint()).x()
    if isinstance(part, QDockWidget):
        is_in_body = part.widget().isAncestorOf(widget)
        return _AMONG, part.x(), part.y(), is_in_body, 0 if is_in_body else left
    if isinstance(part, QTabBar):
        return _AMONG, part.x(), part.y()
    return _BELOW if part is window.statusBar() else _ABOVE, part.y()
