"""Every host as a cell, shrinking until they all fit."""

import math

import numpy as np
from PySide6.QtCore import QPoint, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QImage, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from debugger.analysis.timeline.hosts import STATUSES, Status, statuses
from debugger.model.basics.columns import Array
from debugger.model.engine.loot.records import Host
from debugger.model.engine.loot.state import LootState
from debugger.views.kit.glyphs import draw_countdown, draw_glyph
from debugger.views.kit.painting import draw_box, draw_text, make_opaque, smooth
from debugger.views.kit.theme import DARK, Theme, current_theme, mix

_LEGEND_HEIGHT = 30
_LARGEST_PITCH = 30
# Smaller cells are plain colour, drawn as one image.
_SMALLEST_DRAWN = 15
_ON_CELL = QColor("white")


def status_looks(theme: Theme) -> dict[Status, tuple[str, QColor]]:
    """The glyph and colour of each status."""
    return {
        "Waiting": ("clock", theme.orange),
        "Live": ("dot", theme.blue),
        "Flying": ("arrow", theme.green),
        "Pooled": ("ring", theme.muted),
        "Flagged": ("cross", theme.red),
    }


class HostGrid(QWidget):
    host_chosen = Signal(int)
    menu_requested = Signal(int, QPoint)

    def __init__(self, state: LootState) -> None:
        super().__init__()
        self._state = state
        self._codes = statuses(state, state.hosts.rows)
        self._selected: int | None = None
        self.setAccessibleName("Hosts as cells; the table beside it lists the same")
        self.setMinimumWidth(128)
        make_opaque(self)

    def show_hosts(self, state: LootState, codes: Array, selected: int | None) -> None:
        """`codes` are the hosts' statuses, as places in STATUSES."""
        self._state = state
        self._codes = codes
        self._selected = selected
        self.update()

    def cell(self, place: int) -> QRectF:
        """Where the host at this place is drawn."""
        pitch, columns = self._arrangement()
        gap = 3 if pitch >= _SMALLEST_DRAWN else 1 if pitch > 2 else 0
        return QRectF(8 + place % columns * pitch, 3 + place // columns * pitch, pitch - gap, pitch - gap)

    def _arrangement(self) -> tuple[int, int]:
        width = max(1, self.width() - 10)
        height = self.height() - _LEGEND_HEIGHT - 3
        pitch = _LARGEST_PITCH
        while pitch > 1 and (width // pitch) * (height // pitch) < len(self._state.hosts):
            pitch -= 1
        return pitch, max(1, width // pitch)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = current_theme()
        hosts = self._state.hosts
        looks = status_looks(theme)
        # On white, a paler cell would lose its white sign.
        share = 0.65 if theme is DARK else 0.85
        fills = {
            status: mix(colour, theme.panel, 0.2 if status == "Pooled" else share)
            for status, (_, colour) in looks.items()
        }
        with QPainter(self) as painter:
            if self._arrangement()[0] >= _SMALLEST_DRAWN:
                self._draw_cells(smooth(painter), fills, theme)
            else:
                self._draw_image(painter, fills)
            if self._selected in hosts:
                box = self.cell(list(hosts).index(self._selected or 0)).adjusted(-1, -1, 1, 1)
                draw_box(smooth(painter), box, None, QPen(theme.cursor, 1.5), 4)
            for place, (status, (glyph, colour)) in enumerate(list(looks.items())[:4]):
                x = 13 + place % 2 * 64
                y = self.height() - 22 + place // 2 * 14
                draw_glyph(painter, glyph, x, y, colour, 9)
                draw_text(painter, x + 8, y, status.lower(), theme.muted, "small")

    def _draw_cells(self, painter: QPainter, fills: dict[Status, QColor], theme: Theme) -> None:
        pitch, columns = self._arrangement()
        first = self.cell(0)
        looks = status_looks(theme)
        hosts = self._state.hosts
        for place, (number, code) in enumerate(zip(hosts, self._codes, strict=True)):
            status = STATUSES[code]
            box = first.translated(place % columns * pitch, place // columns * pitch)
            x = box.center().x()
            y = box.center().y()
            draw_box(painter, box, fills[status], radius=4)
            if status == "Pooled" and (share := self._share_left(hosts[number])):
                draw_countdown(painter, x, y, pitch * 0.24, share, theme.muted)
            else:
                glyph = "dash" if status == "Pooled" else looks[status][0]
                draw_glyph(
                    painter, glyph, x, y, theme.muted if status == "Pooled" else _ON_CELL, min(11, pitch - 7)
                )

    def _share_left(self, host: Host) -> float:
        return max(0, host.deadline - self._state.tick) / max(1, host.deadline - host.pooled_at)

    def _draw_image(self, painter: QPainter, fills: dict[Status, QColor]) -> None:
        pitch, columns = self._arrangement()
        state = self._state
        colours = np.array([fills[status].rgba() for status in STATUSES], np.uint32)
        cells = np.zeros(math.ceil(len(state.hosts) / columns) * columns, np.uint32)
        cells[: len(state.hosts)] = colours[self._codes]
        pixels = cells.reshape(-1, columns).repeat(pitch, 0).repeat(pitch, 1)
        if pitch > 2:
            pixels[pitch - 1 :: pitch, :] = pixels[:, pitch - 1 :: pitch] = 0
        image = QImage(
            pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_ARGB32_Premultiplied
        )
        painter.drawImage(self.cell(0).topLeft(), image)

    def _host_at(self, point: QPoint) -> int | None:
        pitch, columns = self._arrangement()
        column = (point.x() - 8) // pitch
        row = (point.y() - 3) // pitch
        inside = 0 <= column < columns and 0 <= row * columns + column < len(self._state.hosts)
        return list(self._state.hosts)[row * columns + column] if inside else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (
            host := self._host_at(event.position().toPoint())
        ):
            self.host_chosen.emit(host)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if host := self._host_at(event.pos()):
            self.menu_requested.emit(host, event.globalPos())
