"""A flow graph, measured and placed: a rectangle for each node, and a path and a label for each link."""

import textwrap
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainterPath, QPainterPathStroker

from debugger.analysis.flow.graph import FlowGraph, flow_graph, is_tag, title_of
from debugger.analysis.flow.labels import Phrase, brief_label_of, label_of, note_of, printable
from debugger.analysis.flow.links import Link
from debugger.model.basics.work import Work
from debugger.model.document.match import Match
from debugger.views.flow.layout.grid import Arrow, Box, arranging
from debugger.views.flow.layout.heights import levelling
from debugger.views.flow.layout.widths import path_of, spread
from debugger.views.kit.painting import Face, font

LINE_HEIGHT = 13
_PHASE_HEIGHT = 38
_TITLE_HEIGHT = 26
_WIDEST_TITLE = 180
_LABEL_LETTERS = 24
_BRIEF_LETTERS = 18
_MOST_LABEL_LINES = 8
# How far from an arrow a click still counts.
_GRIP = 5


class PhaseBox(NamedTuple):
    box: QRectF
    # All of a phase with no children, and the band along the top of one with some.
    head: QRectF
    title: str
    note: str
    depth: int

    @property
    def is_group(self) -> bool:
        return self.head != self.box


class ArrowPath(NamedTuple):
    path: QPainterPath
    label: QRectF
    lines: list[Phrase]

    @property
    def bounds(self) -> QRectF:
        """With room for the line's own width, without which a level one would have no area."""
        return self.label | self.path.boundingRect().adjusted(-2, -4, 2, 4)


class Diagram(NamedTuple):
    graph: FlowGraph
    # Parents come before their children.
    nodes: dict[str, PhaseBox]
    routes: dict[Link, ArrowPath]
    bounds: QRectF

    def item_at(self, point: QPointF) -> str | Link | None:
        """A label, or else an arrow, or else the innermost node."""
        near = QRectF(point.x() - _GRIP, point.y() - _GRIP, 2 * _GRIP, 2 * _GRIP)
        node = self.node_at(point)
        if node is not None and self.nodes[node].head.contains(point):
            return node
        labelled = (link for link, route in self.routes.items() if route.label.contains(point))
        passing = (
            link
            for link, route in self.routes.items()
            if route.path.intersects(near) and QPainterPathStroker().createStroke(route.path).intersects(near)
        )
        return next(labelled, None) or next(passing, None) or node

    def node_at(self, point: QPointF) -> str | None:
        return next((name for name, node in reversed(self.nodes.items()) if node.box.contains(point)), None)

    def place_of(self, item: str | Link) -> QRectF:
        return self.nodes[item].head if isinstance(item, str) else self.routes[item].label

    def reading_order(self) -> list[str | Link]:
        """Each node from left to right, followed by the arrows that leave it."""
        items: list[str | Link] = []
        for name in sorted(self.nodes, key=lambda name: (self.nodes[name].box.x(), self.nodes[name].box.y())):
            leaving = [link for link in self.routes if link.source == name]
            items += [name, *sorted(leaving, key=lambda link: self.routes[link].label.y())]
        return items


class Diagrams(NamedTuple):
    full: Diagram
    # For a small panel: a named observer shows its name alone, and a timer no label. It may be `full`.
    brief: Diagram


def drawing_up(match: Match) -> Work[Diagrams]:
    """Raises InputError when there is too much to draw."""
    graph = yield from flow_graph(match)
    full = yield from _placing(graph, label_of, _LABEL_LETTERS)
    is_shorter = any(brief_label_of(graph, link) != label_of(graph, link) for link in graph.links)
    return Diagrams(
        full, (yield from _placing(graph, brief_label_of, _BRIEF_LETTERS)) if is_shorter else full
    )


def _placing(
    graph: FlowGraph, labelling: Callable[[FlowGraph, Link], list[Phrase]], letters: int
) -> Work[Diagram]:
    root = Box(0, 1)
    boxes: dict[str, Box] = {}
    for name, parent in graph.parents.items():
        holder = root if parent is None else boxes[parent]
        boxes[name] = Box(*_size_of(graph, name), holder)
        holder.children.append(boxes[name])
    labels = {}
    arrows = {}
    for link in graph.links:
        labels[link] = _wrapped(labelling(graph, link), letters)
        arrows[link] = Arrow(boxes[link.source], boxes[link.target], _size_of_label(labels[link]))
        yield None
    yield from arranging(root, list(arrows.values()))
    yield from levelling(root, list(arrows.values()))
    spread(root)
    yield None
    nodes = {name: _node(graph, name, box) for name, box in boxes.items()}
    routes = {link: _route(arrow, labels[link]) for link, arrow in arrows.items()}
    bounds = QRectF()
    for box in (
        *(node.box for node in nodes.values()),
        *(r.bounds for r in routes.values()),
    ):
        bounds |= box
    return Diagram(graph, nodes, routes, bounds)


@cache
def scalable(face: Face) -> QFont:
    """Unhinted, so that text fills the same share of its box at any zoom."""
    result = QFont(font(face))
    result.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return result


def width_of(text: str, face: Face) -> int:
    return round(QFontMetricsF(scalable(face)).horizontalAdvance(text))


def face_of(line: Phrase) -> Face:
    return "small_bold" if line.part == "name" else "small"


def _title(name: str) -> str:
    metrics = QFontMetricsF(scalable("bold"))
    return metrics.elidedText(printable(title_of(name)), Qt.TextElideMode.ElideMiddle, _WIDEST_TITLE)


def _size_of(graph: FlowGraph, name: str) -> tuple[int, int]:
    title = width_of(_title(name), "bold")
    note = width_of(note_of(graph, name), "small")
    if not is_tag(name):
        return width_of(title_of(name), "small") + 16, _TITLE_HEIGHT
    if name in graph.parents.values():
        return title + note + 32, _TITLE_HEIGHT
    return max(title, note, 30) + 18, _PHASE_HEIGHT


def _size_of_label(lines: list[Phrase]) -> tuple[int, int]:
    if not lines:
        return 0, 0
    return max(width_of(line.text, face_of(line)) for line in lines) + 10, len(lines) * LINE_HEIGHT + 5


def _wrapped(phrases: list[Phrase], letters: int) -> list[Phrase]:
    lines = [
        Phrase(line, part)
        for text, part in phrases
        for line in textwrap.wrap(text, letters, max_lines=3, placeholder="…")
    ]
    return lines if len(lines) <= _MOST_LABEL_LINES else [*lines[: _MOST_LABEL_LINES - 1], Phrase("…")]


def _node(graph: FlowGraph, name: str, box: Box) -> PhaseBox:
    whole = QRectF(box.left, box.top.y, box.width, box.bottom.y - box.top.y)
    head = QRectF(box.left, box.top.y, box.width, box.height) if box.children else whole
    return PhaseBox(whole, head, _title(name), note_of(graph, name), len(box.lineage()) - 2)


def _route(arrow: Arrow, lines: list[Phrase]) -> ArrowPath:
    label = arrow.label
    assert label is not None
    box = QRectF(label.left, label.level.y - label.height / 2, label.width, label.height)
    return ArrowPath(path_of(arrow), box, lines)
