"""Draws one player's lane: kills, draining windows, badges and near misses, then the state at the cursor."""

from bisect import bisect_left, bisect_right
from itertools import pairwise
from math import inf
from operator import attrgetter

from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from debugger.analysis.describe import accolade_name
from debugger.analysis.systems.registry import lane_marks
from debugger.analysis.systems.system import LaneMark
from debugger.analysis.timeline.lanes import Lanes
from debugger.model.basics.wording import seconds
from debugger.model.engine.flow.chains import ChainStepped, seconds_left
from debugger.views.kit.glyphs import draw_glyph
from debugger.views.kit.painting import NO_PEN, draw_box, draw_dot, draw_text, text_width
from debugger.views.kit.theme import Theme, mix
from debugger.views.kit.time_axis import RIGHT_GUTTER, TimeAxis
from debugger.workspace.workspace import Workspace

_RAMP_HEIGHT = 14
_BADGE_HEIGHT = 13
_MARK_SIZE = 10
# Pixels to the right of its kill that a badge may reach, and a badge with its words.
WIDEST_BADGE = 50
_WIDEST_LABEL = 150
# How much of its colour a badge ahead of the cursor has.
AHEAD_SHARE = 0.4
# Below this, a window is too narrow to see, and kills are drawn as strokes.
_NARROWEST_WINDOW = 9


def dot_y(top: float, height: float) -> float:
    """The height at which a lane's kills are drawn."""
    return top + height / 2 + 3


def _mark_tick(mark: LaneMark) -> int:
    return mark.event.tick


