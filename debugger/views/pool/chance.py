"""A loot entry's SpawnProbability in miniature, with the current number of agents marked."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPen

from debugger.analysis.systems.loot import drop_of
from debugger.model.document.loot_rules import LootEntry
from debugger.model.engine.loot.templates import spawn_chance
from debugger.views.kit.painting import draw_dot, draw_text, smooth
from debugger.views.kit.theme import Theme
from debugger.workspace.workspace import Workspace


def shown_entry(workspace: Workspace) -> LootEntry | None:
    """The selection's entry, or else the first whose chance varies."""
    focus = workspace.focus
    moment = workspace.moment
    if focus.event is not None and (drop := drop_of(focus.event)) is not None:
        return drop.entry.config
    if focus.host in moment.loot.hosts:
        return moment.loot.hosts[focus.host or 0].config
    entries = [entry for entries in moment.rules.loot.drops.values() for entry in entries if entry.enable]
    return max(entries, key=lambda e: e.spawn_probability[1] != e.spawn_probability[3], default=None)


def draw_chance(painter: QPainter, box: QRectF, workspace: Workspace, theme: Theme) -> None:
    """Draw the shown entry's curve in `box`. With no loot entry, nothing is drawn."""
    entry = shown_entry(workspace)
    if entry is None:
        return
    curve = entry.spawn_probability
    state = entry.agent_behavior_state
    crowd = workspace.moment.loot.crowd(state)
    most = max(1.2 * max(curve[0], curve[2]), crowd, 1)
    graph = box.adjusted(3, 19, -3, -18)

    def point(agents: float) -> QPointF:
        x = graph.left() + graph.width() * agents / most
        return QPointF(x, graph.bottom() - graph.height() * spawn_chance(curve, agents))

    corners = sorted({0.0, most, *(max(0.0, x - nudge) for x in (curve[0], curve[2]) for nudge in (1e-6, 0))})
    painter.fillRect(QRectF(graph.left(), round(graph.bottom()), graph.width(), 1), theme.line)
    smooth(painter).setPen(QPen(theme.blue, 1.4))
    painter.drawPolyline([point(agents) for agents in corners])
    draw_dot(painter, point(crowd).x(), point(crowd).y(), 3.5, theme.cursor)
    draw_text(
        painter, box.left(), box.top() + 6, f"{entry.asset} chance", theme.muted, "small", room=box.width()
    )
    reading = f"{spawn_chance(curve, crowd):.0%} at {crowd:,} {state}"
    draw_text(painter, box.left(), box.bottom() - 7, reading, theme.text, "small", room=box.width() + 8)
