"""Draws the flow graph, and lets its phases be selected by mouse or keyboard."""

from PySide6.QtCore import QPoint, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QScrollArea, QWidget

from debugger.analysis.describe import describe_observer, short_tag
from debugger.analysis.timeline.flow_graph import ANY_TIME, INPUTS, FlowGraph, Link
from debugger.analysis.timeline.subjects import PhaseSubject
from debugger.model.basics.tags import parent_of, same_tag
from debugger.views.flow.layout import Route, boxes_of, routes_of, smallest_size, title_of
from debugger.views.kit.painting import NO_PEN, draw_box, draw_hint, draw_text, smooth, text_width
from debugger.views.kit.theme import Theme, current_theme, mix
from debugger.views.kit.tips import Tips
from debugger.views.shell import Shell

_FINDINGS = {
    "unreachable": ("orange", "No input, timer or observer that can run starts it."),
    "dead end": ("pink", "Nothing can follow it. That is right for a match's last phase."),
    "instant loop": ("red", "Starting it comes back round to it within the same tick."),
}
# The graph shrinks this far to fit before it scrolls.
_SMALLEST_SCALE = 0.8


class FlowCanvas(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self.empty_text = ""
        self.graph = FlowGraph([], [], {})
        self.taken: dict[Link, int] = {}
        self.boxes: dict[str, QRectF] = {}
        self._routes: list[Route] = []
        self._scale = 1.0
        self._shell = shell
        self._workspace = shell.workspace
        self.setAccessibleName("Phase flow graph")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        Tips(self, self._tip_at)

    def show_graph(self, graph: FlowGraph, taken: dict[Link, int]) -> None:
        self.graph, self.taken = graph, taken
        self.setMinimumSize((smallest_size(graph) * _SMALLEST_SCALE).toSize())
        self.setAccessibleDescription("; ".join(f"{tag}: {found}" for tag, found in graph.findings.items()))
        self._arrange()

    def centre_of(self, node: str) -> QPoint:
        return (self.boxes[node].center() * self._scale).toPoint()

    def describe(self, node: str) -> str:
        """The phase, what is wrong with it, and each way into it."""
        lines = [node]
        if finding := self.graph.findings.get(node):
            lines.append(f"{finding.capitalize()}: {_FINDINGS[finding][1]}")
        observers = self._workspace.recording.match.observers
        for link in self.graph.links:
            if link.target == node and link.reason == "timer":
                lines.append(f"{link.source} starts it after {link.label}.")
            elif link.target == node and isinstance(link.reason, int) and link.reason < len(observers):
                lines.append(f"{describe_observer(observers[link.reason])}.")
        return "\n".join(list(dict.fromkeys(lines))[:12])

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = current_theme()
        with QPainter(self) as painter:
            if not self.boxes:
                draw_hint(painter, QRectF(self.rect()), self.empty_text, theme.muted)
                return
            smooth(painter).scale(self._scale, self._scale)
            for route in self._routes:
                self._paint_link(painter, route, theme)
            active = {phase.tag for phase in self._workspace.moment.flow.active.values()}
            for node, box in self.boxes.items():
                self._paint_node(painter, node, box, node in active, theme)
            for route in self._routes:
                self._paint_label(painter, route, theme)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (tag := self._tag_at(event.position().toPoint())) is not None:
            self._workspace.select(PhaseSubject(tag))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        tags = [node for node in self.boxes if node not in (INPUTS, ANY_TIME)]
        if not tags or event.key() not in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            event.ignore()
            return
        selected, step = self._selected(), 1 if event.key() == Qt.Key.Key_Down else -1
        tag = tags[0] if selected is None else tags[(tags.index(selected) + step) % len(tags)]
        self._workspace.select(PhaseSubject(tag))
        if (viewport := self.parent()) is not None and isinstance(area := viewport.parent(), QScrollArea):
            area.ensureVisible(self.centre_of(tag).x(), self.centre_of(tag).y(), 90, 30)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_key = event.reason() == QContextMenuEvent.Reason.Keyboard
        tag = self._selected() if by_key else self._tag_at(event.pos())
        self._shell.pop_up("phases", None if tag is None else PhaseSubject(tag), event.globalPos())

    def _tip_at(self, point: QPoint) -> str:
        tag = self._tag_at(point)
        return "" if tag is None else self.describe(tag)

    def _arrange(self) -> None:
        needed = smallest_size(self.graph)
        fitting = min(self.width() / needed.width(), self.height() / needed.height())
        self._scale = min(max(_SMALLEST_SCALE, fitting), 1.0)
        self.boxes = boxes_of(self.graph, QSizeF(self.size()) / self._scale)
        self._routes = routes_of(self.graph, self.boxes)
        self.update()

    def _tag_at(self, point: QPoint) -> str | None:
        found = next(
            (node for node, box in self.boxes.items() if box.contains(QPointF(point) / self._scale)), None
        )
        return None if found in (INPUTS, ANY_TIME) else found

    def _selected(self) -> str | None:
        tag = self._workspace.focus.tag
        return next((node for node in self.boxes if tag is not None and same_tag(node, tag)), None)

    def _colour_of(self, link: Link, theme: Theme) -> QColor:
        if link not in self.taken:
            return theme.muted
        if link.may_be_instant and {self.graph.findings.get(n) for n in (link.source, link.target)} == {
            "instant loop"
        }:
            return theme.red
        return theme.green if self.taken[link] <= self._workspace.cursor.tick else theme.blue

    def _paint_link(self, painter: QPainter, route: Route, theme: Theme) -> None:
        colour, tick = self._colour_of(route.link, theme), self.taken.get(route.link)
        width = 2.4 if tick is not None and tick <= self._workspace.cursor.tick else 1.2
        painter.strokePath(
            route.path, QPen(colour, width, Qt.PenStyle.DashLine if tick is None else Qt.PenStyle.SolidLine)
        )
        painter.save()
        painter.translate(route.path.pointAtPercent(1))
        painter.rotate(
            -route.path.angleAtPercent(route.path.percentAtLength(max(0, route.path.length() - 3)))
        )
        painter.setPen(NO_PEN)
        painter.setBrush(colour)
        painter.drawPolygon([QPointF(1, 0), QPointF(-7, -4), QPointF(-7, 4)])
        painter.restore()

    def _paint_label(self, painter: QPainter, route: Route, theme: Theme) -> None:
        text, at = route.link.label, route.label_at
        if text:
            width = text_width(text, "small")
            draw_box(
                painter,
                QRectF(at.x() - width / 2 - 1, at.y() - 6, width + 2, 12),
                theme.panel,
                radius=2,
            )
            draw_text(painter, at.x(), at.y(), text, self._colour_of(route.link, theme), "small", "centre")

    def _paint_node(self, painter: QPainter, node: str, box: QRectF, is_active: bool, theme: Theme) -> None:
        x, y, room = box.center().x(), box.center().y(), box.width() - 8
        if node in (INPUTS, ANY_TIME):
            draw_box(painter, box.adjusted(0, 6, 0, -6), theme.panel, theme.line, 13)
            draw_text(painter, x, y, title_of(node), theme.muted, align="centre", room=room)
            return
        finding = self.graph.findings.get(node)
        accent = (
            theme.green if is_active else getattr(theme, _FINDINGS[finding][0]) if finding else theme.line
        )
        border = QPen(theme.blue, 2) if node == self._selected() else QPen(accent, 1)
        draw_box(painter, box, mix(theme.green, theme.panel, 0.22) if is_active else theme.raised, border, 6)
        parent = parent_of(short_tag(self._workspace.recording, node))
        note = finding or ("active" if is_active else f"in {title_of(parent)}" if parent else "")
        draw_text(painter, x, y - 7 if note else y, title_of(node), theme.text, "bold", "centre", room)
        colour = (
            getattr(theme, _FINDINGS[finding][0]) if finding else theme.green if is_active else theme.muted
        )
        draw_text(painter, x, y + 8, note, colour, "small", "centre", room)
