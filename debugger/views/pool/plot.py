"""Busy and idle hosts over time, with creations and trims, on the shared time axis."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPolygonF,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from debugger.analysis.timeline.pool_series import Burst, bursts, pool_bins
from debugger.model.basics.columns import Array
from debugger.views.kit.glyphs import draw_glyph
from debugger.views.kit.painting import NO_PEN, draw_text, polygon, text_width
from debugger.views.kit.theme import Theme, current_theme, faded, mix
from debugger.views.kit.time_axis import TimeAxis, cursor_sweep, draw_cursor, turn_wheel, veil_future
from debugger.views.pool.chance import draw_chance
from debugger.views.shell import Shell

# Room for a row of creations and a row of trims.
_TOP = 28
_BOTTOM = 2
_BIN_PIXELS = 3


class PoolPlot(QWidget):
    """Paints itself, since a pyqtgraph scene is painted twice for each change of its range."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self._workspace = shell.workspace
        self._drawn: object = None
        self._cursor = shell.workspace.cursor
        self._selection = shell.workspace.selection
        self.created: list[Burst] = []
        self.trimmed: list[Burst] = []
        self._peak = 0
        self._total = QPolygonF()
        self._busy = QPolygonF()
        self._ghost = QPolygonF()
        self.setAccessibleName("Busy and idle hosts over time")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(320, 74)

    def axis(self) -> TimeAxis:
        return TimeAxis.across(self._workspace, self.width())

    def refresh(self) -> None:
        workspace = self._workspace
        axis = self.axis()
        drawn = (
            workspace.recording.loot,
            workspace.baseline.loot,
            axis.start,
            axis.end,
            axis.left,
            self.size(),
        )
        if drawn != self._drawn:
            self._drawn = drawn
            self._set_curves(axis)
            self.update()
        elif (workspace.cursor, workspace.selection) != (self._cursor, self._selection):
            self.update(cursor_sweep(axis, self._cursor.tick, workspace.cursor.tick, self.height()))
            # The chance at the cursor.
            self.update(round(axis.right), 0, self.width(), self.height())
        self._cursor = workspace.cursor
        self._selection = workspace.selection

    def _set_curves(self, axis: TimeAxis) -> None:
        recording = self._workspace.recording
        baseline = self._workspace.baseline
        room = max(1, int(axis.right - axis.left) // _BIN_PIXELS)
        bins = pool_bins(recording.loot, axis.start, axis.end, room)
        self._peak = int(bins.total.max())
        self._ghost = QPolygonF()
        if baseline.loot is not recording.loot and baseline.match.tick_rate == recording.match.tick_rate:
            old = pool_bins(baseline.loot, axis.start, axis.end, room).total
            self._peak = max(self._peak, int(old.max()))
            self._ghost = self._outline(axis, bins.edges, old)
        self._total = self._outline(axis, bins.edges, bins.total)
        self._busy = self._outline(axis, bins.edges, bins.busy)
        self.created, self.trimmed = (
            bursts(bins.edges, counts, lambda hosts: _label_width(hosts) / axis.scale)
            for counts in (bins.created, bins.trimmed)
        )

    def _outline(self, axis: TimeAxis, edges: Array, hosts: Array) -> QPolygonF:
        """Up from the floor, along the top of each bin, and down again. A flat stretch needs no corners."""
        floor = self.height() - _BOTTOM
        levels = floor - np.concatenate([[0], hosts, [0]]) * ((floor - _TOP) / max(1, self._peak))
        steps = np.flatnonzero(np.diff(levels))
        xs = np.interp(edges[steps], (axis.start, axis.end), (axis.left, axis.right)).repeat(2)
        ys = np.column_stack([levels[steps], levels[steps + 1]]).ravel()
        return polygon(xs, ys)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = current_theme()
        axis = self.axis()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.panel)
            painter.setPen(NO_PEN)
            for outline, colour in zip((self._total, self._busy), _fills(theme), strict=True):
                painter.setBrush(colour)
                painter.drawPolygon(outline)
            painter.setPen(QPen(theme.text, 1, Qt.PenStyle.DashLine))
            # Without the outline's two sides, which are no change of the pool's.
            painter.setClipRect(QRectF(axis.left + 1, 0, axis.right - axis.left - 2, self.height()))
            painter.drawPolyline(self._ghost)
            painter.setClipping(False)
            self._draw_overlay(painter, axis, theme)

    def _draw_overlay(self, painter: QPainter, axis: TimeAxis, theme: Theme) -> None:
        height = self.height()
        tick = self._workspace.cursor.tick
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

    def resizeEvent(self, event: QResizeEvent) -> None:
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
