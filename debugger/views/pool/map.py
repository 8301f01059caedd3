"""Agents and loot from above, at the cursor. As in Unreal's top view, X is up and Y is to the right."""

import math

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QWidget

from debugger.analysis.timeline.places import (
    AgentPlace,
    LootPlace,
    Places,
    has_positions,
    places_at,
    usual_positions,
)
from debugger.model.basics.columns import Array
from debugger.model.basics.wording import number
from debugger.model.document.fields import Vector
from debugger.views.kit.glyphs import draw_glyph
from debugger.views.kit.painting import draw_text, smooth, text_width
from debugger.views.kit.theme import Theme, current_theme, faded
from debugger.views.kit.widgets import tooltip
from debugger.views.pool.grid import status_looks
from debugger.workspace.workspace import Workspace

_FOOT = 34
_PICK_PIXELS = 9
_GRID_PIXELS = 50
# The least and the most that the view may span, in cm.
_SPANS = (100.0, 1e10)
_NOTHING_HERE = "No agent or loot is here at this time."
_NO_POSITIONS = "This match gives no positions, so all is drawn at the origin."
_HOW = "Click to select. The wheel zooms, dragging pans, and a double click fits. Up and Down select loot."


class LootMap(QWidget):
    menu_requested = Signal(object, QPoint)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.places = Places([], [], 0)
        # Why the map shows nothing, or nothing true.
        self.hint = ""
        self._workspace = workspace
        # X and Y at the middle, and the centimetres across the shorter side. None frames the whole match.
        self._view: tuple[float, float, float] | None = None
        self._hovered: AgentPlace | LootPlace | None = None
        self._dragged_from: QPointF | None = None
        self.setAccessibleName("Map of agents and loot")
        self.setToolTip(tooltip(_HOW))
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setProperty("arrows", True)
        self.setMinimumWidth(200)
        workspace.opened.connect(self._forget_view)

    def refresh(self) -> None:
        workspace = self._workspace
        self.places = places_at(
            workspace.moment.loot, workspace.recording.match.tick_rate, workspace.focus.host
        )
        self._hovered = None
        self.hint = self._hint()
        if self._view is None:
            # A few strays must not shrink the crowd.
            self._fit(np.percentile(usual_positions(workspace.recording), (1, 99), axis=0))
        self.update()

    def _hint(self) -> str:
        if not self.places.agents and not self.places.loot:
            return _NOTHING_HERE
        return "" if self._workspace.recording.derived(has_positions) else _NO_POSITIONS

    def point_of(self, position: Vector) -> QPointF:
        """In pixels. Far outside the widget it is held at a distance that Qt can draw to."""
        x, y, _ = self._view or (0, 0, 0)
        across = self.width() / 2 + (position[1] - y) * self._scale
        down = (self.height() - _FOOT) / 2 - (position[0] - x) * self._scale
        return QPointF(min(max(across, -1e6), 1e6), min(max(down, -1e6), 1e6))

    @property
    def selected(self) -> AgentPlace | LootPlace | None:
        """The selected agent or item, or else the selected host's."""
        workspace = self._workspace
        places: list[AgentPlace | LootPlace] = [*self.places.loot, *self.places.agents]
        host = workspace.focus.host
        held = (place for place in self.places.loot if host is not None and place.host == host)
        return next((place for place in places if place.subject == workspace.selection), next(held, None))

    @property
    def _scale(self) -> float:
        """Pixels a centimetre."""
        return max(1, min(self.width(), self.height() - _FOOT)) / (self._view[2] if self._view else 1)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = current_theme()
        with QPainter(self) as painter:
            self._draw_foot(painter, theme)
            painter.setClipRect(QRectF(4, 0, self.width() - 4, self.height() - _FOOT))
            self._draw_grid(painter, theme)
            for agent, position in self.places.agents:
                at = self.point_of(position)
                glyph, colour = ("cross", theme.red) if agent.state == "Dying" else ("square", theme.muted)
                draw_glyph(painter, glyph, at.x(), at.y(), colour, 7)
            looks = status_looks(theme)
            for loot in self.places.loot:
                at = self.point_of(loot.position)
                glyph, colour = looks[loot.status]
                draw_glyph(painter, glyph, at.x(), at.y(), colour, 9)
            smooth(painter).setPen(QPen(theme.pink, 2))
            for loot in self.places.loot:
                if loot.parent is not None:
                    at = self.point_of(loot.position)
                    painter.drawLine(self.point_of(loot.parent), at)
                    draw_glyph(painter, "diamond", at.x(), at.y(), theme.pink, 9)
            self._draw_selection(painter, theme)

    def _draw_grid(self, painter: QPainter, theme: Theme) -> None:
        step = 10.0 ** math.ceil(math.log10(_GRID_PIXELS / self._scale))
        step /= 2 if step * self._scale >= 2 * _GRID_PIXELS else 1
        pitch = step * self._scale
        x, y, _ = self._view or (0, 0, 0)
        corner = self.point_of((x // step * step, y // step * step, 0))
        for left in np.arange(corner.x() % pitch, self.width(), pitch):
            painter.fillRect(QRectF(round(left), 0, 1, self.height()), faded(theme.line, 0.6))
        for top in np.arange(corner.y() % pitch, self.height(), pitch):
            painter.fillRect(QRectF(0, round(top), self.width(), 1), faded(theme.line, 0.6))
        note = f"X up, Y right, grid {number(step / 100)} m"
        note += f". {self.places.left_out:,} more not drawn" * bool(self.places.left_out)
        draw_text(painter, 9, 9, note, theme.muted, "small")
        draw_text(painter, 9, 24, self.hint, theme.orange, "small", room=self.width() - 12)

    def _draw_selection(self, painter: QPainter, theme: Theme) -> None:
        if (chosen := self.selected) is None:
            return
        at = self.point_of(chosen.position)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(theme.cursor, 1.5))
        painter.drawEllipse(at, 8, 8)
        if isinstance(chosen, LootPlace) and chosen.origin != chosen.position:
            origin = self.point_of(chosen.origin)
            painter.setPen(QPen(theme.cursor, 1, Qt.PenStyle.DashLine))
            painter.drawLine(origin, at)
            draw_glyph(painter, "plus", origin.x(), origin.y(), theme.cursor, 11)
            side = 1 if origin.x() >= at.x() else -1
            draw_text(
                painter,
                origin.x() + 9 * side,
                origin.y(),
                "SpawnOrigin",
                theme.cursor,
                "small",
                "left" if side > 0 else "right",
            )

    def _draw_foot(self, painter: QPainter, theme: Theme) -> None:
        looks = status_looks(theme)
        key = {
            "agent": ("square", theme.muted),
            "dying": ("cross", theme.red),
            "waiting": looks["Waiting"],
            "loot": looks["Live"],
            "flying": looks["Flying"],
            "attached": ("diamond", theme.pink),
        }
        x = 13.0
        for name, (glyph, colour) in key.items():
            draw_glyph(painter, glyph, x, self.height() - 8, colour, 9)
            draw_text(painter, x + 8, self.height() - 8, name, theme.muted, "small")
            x += text_width(name, "small") + 24
        if (place := self._hovered or self.selected) is not None:
            text = place.text(self._workspace.recording)
            draw_text(painter, 8, self.height() - 24, text, theme.text, "small", room=self.width() - 12)

    def _place_near(self, at: QPointF) -> AgentPlace | LootPlace | None:
        """Loot comes before an agent on the same spot."""

        def distance(place: AgentPlace | LootPlace) -> float:
            return (self.point_of(place.position) - at).manhattanLength()

        places: list[AgentPlace | LootPlace] = [*self.places.loot, *self.places.agents]
        nearest = min(places, key=distance, default=None)
        return nearest if nearest is not None and distance(nearest) <= _PICK_PIXELS else None

    def _fit(self, positions: Array) -> None:
        x, y, _ = (positions.min(axis=0) + positions.max(axis=0)) / 2
        self._view = float(x), float(y), max(1000.0, 1.15 * float(np.ptp(positions[:, :2], axis=0).max()))

    def _forget_view(self) -> None:
        self._view = None

    def _move(self, by: QPointF, factor: float = 1) -> None:
        """Pan by so many pixels, then zoom about the middle."""
        if self._view is not None:
            x, y, span = self._view
            self._view = (
                x + by.y() / self._scale,
                y - by.x() / self._scale,
                min(max(span * factor, _SPANS[0]), _SPANS[1]),
            )
            self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._dragged_from = event.position()
            if (place := self._place_near(event.position())) is not None:
                self._workspace.select(place.subject)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton and self._dragged_from is not None:
            self._move(event.position() - self._dragged_from)
            self._dragged_from = event.position()
        elif (place := self._place_near(event.position())) is not self._hovered:
            self._hovered = place
            self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        positions = [place.position for group in (self.places.agents, self.places.loot) for place in group]
        if positions:
            self._fit(np.array(positions))
            self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        from_middle = event.position() - QPointF(self.width() / 2, (self.height() - _FOOT) / 2)
        self._move(-from_middle, 0.8 ** (event.angleDelta().y() / 120))
        self._move(from_middle)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        steps = {Qt.Key.Key_Up.value: -1, Qt.Key.Key_Down.value: 1}
        zooms = {Qt.Key.Key_Plus.value: 0.8, Qt.Key.Key_Minus.value: 1.25}
        loot = self.places.loot
        chosen = self.selected
        if event.key() in steps and loot:
            place = loot.index(chosen) + steps[event.key()] if isinstance(chosen, LootPlace) else 0
            self._workspace.select(loot[place % len(loot)].subject)
        elif event.key() in zooms:
            self._move(QPointF(), zooms[event.key()])
        else:
            event.ignore()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        place = self._place_near(QPointF(event.pos()))
        self.menu_requested.emit(place and place.subject, event.globalPos())
