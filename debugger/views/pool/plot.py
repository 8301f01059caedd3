"""Busy and idle hosts over time, with creations and trims, on the shared time axis."""

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QContextMenuEvent, QMouseEvent, QPainter, QResizeEvent, QWheelEvent

from debugger.analysis.timeline.pool_series import Burst, bursts, pool_bins
from debugger.views.kit.glyphs import draw_glyph
from debugger.views.kit.painting import draw_text, text_width
from debugger.views.kit.theme import Theme, current_theme, faded, mix
from debugger.views.kit.time_axis import TimeAxis, draw_cursor, turn_wheel, veil_future
from debugger.views.pool.chance import draw_chance
from debugger.views.shell import Shell

# Room for a row of creations and a row of trims.
_TOP = 28
_BIN_PIXELS = 3


class PoolPlot(pg.GraphicsView):  # type: ignore[misc]
    def __init__(self, shell: Shell) -> None:
        # GraphicsView calls resizeEvent while it is being built.
        self._box: pg.ViewBox | None = None
        super().__init__()
        self._shell = shell
        self._workspace = shell.workspace
        self._drawn: object = None
        self._overlay: object = None
        self.created: list[Burst] = []
        self.trimmed: list[Burst] = []
        self._peak = 0
        self._box = pg.ViewBox(enableMouse=False, enableMenu=False)
        self.addItem(self._box)
        self._total, self._busy, self._ghost = curves = [
            pg.PlotCurveItem([0, 1], [0], stepMode="center") for _ in range(3)
        ]
        for curve in curves:
            self._box.addItem(curve, ignoreBounds=True)
        self.setAccessibleName("Busy and idle hosts over time")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.setMinimumSize(320, 74)

    def axis(self) -> TimeAxis:
        return TimeAxis.across(self._workspace, self.width())

    def refresh(self) -> None:
        workspace, axis, theme = self._workspace, self.axis(), current_theme()
        drawn = (
            workspace.recording.loot,
            workspace.baseline.loot,
            axis.start,
            axis.end,
            axis.left,
            self.size(),
            theme,
        )
        if drawn != self._drawn and self._box is not None:
            self._drawn = drawn
            self._set_curves(self._box, axis, theme)
        overlay = drawn, workspace.cursor, workspace.selection
        if overlay != self._overlay:
            self._overlay = overlay
            self.viewport().update()

    def _set_curves(self, box: pg.ViewBox, axis: TimeAxis, theme: Theme) -> None:
        recording, baseline = self._workspace.recording, self._workspace.baseline
        room = max(1, int(axis.right - axis.left) // _BIN_PIXELS)
        bins = pool_bins(recording.loot, axis.start, axis.end, room)
        self._peak = int(bins.total.max())
        has_ghost = (
            baseline.loot is not recording.loot and baseline.match.tick_rate == recording.match.tick_rate
        )
        self._ghost.setVisible(has_ghost)
        if has_ghost:
            old = pool_bins(baseline.loot, axis.start, axis.end, room).total
            self._peak = max(self._peak, int(old.max()))
            self._ghost.setData(bins.edges, old, pen=pg.mkPen(theme.text, style=Qt.PenStyle.DashLine))
        for curve, values, colour in zip(
            (self._total, self._busy), (bins.total, bins.busy), _fills(theme), strict=True
        ):
            curve.setData(bins.edges, values, pen=None, brush=colour, fillLevel=0)
        self.created, self.trimmed = (
            bursts(bins.edges, counts, lambda hosts: _label_width(hosts) / axis.scale)
            for counts in (bins.created, bins.trimmed)
        )
        self.setBackground(theme.panel)
        box.setGeometry(QRectF(axis.left, _TOP, axis.right - axis.left, self.height() - _TOP - 2))
        box.setRange(xRange=(axis.start, axis.end), yRange=(0, max(1, self._peak)), padding=0)

    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:
        theme, axis, height, tick = current_theme(), self.axis(), self.height(), self._workspace.cursor.tick
        painter.save()
        painter.resetTransform()
        idle, busy = _fills(theme)
        legend = (
            ("square", "idle", idle),
            ("square", "busy", busy),
            ("up", "created", theme.orange),
            ("down", "trimmed", theme.pink),
        )
        for place, (glyph, name, colour) in enumerate(legend):
            y = height - 9 - (3 - place) * min(18, (height - 16) / 3.6)
            draw_glyph(painter, glyph, 13, y, colour, 10)
            draw_text(painter, 22, y, name, theme.muted, "small")
        draw_text(painter, axis.left - 5, _TOP + 2, f"{self._peak:,}", theme.muted, "small", "right")
        for y, glyph, colour, found in (
            (6, "up", theme.orange, self.created),
            (19, "down", theme.pink, self.trimmed),
        ):
            for burst in found:
                x = axis.clamped_x(burst.start)
                # The line shows the stretch that the label adds up.
                painter.fillRect(QRectF(x, y + 6, axis.clamped_x(burst.end) - x, 1), faded(colour, 0.6))
                x = min(x, axis.right + 12 - _label_width(burst.hosts))
                draw_glyph(painter, glyph, x + 3, y, colour, 8)
                draw_text(painter, x + 9, y, f"{burst.hosts:,}", colour, "small_bold")
        veil_future(painter, axis, tick, _TOP, height, theme)
        draw_cursor(painter, axis, tick, 0, height, theme)
        draw_chance(
            painter,
            QRectF(axis.right + 14, 2, self.width() - axis.right - 24, height - 4),
            self._workspace,
            theme,
        )
        painter.restore()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self._box is not None:
            self.refresh()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.axis().holds(event.position().x()):
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self._workspace.seek(self.axis().nearest_tick(event.position().x()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn_wheel(event, self.axis(), self._workspace.span)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._shell.pop_up("pool", None, event.globalPos(), self.axis().nearest_tick(event.pos().x()))


def _fills(theme: Theme) -> tuple[QColor, QColor]:
    return mix(theme.muted, theme.panel, 0.32), mix(theme.blue, theme.panel, 0.7)


def _label_width(hosts: int) -> float:
    return 13 + text_width(f"{hosts:,}", "small_bold")
