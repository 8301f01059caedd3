"""Draws what the lanes show of teams and lives."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QPainter

from debugger.analysis.timeline.scoreboard import Deaths, teams_by_player
from debugger.views.kit.glyphs import draw_glyph
from debugger.views.kit.painting import Face, draw_text, keeping_ends
from debugger.views.kit.theme import Theme, mix, team_colour
from debugger.views.kit.time_axis import TimeAxis
from debugger.workspace.workspace import Workspace

_CROSS = 9


class LivesPainter:
    def __init__(self, painter: QPainter, workspace: Workspace, axis: TimeAxis, theme: Theme) -> None:
        self._painter = painter
        self._workspace = workspace
        self._axis = axis
        self._theme = theme
        match = workspace.recording.match
        self.teams = teams_by_player(match)
        self._colours = {
            team: team_colour(team, place, theme) for place, team in enumerate(match.scoring.teams)
        }
        self._hatch = QBrush(mix(theme.muted, theme.panel, 0.3), Qt.BrushStyle.BDiagPattern)

    def draw_name(self, player: str, lane: QRectF, heads_team: bool) -> None:
        """A team's name stands over its first player's, and its colour runs down beside them all."""
        painter = self._painter
        room = self._axis.left - 14
        y = lane.center().y()
        if (team := self.teams.get(player)) is not None:
            gap = 3 * heads_team
            painter.fillRect(QRectF(2, lane.top() + gap, 3, lane.height() - gap), self._colours[team])
            if heads_team:
                draw_text(painter, 9, y - 6, team, self._colours[team], "small_bold", room=room)
                y += 6
        is_dead = player in self._workspace.moment.flow.dead
        face: Face = "bold" if player == self._workspace.focus.player else "normal"
        ink = self._theme.muted if is_dead else self._theme.text
        width = draw_text(painter, 9, y, keeping_ends(player, room, face), ink, face)
        if is_dead:
            painter.fillRect(QRectF(8, round(y), width + 2, 1), ink)

    def draw_deaths(self, player: str, lane: QRectF) -> None:
        """Hatched while the player is dead, from a cross where there is room for one."""
        axis = self._axis
        covered = 0.0
        for death in self._workspace.recording.derived(Deaths).between(player, axis.start, axis.end):
            left = axis.clamped_x(death.start)
            right = max(left + 1, axis.clamped_x(death.end))
            if right < covered + 1:
                continue
            covered = right
            self._painter.fillRect(QRectF(left, lane.top() + 2, right - left, lane.height() - 5), self._hatch)
            if death.start >= axis.start and right - left >= _CROSS:
                draw_glyph(self._painter, "cross", left, lane.center().y(), self._theme.muted, _CROSS + 2)
