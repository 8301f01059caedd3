"""One chain curve with the limit marked. It paints itself, so that a launch need not load pyqtgraph."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF, QTransform
from PySide6.QtWidgets import QWidget

from debugger.analysis.lab.chain_curve import ChainCurve, Steps
from debugger.model.basics.wording import number
from debugger.views.kit.painting import NO_PEN, Align, draw_box, draw_text
from debugger.views.kit.theme import current_theme, faded
from debugger.views.lab.limit_axis import LimitAxis
from debugger.views.shell import Shell

_HEADROOM = 1.16
_STEPS: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}


class SmallPlot(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self.axis = LimitAxis(shell)
        self._drawn: object = None
        self._has_marker = False
        # Both in seconds and percent. The band is where a coarse clock leaves the rate undecided.
        self._line = QPolygonF()
        self._band = QPolygonF()
        self.setAccessibleName("Accolades per kill against ChainTimeLimit")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        # A click leaves the arrow keys to the transport; Tab brings them here.
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setProperty("arrows", True)

    def show_curve(self, curve: ChainCurve | None, length: int) -> None:
        """Show how often chains of this length come about."""
        self.axis.fit()
        self._has_marker = curve is not None and bool(len(curve.gaps))
        if (drawn := (curve, length, self.axis.reach)) != self._drawn:
            self._drawn = drawn
            self._line = QPolygonF()
            self._band = QPolygonF()
            if curve is not None and self._has_marker and length in curve.names:
                self._line = QPolygonF(self._corners(curve.rates(length, None)))
                if curve.bounds:
                    low, high = (self._corners(bound.rates(length, None)) for bound in curve.bounds)
                    self._band = QPolygonF(low + high[::-1])
        self.update()

    def _corners(self, rates: Steps) -> list[QPointF]:
        seconds, percents = self.axis.outline(rates)
        return list(map(QPointF, seconds.tolist(), percents.tolist()))

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = current_theme()
        right = self.width() - 1
        floor = self.height() - 1
        top = _HEADROOM * max(1.0, self._line.boundingRect().bottom(), self._band.boundingRect().bottom())
        to_pixels = QTransform(right / self.axis.reach, 0, 0, -floor / top, 0, floor)
        with QPainter(self) as painter:
            if self.hasFocus():
                draw_box(painter, QRectF(0, 0, right, floor), None, theme.blue, 0)
            painter.setPen(NO_PEN)
            painter.setBrush(faded(theme.blue, 0.18))
            painter.drawPolygon(to_pixels.map(self._band))
            painter.setPen(QPen(theme.blue, 1))
            painter.drawPolyline(to_pixels.map(self._line))
            if self._has_marker:
                x = round(right * self.axis.limit / self.axis.reach)
                painter.fillRect(x, 0, 1, self.height(), theme.cursor)
                align: Align = "right" if x > 0.8 * right else "left"
                x += -5 if align == "right" else 5
                draw_text(painter, x, floor - 9, f"{number(self.axis.limit)} s", theme.cursor, "small", align)

    def _seconds_at(self, event: QMouseEvent) -> float:
        return self.axis.reach * event.position().x() / max(1, self.width() - 1)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.axis.press(self._seconds_at(event))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.axis.drag(self._seconds_at(event))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.axis.release()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _STEPS:
            self.axis.step(_STEPS[event.key()])
        else:
            event.ignore()
