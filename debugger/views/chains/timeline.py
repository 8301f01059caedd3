"""The ruler, phase bands and lanes: where things are, and drawing them."""

from itertools import pairwise, takewhile

from PySide6.QtCore import QPointF, QRect, QRectF
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QRegion, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from debugger.analysis.timeline.lanes import Lanes
from debugger.analysis.timeline.phase_history import PhaseHistory
from debugger.model.engine.events import Event
from debugger.model.engine.flow.events import Eliminated
from debugger.views.chains.lane_painter import WIDEST_BADGE, LanePainter, dot_y
from debugger.views.chains.lives import LivesPainter
from debugger.views.kit.bands import band_boxes, draw_bands
from debugger.views.kit.painting import NO_BRUSH, draw_box, draw_hint, draw_text, smooth
from debugger.views.kit.theme import Theme, current_theme, mix
from debugger.views.kit.time_axis import (
    RIGHT_GUTTER,
    TimeAxis,
    cursor_sweep,
    draw_cursor,
    draw_marks,
    veil_future,
)
from debugger.workspace.workspace import Workspace

RULER_HEIGHT = 24
_BAND_PITCH = 16
_NARROWEST_PITCH = 20
_WIDEST_PITCH = 56
_MOST_BAND_ROWS = 4
_GRAB_PIXELS = 7


