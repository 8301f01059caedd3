"""What the lab's plots share: pointing at them with the mouse or the keys, and their axes."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QFocusEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QSizePolicy

from debugger.analysis.lab.scales import Scale
from debugger.views.kit.painting import font, keeping_ends
from debugger.views.kit.plots import make_plot, style_plot
from debugger.views.kit.theme import Theme
from debugger.views.kit.widgets import escape, tooltip

_LABEL_WIDTH = 44
_LABEL_HEIGHT = 22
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
        at = self._in_units(event.position().toPoint())
        left = Qt.MouseButton.LeftButton
        if event.type() == QEvent.Type.MouseMove:
            (self.dragged if event.buttons() & left else self.hovered).emit(at)
        elif event.button() == left and event.type() == QEvent.Type.MouseButtonRelease:
            self.released.emit()
        elif event.button() == left:
            self.pressed.emit(at)

    def _in_units(self, pixel: QPoint) -> QPointF:
        point: QPointF = self._plot.getViewBox().mapSceneToView(self._plot.mapToScene(pixel))
        return point


class LabAxis(pg.AxisItem):  # type: ignore[misc]
    """Shortens its title to its own length. Given a scale, it takes its labels from that."""

    def __init__(self, side: str) -> None:
        self._title = ""
        self._scale: Scale | None = None
        super().__init__(side)

    def show_title(self, title: str | Scale, theme: Theme) -> None:
        self._scale = title if isinstance(title, Scale) else None
        self._title = title.title if isinstance(title, Scale) else title
        self.setToolTip(tooltip(self._title))
        self.setLabel(self._fitted_title(), color=theme.muted.name())

    def resizeEvent(self, event: object = None) -> None:
        if self._title:
            self.labelText = self._fitted_title()
            self.label.setHtml(self.labelString())
        super().resizeEvent(event)

    def tickValues(self, low: float, high: float, pixels: float) -> Any:
        if self._scale is None:
            return super().tickValues(low, high, pixels)
        room = _LABEL_WIDTH if self.orientation == "bottom" else _LABEL_HEIGHT
        ticks = self._scale.ticks(low, high, max(3, int(pixels / room)))
        return [(ticks[1] - ticks[0], [tick for tick in ticks if low <= tick <= high])]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> Any:
        if self._scale is None:
            return super().tickStrings(values, scale, spacing)
        return [self._scale.text(value) for value in values]

    def _fitted_title(self) -> str:
        length = self.size().width() if self.orientation == "bottom" else self.size().height()
        return escape(keeping_ends(self._title, max(length, _LABEL_WIDTH), "small"))


def lab_plot(name: str) -> pg.PlotWidget:
    """A plot that takes whatever room its panel has."""
    plot = make_plot(name, {side: LabAxis(side) for side in ("left", "bottom")})
    plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
    plot.setMinimumSize(90, 40)
    plot.getPlotItem().layout.setContentsMargins(0, 5, 12, 0)
    plot.getAxis("bottom").setStyle(hideOverlappingLabels=False)
    for side in ("left", "bottom"):
        plot.getAxis(side).label.setFont(font("small"))
    return plot


def title_axes(plot: pg.PlotWidget, theme: Theme, bottom: str | Scale, left: str | Scale) -> None:
    """Colour a lab plot, and name its axes."""
    style_plot(plot, theme)
    plot.getAxis("bottom").show_title(bottom, theme)
    plot.getAxis("left").show_title(left, theme)


def add_text(plot: pg.PlotWidget, anchor: tuple[float, float]) -> pg.TextItem:
    item = pg.TextItem(anchor=anchor)
    item.setFont(font("small"))
    plot.addItem(item, ignoreBounds=True)
    return item


def series_colours(theme: Theme) -> tuple[QColor, ...]:
    return theme.blue, theme.orange, theme.green, theme.pink, theme.red