class LanePainter:
    def __init__(
        self, painter: QPainter, workspace: Workspace, axis: TimeAxis, exposed: QRect, theme: Theme
    ) -> None:
        """Kills and windows that cannot show in `exposed` are left out."""
        self._painter = painter
        self._workspace = workspace
        self._axis = axis
        self._theme = theme
        self._first_tick = max(axis.start, axis.tick(exposed.left() - _WIDEST_LABEL))
        self._last_tick = axis.tick(exposed.right() + _MARK_SIZE)
        self._lanes = lanes = workspace.recording.derived(Lanes)
        baseline = workspace.baseline.derived(Lanes)
        is_comparable = (
            workspace.baseline.flow is not workspace.recording.flow and baseline.rate == lanes.rate
        )
        ghost = workspace.recording.differing_ghost
        # What the rules give, where the lanes show a log that went otherwise.
        self._ruled = ghost.derived(Lanes) if ghost else None
        self._baseline = baseline if is_comparable else None
        self._fills = [mix(colour, theme.panel, 0.6) for colour in (theme.blue, theme.orange)]
        self._ghost_pen = QPen(theme.text, 1, Qt.PenStyle.DashLine)
        limit = workspace.moment.rules.chains.chain_time_limit
        self._is_dense = max(limit, 3) * lanes.rate * axis.scale < _NARROWEST_WINDOW

    def draw_history(self, player: str, top: float, height: float) -> None:
        """The lane's kills, windows and marks along the time axis."""
        steps = self._lanes.showing(player, self._axis.start, self._axis.end)
        y = dot_y(top, height)
        if self._is_dense:
            self._draw_strokes(steps, y)
        else:
            self._draw_steps(steps, top, height)
        self._draw_marks(player, steps, min(y + _RAMP_HEIGHT, top + height - 1) - 5)

    def _draw_marks(self, player: str, steps: list[ChainStepped], y: float) -> None:
        """What other systems mark, under the kills. Where they crowd, the words go and then the signs."""
        axis = self._axis
        marks = self._workspace.recording.derived(lane_marks).get(player, [])
        first = bisect_left(marks, axis.start, key=_mark_tick)
        shown = marks[first : bisect_right(marks, axis.end, key=_mark_tick)]
        edges = [*(axis.x(mark.event.tick) for mark in shown), inf]
        for mark, (x, next_x) in zip(shown, pairwise(edges), strict=True):
            colour = getattr(self._theme, mark.look.colour)
            if next_x - x >= _MARK_SIZE / 2:
                draw_glyph(self._painter, mark.look.glyph, x, y, colour, _MARK_SIZE)
            kill = bisect_right(steps, mark.event.tick, key=attrgetter("tick"))
            room = min(next_x, axis.x(steps[kill].tick) if kill < len(steps) else inf) - x
            if not self._is_dense and room > text_width(mark.text, "small") + 2 * _MARK_SIZE:
                draw_text(self._painter, x + 7, y, mark.text, colour, "small")

    def _draw_steps(self, steps: list[ChainStepped], top: float, height: float) -> None:
        y = dot_y(top, height)
        floor = min(y + _RAMP_HEIGHT, top + height - 1)
        nexts = [*(self._axis.x(step.tick) for step in steps[1:]), float("inf")]
        for step in steps:
            if step.tick <= self._last_tick:
                self._draw_window(step, y, floor)
        for step, next_x in zip(steps, nexts, strict=False):
            if not self._first_tick <= step.tick <= self._last_tick:
                continue
            x = self._axis.x(step.tick)
            if step.counter:
                draw_dot(self._painter, x, y, 3.2, self._theme.text)
            else:
                draw_glyph(self._painter, "ring", x, y, self._theme.muted, 9)
            self._draw_labels(step, x, max(y - 10, top + _BADGE_HEIGHT / 2), next_x - x)

    def draw_state(self, player: str, top: float, height: float) -> None:
        """In the right gutter: the open chain's countdown, the accolade on screen, or the score."""
        moment = self._workspace.moment
        theme = self._theme
        painter = self._painter
        left = self._axis.right + 12
        width = RIGHT_GUTTER - 26
        middle = top + height / 2
        info = moment.flow.chains.get(player)
        limit = moment.rules.chains.chain_time_limit
        remaining = seconds_left(info, moment.flow.tick, limit, self._lanes.rate)
        showing = next(iter(moment.flow.on_screen(player)), None)
        y = middle - (7 if showing else 3)
        if info is not None and remaining is not None:
            colour = theme.orange if info.counter > 1 else theme.blue
            draw_text(painter, left, y, f"×{info.counter}", colour, "small_bold")
            draw_text(painter, left + width, y, f"{remaining:.1f} s", colour, "small_bold", "right")
            bar = QRectF(left + 26, y - 2, width - 64, 4) if showing else QRectF(left, y + 8, width, 4)
            draw_box(painter, bar, theme.line, radius=2)
            bar.setWidth(bar.width() * remaining / limit if limit else 0)
            draw_box(painter, bar, colour, radius=2)
        elif showing is None and (score := moment.flow.scores.get(player)):
            draw_text(painter, left + width, middle, f"score {score}", theme.muted, "small", "right")
        if showing is not None:
            name = accolade_name(self._workspace.recording, showing.tag)
            draw_glyph(painter, "star", left + 5, middle + 7, theme.orange, 10)
            others = len(moment.flow.on_screen(player)) - 1 + len(moment.flow.queued(player))
            more = f"+{others}" if others else ""
            room = width - 10 - text_width(more, "small_bold")
            draw_text(painter, left + 14, middle + 7, name, theme.text, "small", room=room)
            draw_text(painter, left + width + 4, middle + 7, more, theme.orange, "small_bold", "right")

    def _draw_strokes(self, steps: list[ChainStepped], y: float) -> None:
        plain = dict[int, QLineF]()
        chained = dict[int, QLineF]()
        for step in steps:
            x = int(self._axis.x(step.tick))
            marks = chained if step.counter > 1 else plain
            if x not in marks:
                marks[x] = QLineF(x + 0.5, y - (12 if step.counter > 1 else 3), x + 0.5, y + 7)
        self._painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for marks, colour in ((plain, self._theme.blue), (chained, self._theme.orange)):
            self._painter.setPen(colour)
            self._painter.drawLines(list(marks.values()))
        self._painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def _draw_window(self, step: ChainStepped, y: float, floor: float) -> None:
        axis = self._axis
        painter = self._painter
        x = axis.x(step.tick)
        end = self._lanes.window_end(step)
        if end > self._first_tick and end > step.tick:
            painter.setPen(NO_PEN)
            painter.setBrush(self._fills[step.counter > 1])
            painter.drawConvexPolygon([QPointF(x, y), QPointF(axis.x(end), floor), QPointF(x, floor)])
        twin = None if self._baseline is None else self._baseline.twin(step)
        if self._baseline is not None and twin is not None:
            old_end = self._baseline.window_end(twin)
            if old_end != end and old_end > self._first_tick:
                painter.setPen(self._ghost_pen)
                painter.drawLine(QLineF(x, y, axis.x(old_end), floor))

    def _draw_labels(self, step: ChainStepped, x: float, y: float, room: float) -> None:
        if self._ruled is not None and self._draw_against_rules(step, self._ruled, x, y, room):
            return
        theme = self._theme
        lanes = self._lanes
        baseline = self._baseline
        twin = None if baseline is None else baseline.twin(step)
        before = None if baseline is None or twin is None else baseline.accolade(twin)
        now = lanes.accolade(step)
        word = ""
        colour = theme.pink
        if step.counter > 1:
            used = self._draw_badge(x, y, f"×{step.counter}", theme.orange if now else None, room)
            if now and baseline is not None and now != before:
                word = "new" if twin is None or before is None else f"was ×{baseline.length(twin)}"
                colour = theme.green
        elif baseline is not None and before is not None and twin is not None:
            used = 2
            word = f"lost ×{baseline.length(twin)}"
            colour = theme.red
        else:
            used = 2
            late = lanes.near_miss(step)
            word = "" if late is None else f"{seconds(late)} late"
        if word and used + text_width(word, "small_bold") < room:
            draw_text(self._painter, x + used + 2, y, word, colour, "small_bold")

    def _draw_against_rules(self, step: ChainStepped, ruled: Lanes, x: float, y: float, room: float) -> bool:
        """Draw the game's accolade and the rules' if they differ, and say whether they do."""
        twin = ruled.twin(step)
        due = ruled.length(twin) if twin and ruled.accolade(twin) else None
        sent = self._lanes.length(step) if self._lanes.accolade(step) else None
        if sent == due:
            return False
        if sent is None:
            used = self._draw_badge(x, y, f"×{due}", None, room, is_ghost=True)
            word = "not sent"
        else:
            used = self._draw_badge(x, y, f"×{sent}", self._theme.orange, room)
            word = "rules: none" if due is None else f"rules: ×{due}"
        colour = self._theme.red
        observed = self._workspace.document.observed
        at = step.tick / ruled.rate
        if sent and observed and observed.stalled_between(at - (step.gap or 0) / ruled.rate, at):
            word = "across a stall"
            colour = self._theme.muted
        if used + text_width(word, "small_bold") < room:
            draw_text(self._painter, x + used + 2, y, word, colour, "small_bold")
        return True

    def _draw_badge(
        self, x: float, y: float, text: str, fill: QColor | None, room: float, is_ghost: bool = False
    ) -> float:
        """Where kills crowd, a badge loses its sign, and then gives way to the next."""
        if room < text_width(text, "small_bold") + 9:
            text = text[1:]
        width = text_width(text, "small_bold") + (8 if text[0] == "×" else 5)
        if room < width - 1:
            return room
        box = QRectF(x + 2, y - _BADGE_HEIGHT / 2, width, _BADGE_HEIGHT)
        ink = self._theme.on_colour if fill else self._theme.red if is_ghost else self._theme.orange
        if fill and x > self._axis.x(self._workspace.cursor.tick):
            # The veil over the future would wash out text on a solid patch.
            fill = mix(fill, self._theme.panel, AHEAD_SHARE)
            ink = self._theme.text
        outline = QPen(ink, 1, Qt.PenStyle.DashLine if is_ghost else Qt.PenStyle.SolidLine)
        draw_box(self._painter, box, fill, NO_PEN if fill else outline, _BADGE_HEIGHT / 2)
        draw_text(self._painter, box.center().x(), y, text, ink, "small_bold", "centre")
        return width + 3
