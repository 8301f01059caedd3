"""Places the flow graph's boxes in columns and bends its links between them."""

from collections import Counter
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainterPath

from debugger.analysis.timeline.flow_graph import ANY_TIME, INPUTS, FlowGraph, Link
from debugger.model.basics.tags import leaf_of, parent_of
from debugger.views.kit.painting import text_width

_HEIGHT, _ROW_PITCH, _WIDEST_PITCH = 38, 70, 92
_NARROWEST_GAP, _WIDEST_GAP, _WIDEST_BOX = 44, 130, 170
_MARGIN, _LANE = 30, 16


class Route(NamedTuple):
    link: Link
    path: QPainterPath
    label_at: QPointF


def title_of(node: str) -> str:
    return {INPUTS: "Inputs", ANY_TIME: "Any time"}.get(node) or leaf_of(node)


def smallest_size(graph: FlowGraph) -> QSizeF:
    widths = _widths(graph)
    rows = max(map(len, graph.columns), default=0)
    return QSizeF(sum(widths) + _NARROWEST_GAP * max(0, len(widths) - 1) + 4, rows * _ROW_PITCH + _MARGIN)


def boxes_of(graph: FlowGraph, room: QSizeF) -> dict[str, QRectF]:
    widths = _widths(graph)
    gap = min(max((room.width() - 4 - sum(widths)) / max(1, len(widths) - 1), _NARROWEST_GAP), _WIDEST_GAP)
    left = max(2.0, (room.width() - sum(widths) - gap * (len(widths) - 1)) / 2)
    rows = max(map(len, graph.columns), default=1)
    pitch = min(max((room.height() - _MARGIN) / rows, _ROW_PITCH), _WIDEST_PITCH)
    top = max(_MARGIN, (room.height() - pitch * (rows - 1) - _HEIGHT) / 2)
    boxes: dict[str, QRectF] = {}
    sources: dict[str, list[str]] = {}
    for link in graph.links:
        sources.setdefault(link.target, []).append(link.source)
    for nodes, width in zip(graph.columns, widths, strict=True):
        # Beside their sources, so that links seldom cross.
        for row, node in enumerate(sorted(nodes, key=lambda node: _height_of(sources.get(node, []), boxes))):
            boxes[node] = QRectF(round(left) + 0.5, round(top + row * pitch) + 0.5, round(width), _HEIGHT)
        left += width + gap
    return boxes


def routes_of(graph: FlowGraph, boxes: dict[str, QRectF]) -> list[Route]:
    columns = {node: place for place, nodes in enumerate(graph.columns) for node in nodes}
    seen: Counter[tuple[str, str]] = Counter()
    routes = []
    for link in graph.links:
        if not link.is_inherited:
            route = _onward if columns[link.target] == columns[link.source] + 1 else _around
            routes.append(route(link, boxes[link.source], boxes[link.target], seen[link.source, link.target]))
            seen[link.source, link.target] += 1
    return routes


def _onward(link: Link, source: QRectF, target: QRectF, repeat: int) -> Route:
    start = QPointF(source.right(), source.center().y() + 7 * min(repeat, 2))
    end = QPointF(target.left(), target.center().y() + 12 * min(repeat, 1))
    pull = QPointF((end.x() - start.x()) / 2, 0)
    path = QPainterPath(start)
    path.cubicTo(start + pull, end - pull, end)
    return Route(link, path, path.pointAtPercent(0.5) + QPointF(0, 12 * repeat - 2 if repeat else -8))


def _around(link: Link, source: QRectF, target: QRectF, repeat: int) -> Route:
    """Along the lanes between the rows and columns, so that it crosses no box."""
    clearance, from_above = _LANE + 5 * min(repeat, 2), source.top() <= target.top()
    lane = target.top() - clearance if from_above else target.bottom() + clearance
    end = QPointF(target.center().x() - 10, target.top() if from_above else target.bottom())
    if abs(source.center().y() - lane) < _WIDEST_PITCH - _HEIGHT / 2:
        x = source.center().x() + 10
        way_out = [QPointF(x, source.top() if lane < source.top() else source.bottom())]
    else:
        x, y = source.left() - _LANE, source.bottom() - 6
        way_out = [QPointF(source.left(), y), QPointF(x, y)]
    path = _rounded([*way_out, QPointF(x, lane), QPointF(end.x(), lane), end])
    is_short = abs(x - end.x()) < 60
    beside = max(x, end.x()) + text_width(link.label, "small") / 2 + 6
    return Route(link, path, QPointF(beside if is_short else (x + end.x()) / 2 + 70 * repeat, lane))


def _rounded(points: list[QPointF]) -> QPainterPath:
    def towards(corner: QPointF, other: QPointF) -> QPointF:
        return corner + (other - corner) * min(0.5, 6 / max(1.0, (other - corner).manhattanLength()))

    path = QPainterPath(points[0])
    for before, corner, after in zip(points, points[1:], points[2:], strict=False):
        path.lineTo(towards(corner, before))
        path.quadTo(corner, towards(corner, after))
    path.lineTo(points[-1])
    return path


def _widths(graph: FlowGraph) -> list[float]:
    def width(node: str) -> float:
        parent = parent_of(node) or ""
        note = graph.findings.get(node) or (f"in {leaf_of(parent)}" if "." in parent else "active")
        return max(text_width(title_of(node), "bold"), text_width(note, "small")) + 16

    return [min(max(map(width, nodes)), _WIDEST_BOX) for nodes in graph.columns]


def _height_of(sources: list[str], boxes: dict[str, QRectF]) -> float:
    tops = [boxes[source].top() for source in sources if source in boxes]
    return sum(tops) / len(tops) if tops else 1e9
