"""Places the flow graph's boxes in columns and bends its links between them."""

from collections import Counter
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainterPath

from debugger.analysis.flow_graph import ANY_TIME, INPUTS, FlowGraph, Link
from debugger.model.tags import leaf_of
from debugger.views.kit.painting import text_width

_HEIGHT, _ROW_PITCH, _WIDEST_PITCH = 38, 66, 96
_NARROWEST_GAP, _WIDEST_GAP, _WIDEST_BOX = 44, 130, 170
_MARGIN = 26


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
    for nodes, width in zip(graph.columns, widths, strict=True):
        # Beside their sources, so that links seldom cross.
        for row, node in enumerate(sorted(nodes, key=lambda node: _height_of_sources(graph, boxes, node))):
            boxes[node] = QRectF(round(left) + 0.5, round(top + row * pitch) + 0.5, round(width), _HEIGHT)
        left += width + gap
    return boxes


def routes_of(graph: FlowGraph, boxes: dict[str, QRectF]) -> list[Route]:
    seen: Counter[tuple[str, str]] = Counter()
    routes = []
    for link in graph.links:
        if not link.is_inherited:
            routes.append(
                _route(link, boxes[link.source], boxes[link.target], seen[link.source, link.target])
            )
            seen[link.source, link.target] += 1
    return routes


def _route(link: Link, source: QRectF, target: QRectF, repeat: int) -> Route:
    """Onward links run from side to side; the others arch over or swing round."""
    if target.left() > source.right():
        start = QPointF(source.right(), source.center().y() + 7 * min(repeat, 2))
        end = QPointF(target.left(), target.center().y() + 12 * min(repeat, 1))
        pull = QPointF((end.x() - start.x()) / 2, 0)
        first, second = start + pull, end - pull
    elif target.left() == source.left() and target != source:
        down = target.top() > source.top()
        x = source.center().x() + (1 if down else -1) * (18 + 8 * repeat)
        start = QPointF(x, source.bottom() if down else source.top())
        end = QPointF(x, target.top() if down else target.bottom())
        first, second = start + (end - start) / 3, end - (end - start) / 3
    else:
        start, end = (
            QPointF(source.center().x() + 14, source.top()),
            QPointF(target.center().x() - 14, target.top()),
        )
        rise = QPointF(0, -20 - 12 * repeat)
        first, second = start + rise, end + rise
    path = QPainterPath(start)
    path.cubicTo(first, second, end)
    middle = path.pointAtPercent(0.5)
    if start.x() == end.x():
        return Route(
            link,
            path,
            middle
            + QPointF((text_width(link.label, "small") / 2 + 5) * (1 if start.y() < end.y() else -1), 0),
        )
    return Route(link, path, middle + QPointF(0, 10 + 12 * (repeat - 1) if repeat else -8))


def _widths(graph: FlowGraph) -> list[float]:
    def width(node: str) -> float:
        return max(text_width(title_of(node), "bold"), text_width(graph.findings.get(node, ""), "small")) + 16

    return [min(max(map(width, nodes)), _WIDEST_BOX) for nodes in graph.columns]


def _height_of_sources(graph: FlowGraph, boxes: dict[str, QRectF], node: str) -> float:
    tops = [boxes[link.source].top() for link in graph.links if link.target == node and link.source in boxes]
    return sum(tops) / len(tops) if tops else 1e9
