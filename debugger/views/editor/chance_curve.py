"""SpawnProbability as a curve whose two ends can be dragged."""

from collections.abc import Callable

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QWidget

from debugger.model.basics.limits import MAX_NUMBER
from debugger.model.engine.loot.templates import spawn_chance
from debugger.views.kit.plots import make_plot, style_plot
from debugger.views.kit.theme import current_theme, faded
from debugger.views.kit.widgets import column, label

Curve = tuple[float, float, float, float]
_GRAB_PIXELS = 14
_HEADROOM = 1.2


class ChanceCurve(QWidget):
    """The keyboard's way to the same four numbers is the SpawnProbability row beside it."""

    def __init__(self, moved: Callable[[Curve, object], None]) -> None:
        super().__init__()
        self._moved = moved
        self._curve: Curve = (0.0, 1.0, 1.0, 1.0)
        self._span = 1.0
        # The end that is held, 0 or 1, and that drag's gesture.
        self._drag: tuple[int, object] | None = None
        self._caption = label("", "muted", wrap=True)
        self.plot = make_plot("SpawnProbability curve")
        self.plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.plot.setMinimumSize(80, 60)
        self.plot.getAxis("left").setTicks([[(0, "0"), (0.5, "50%"), (1, "100%")]])
        self._line = self.plot.plot(fillLevel=0, antialias=True)
        self._ends = pg.ScatterPlotItem(size=12)
        self.plot.addItem(self._ends)
        self.plot.viewport().installEventFilter(self)
        self.plot.viewport().setCursor(Qt.CursorShape.OpenHandCursor)
        layout = column(label("SpawnProbability", "title"), self.plot, self._caption, spacing=3)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def show_curve(self, curve: Curve, state: str) -> None:
        self._curve = curve
        theme = current_theme()
        low, _, high, _ = curve
        if self._drag is None:
            self._span = max(low, high, 5) * _HEADROOM
        # Just short of each end too, so that a step, where X equals Z, is drawn upright.
        corners = sorted({0, self._span, *(x - shy for x in (low, high) for shy in (0, self._span / 1e4))})
        style_plot(self.plot, theme)
        chances = [spawn_chance(curve, agents) for agents in corners]
        self._line.setData(corners, chances, pen=pg.mkPen(theme.blue, width=2), brush=faded(theme.blue, 0.2))
        ends = [self._end(0), self._end(1)]
        self._ends.setData(pos=[(end.x(), end.y()) for end in ends], brush=theme.text, pen=theme.panel)
        self.plot.setRange(xRange=(-0.06 * self._span, self._span), yRange=(-0.06, 1.08), padding=0)
        self._caption.setText(f"Chance by agents in {state}. Drag either end.")

    def pixel_of(self, agents: float, chance: float) -> QPointF:
        return QPointF(self.plot.mapFromScene(self.plot.getViewBox().mapViewToScene(QPointF(agents, chance))))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent):
            return False
        if event.type() == QEvent.Type.MouseButtonPress and event.button() == Qt.MouseButton.LeftButton:
            distance, end = min((self._distance(end, event.position()), end) for end in (0, 1))
            self._drag = (end, object()) if distance <= _GRAB_PIXELS else None
        elif event.type() == QEvent.Type.MouseMove and self._drag is not None:
            self._drag_to(event.position(), *self._drag)
        elif event.type() == QEvent.Type.MouseButtonRelease and self._drag is not None:
            gesture = self._drag[1]
            self._drag = None
            self._moved(self._curve, gesture)
        return True

    def _end(self, end: int) -> QPointF:
        return QPointF(max(0.0, self._curve[2 * end]), min(max(0.0, self._curve[2 * end + 1]), 1.0))

    def _distance(self, end: int, pointer: QPointF) -> float:
        return (self.pixel_of(self._end(end).x(), self._end(end).y()) - pointer).manhattanLength()

    def _drag_to(self, pointer: QPointF, end: int, gesture: object) -> None:
        point = self.plot.getViewBox().mapSceneToView(self.plot.mapToScene(pointer.toPoint()))
        low, at_low, high, at_high = self._curve
        agents = float(min(max(0, round(point.x())), MAX_NUMBER))
        chance = min(max(0.0, round(point.y(), 2)), 1.0)
        # Near the axis or the other end, a hand cannot aim at one count among thousands.
        if abs(self.pixel_of(self._curve[2 * end], 0).x() - pointer.x()) < 3:
            agents = self._curve[2 * end]
        if end == 0:
            self._moved((min(agents, high), chance, high, at_high), gesture)
        else:
            self._moved((low, at_low, max(agents, low), chance), gesture)