class Timeline(QAbstractScrollArea):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.players: list[str] = []
        self.empty_text = ""
        self.workspace = workspace
        self._drawn: object = None
        self._drawn_tick = 0
        self._drawn_dead: set[str] = set()
        self.setAccessibleName("Chain timeline")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setMinimumSize(320, 90)

    def axis(self) -> TimeAxis:
        # The whole width, so that the scroll bar takes from the gutter and the plots stay aligned.
        return TimeAxis.across(self.workspace, self.width())

    def band_rows(self) -> list[tuple[float, float]]:
        """The top and height of each row of phase bands."""
        count = min(_MOST_BAND_ROWS, len(self.workspace.recording.derived(PhaseHistory).rows))
        return [(RULER_HEIGHT + row * _BAND_PITCH, _BAND_PITCH - 1) for row in range(count)]

    @property
    def lanes_top(self) -> int:
        return RULER_HEIGHT + len(self.band_rows()) * _BAND_PITCH + 2

    @property
    def pitch(self) -> int:
        """The height of one lane."""
        fitting = (self.viewport().height() - self.lanes_top) // max(1, len(self.players))
        return min(_WIDEST_PITCH, max(_NARROWEST_PITCH, fitting))

    def lane_top(self, place: int) -> int:
        return self.lanes_top + place * self.pitch - self.verticalScrollBar().value()

    def show_players(self, players: list[str]) -> None:
        """Give these players a lane each, and repaint whatever has changed."""
        self.players = players
        bar = self.verticalScrollBar()
        room = self.viewport().height() - self.lanes_top
        bar.setRange(0, max(0, len(players) * self.pitch - room))
        bar.setPageStep(max(1, room))
        bar.setSingleStep(self.pitch)
        self.viewport().update(self._changed_region())

    def _changed_region(self) -> QRegion:
        """What must be painted again. A step changes only the cursor's surroundings and the gutters."""
        workspace = self.workspace
        recording = workspace.recording
        axis = self.axis()
        drawn = (
            (recording.flow, recording.differing_ghost, workspace.baseline.flow),
            (axis.start, axis.end, workspace.span.marks.copy()),
            (self.players, self.empty_text, workspace.selection, workspace.moment.rules.chains),
        )
        dead = set(workspace.moment.flow.dead)
        region = QRegion(self.viewport().rect())
        if drawn == self._drawn:
            sweep = cursor_sweep(axis, self._drawn_tick, workspace.cursor.tick, self.height())
            # A badge changes its look as the cursor passes its kill.
            region = QRegion(sweep.adjusted(0, 0, WIDEST_BADGE, 0)) + self._states_box(axis)
            if dead != self._drawn_dead:
                region += self._names_box(axis)
        self._drawn = drawn
        self._drawn_tick = workspace.cursor.tick
        self._drawn_dead = dead
        return region

    def _names_box(self, axis: TimeAxis) -> QRect:
        return QRect(0, 0, round(axis.left), self.height())

    def _states_box(self, axis: TimeAxis) -> QRect:
        return QRect(round(axis.right) + 8, 0, RIGHT_GUTTER, self.height())

    def reveal(self, player: str) -> None:
        """Scroll the player's lane into view."""
        if player in self.players:
            bar = self.verticalScrollBar()
            top = self.players.index(player) * self.pitch
            bar.setValue(max(min(bar.value(), top), top + self.pitch - bar.pageStep()))

    def player_at(self, y: float) -> str | None:
        place = int((y - self.lane_top(0)) // self.pitch)
        return self.players[place] if y >= self.lanes_top and 0 <= place < len(self.players) else None

    def kill_point(self, player: str, tick: int) -> QPointF:
        """Where a kill by this player on this tick is drawn."""
        return QPointF(self.axis().x(tick), dot_y(self.lane_top(self.players.index(player)), self.pitch))

    def event_at(self, point: QPointF) -> Event | None:
        """The elimination, or the start of the phase, under a point."""
        recording = self.workspace.recording
        axis = self.axis()
        player = self.player_at(point.y())
        if not axis.holds(point.x()):
            return None
        if player is None:
            bands = [
                band for box, band in band_boxes(recording, axis, self.band_rows()) if box.contains(point)
            ]
            return recording.find(bands[-1].began.run) if bands else None
        tick = axis.tick(point.x())
        reach = _GRAB_PIXELS / axis.scale
        # A badge stands to the right of its kill.
        above = point.y() < self.kill_point(player, 0).y() - 3
        steps = recording.derived(Lanes).between(player, tick - reach * (4 if above else 1), tick + reach)
        return recording.cause_of(min(steps, key=lambda step: abs(step.tick - tick))) if steps else None

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.show_players(self.players)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = current_theme()
        workspace = self.workspace
        axis = self.axis()
        area = QRectF(self.viewport().rect())
        top = self.lanes_top
        bottom = area.bottom() if self.players else top
        with QPainter(self.viewport()) as painter:
            for x, text in axis.ruler(workspace.recording.match.tick_rate):
                painter.fillRect(QRectF(round(x), top, 1, bottom - top), theme.raised)
                draw_text(painter, x, 8, text, theme.muted, "small", "centre")
            draw_bands(
                smooth(painter),
                workspace.recording,
                axis,
                self.band_rows(),
                theme,
                workspace.focus.tag,
                workspace.phase_colours,
            )
            area.setTop(top)
            if self.players:
                self._draw_lanes(painter, axis, area, event.region(), theme)
            else:
                draw_hint(painter, area, self.empty_text, theme.muted)
            painter.setClipping(False)
            draw_cursor(painter, axis, workspace.cursor.tick, 15, bottom, theme)
            draw_marks(painter, workspace.span, axis, RULER_HEIGHT - 5, theme)

    def _draw_lanes(
        self, painter: QPainter, axis: TimeAxis, area: QRectF, exposed: QRegion, theme: Theme
    ) -> None:
        workspace = self.workspace
        pitch = self.pitch
        origin = self.lane_top(0)
        first = self.verticalScrollBar().value() // pitch
        shown = enumerate(self.players[first : first + int(area.height()) // pitch + 2], first)
        lanes = [(player, origin + place * pitch) for place, player in shown]
        has_names = exposed.intersects(self._names_box(axis))
        stretch = (exposed - self._states_box(axis)).boundingRect()
        lane_painter = LanePainter(painter, workspace, axis, stretch, theme)
        lives = LivesPainter(painter, workspace, axis, theme)
        # The top lane in view names its team too, since the team's first may have scrolled away.
        names = [None, *(player for player, top in lanes if top > area.top() - 4)]
        heads = {
            name
            for above, name in pairwise(names)
            if lives.teams.get(above or "") != lives.teams.get(name or "")
        }
        painter.setClipRect(area)
        for player, top in lanes:
            is_selected = player == workspace.focus.player
            painter.fillRect(QRectF(8, top + pitch - 1, area.width() - 16, 1), theme.raised)
            if is_selected:
                draw_box(
                    painter, QRectF(2, top, area.width() - 4, pitch), mix(theme.selection, theme.panel, 0.6)
                )
            if has_names:
                lives.draw_name(player, QRectF(0, top, area.width(), pitch), player in heads)
            lane_painter.draw_state(player, top, pitch)
        painter.setClipRect(QRectF(axis.left - 5, area.top(), axis.right - axis.left + 10, area.height()))
        for player, top in lanes:
            lives.draw_deaths(player, QRectF(0, top, area.width(), pitch))
            lane_painter.draw_history(player, top, pitch)
        veil_future(painter, axis, workspace.cursor.tick, area.top(), area.bottom(), theme)
        self._ring_selection(painter, theme)

    def _ring_selection(self, painter: QPainter, theme: Theme) -> None:
        focus = self.workspace.focus
        recording = self.workspace.recording
        if focus.event is None or focus.player not in self.players:
            return
        tick = focus.event.tick
        same_tick = takewhile(lambda cause: cause.tick == tick, recording.causes(focus.event))
        kill = next((e for e in (focus.event, *same_tick) if isinstance(e, Eliminated)), None)
        if kill is not None and kill.kill.instigator in self.players:
            painter.setPen(QPen(theme.cursor, 1.5))
            painter.setBrush(NO_BRUSH)
            painter.drawEllipse(self.kill_point(kill.kill.instigator or "", kill.tick), 6.5, 6.5)
