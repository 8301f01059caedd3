"""What the lab's plots share: pointing at them with the mouse or the keys, and their axes."""

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QFocusEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QSizePolicy

from debugger.views.kit.painting import font
from debugger.views.kit.plots import make_plot, style_plot
from debugger.views.kit.theme import Theme
from debugger.views.kit.widgets import escape

_KEY = Qt.Key
_STEPS = {_KEY.Key_Left: (-1, 0), _KEY.Key_Right: (1, 0), _KEY.Key_Up: (0, 1), _KEY.Key_Down: (0, -1)}


class Pointer(QObject):
    """Positions are in the plot's own units."""

    pressed = Signal(QPointF)
    dragged = Signal(QPointF)
    released = Signal()
    # None when the pointer leaves.
    hovered = Signal(object)
    stepped = Signal(int, int)
    menu_requested = Signal(object, QPoint)

    def __init__(self, plot: pg.PlotWidget) -> None:
        super().__init__(plot)
        self._plot = plot
        plot.installEventFilter(self)
        plot.viewport().installEventFilter(self)
        plot.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        # A click leaves the arrow keys to the transport; Tab brings them here.
        plot.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        plot.setProperty("arrows", True)

    def pixel_of(self, x: float, y: float) -> QPoint:
        point: QPoint = self._plot.mapFromScene(self._plot.getViewBox().mapViewToScene(QPointF(x, y)))
        return point

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if isinstance(event, QMouseEvent):
            self._on_mouse(event)
        elif isinstance(event, QKeyEvent) and kind == QEvent.Type.KeyPress and event.key() in _STEPS:
            self.stepped.emit(*_STEPS[Qt.Key(event.key())])
        elif isinstance(event, QContextMenuEvent):
            by_key = event.reason() == QContextMenuEvent.Reason.Keyboard
            self.menu_requested.emit(None if by_key else self._in_units(event.pos()), event.globalPos())
        else:
            if kind == QEvent.Type.Leave:
                self.hovered.emit(None)
            elif isinstance(event, QFocusEvent):
                ring = pg.mkPen(self._plot.palette().link().color()) if event.gotFocus() else None
                self._plot.getViewBox().setBorder(ring)
            return False
        return True

    def _on_mouse(self, event: QMouseEvent) -> None:
        at, left = self._in_units(event.position().toPoint()), Qt.MouseButton.LeftButton
        if event.type() == QEvent.Type.MouseMove:
            (self.dragged if event.buttons() & left else self.hovered).emit(at)
        elif event.button() == left and event.type() == QEvent.Type.MouseButtonRelease:
            self.released.emit()
        elif event.button() == left:
            self.pressed.emit(at)

    def _in_units(self, pixel: QPoint) -> QPointF:
        point: QPointF = self._plot.getViewBox().mapSceneToView(self._plot.mapToScene(pixel))
        return point


def lab_plot(name: str) -> pg.PlotWidget:
    plot = make_plot(name)
    plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
    plot.setMinimumSize(90, 40)
    plot.getPlotItem().layout.setContentsMargins(0, 5, 6, 0)
    for side in ("left", "bottom"):
        plot.getAxis(side).label.setFont(font("small"))
    return plot


def title_axes(plot: pg.PlotWidget, theme: Theme, bottom: str, left: str) -> None:
    style_plot(plot, theme)
    for side, title in (("bottom", bottom), ("left", left)):
        plot.getAxis(side).setLabel(escape(title), color=theme.muted.name())


def add_text(plot: pg.PlotWidget, anchor: tuple[float, float]) -> pg.TextItem:
    item = pg.TextItem(anchor=anchor)
    item.setFont(font("small"))
    plot.addItem(item, ignoreBounds=True)
    return item


def series_colours(theme: Theme) -> tuple[QColor, ...]:
    return theme.blue, theme.orange, theme.green, theme.pink, theme.red
