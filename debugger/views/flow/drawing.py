"""Paints a diagram, on a widget, a picture or an SVG file alike."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath, QPen, QPixmap
from PySide6.QtSvg import QSvgGenerator

from debugger.analysis.flow.graph import is_tag
from debugger.analysis.flow.links import Link
from debugger.analysis.flow.loops import may_be_instant
from debugger.analysis.flow.taken import Taken
from debugger.model.basics.direction import left_to_right
from debugger.model.basics.tags import is_strict_ancestor
from debugger.views.flow.diagram import LINE_HEIGHT, ArrowPath, Diagram, PhaseBox, face_of, scalable, width_of
from debugger.views.kit.painting import NO_PEN, Face, draw_box, draw_dot, smooth
from debugger.views.kit.theme import Theme, current_theme, faded, mix

_MARGIN = QMarginsF(16, 16, 16, 16)
_PICTURE_SCALE = 2.0
_LONGEST_PICTURE_SIDE = 8_000


@dataclass(frozen=True)
class Lighting:
    """What a match and its user add to the diagram. By default, nothing."""

    # None when there is no run to show.
    taken: Taken | None = None
    tick: int = 0
    active: Collection[str] = ()
    selected: str | Link | None = None
    hovered: str | Link | None = None


def paint_diagram(painter: QPainter, diagram: Diagram, lighting: Lighting, seen: QRectF) -> None:
    """In the diagram's own coordinates, leaving out what lies outside `seen`."""
    theme = current_theme()
    smooth(painter)
    for name, node in diagram.nodes.items():
        if node.box.intersects(seen):
            _paint_node(painter, diagram, name, lighting, theme)
    routes = [
        (link, route, _pen_of(diagram, link, lighting, theme))
        for link, route in diagram.routes.items()
        if route.bounds.intersects(seen)
    ]
    routes.sort(key=lambda each: each[2].widthF())
    for link, route, pen in routes:
        if link == lighting.selected:
            painter.strokePath(route.path, QPen(faded(theme.blue, 0.3), 7, c=Qt.PenCapStyle.FlatCap))
        paint_arrow(painter, route.path, pen)
        if is_strict_ancestor(link.source, link.target):
            start = route.path.pointAtPercent(0)
            draw_dot(painter, start.x(), start.y(), 3.5, pen.color())
    for link, route, pen in routes:
        if route.lines:
            _paint_label(painter, route, pen.color(), link in (lighting.selected, lighting.hovered), theme)


def paint_arrow(painter: QPainter, path: QPainterPath, pen: QPen) -> None:
    """Every arrow ends pointing right."""
    tip = path.currentPosition()
    shaft = QPainterPath(path)
    shaft.setElementPositionAt(shaft.elementCount() - 1, tip.x() - 5, tip.y())
    painter.strokePath(shaft, pen)
    painter.setPen(NO_PEN)
    painter.setBrush(pen.color())
    painter.drawPolygon([tip, tip + QPointF(-7.5, -3.8), tip + QPointF(-7.5, 3.8)])


def paint_wire(
    painter: QPainter, diagram: Diagram, source: str, target: str | None, loose: QPointF | None
) -> None:
    """An arrow that is being drawn, to its target if it has one, or else to its loose end."""
    blue = current_theme().blue
    head = diagram.nodes[source].head
    start = QPointF(head.right(), head.center().y())
    end = loose or start
    if target in diagram.nodes:
        head = diagram.nodes[target].head
        end = QPointF(head.left(), head.center().y())
    pull = QPointF(min(max(abs(end.x() - start.x()) / 2, 30), 120), 0)
    path = QPainterPath(start)
    path.cubicTo(start + pull, end - pull, end - QPointF(8, 0))
    path.lineTo(end)
    paint_arrow(smooth(painter), path, QPen(blue, 2.2))
    draw_dot(painter, start.x(), start.y(), 4, blue)


def picture_of(diagram: Diagram, lighting: Lighting) -> QPixmap:
    """The whole diagram, however little of it a window shows."""
    page = diagram.bounds + _MARGIN
    scale = min(_PICTURE_SCALE, _LONGEST_PICTURE_SIDE / max(page.width(), page.height()))
    picture = QPixmap((page.size() * scale).toSize())
    picture.fill(current_theme().panel)
    with QPainter(picture) as painter:
        painter.scale(scale, scale)
        painter.translate(-page.topLeft())
        paint_diagram(painter, diagram, lighting, page)
    return picture


def svg_of(diagram: Diagram, lighting: Lighting) -> str:
    """The whole diagram, with its words as text."""
    page = diagram.bounds + _MARGIN
    buffer = QBuffer()
    svg = QSvgGenerator()
    svg.setOutputDevice(buffer)
    svg.setResolution(96)
    svg.setSize(page.size().toSize())
    svg.setViewBox(page)
    svg.setTitle("Phase flow")
    svg.setDescription("Which phase can start which")
    with QPainter(svg) as painter:
        painter.fillRect(page, current_theme().panel)
        paint_diagram(painter, diagram, lighting, page)
    # The reader may lack this font, and a browser would fall back to one with serifs.
    return re.sub(r'(font-family="[^"]*)"', r'\1, sans-serif"', bytes(buffer.data().data()).decode())


def _pen_of(diagram: Diagram, link: Link, lighting: Lighting, theme: Theme) -> QPen:
    graph = diagram.graph
    ticks = None if lighting.taken is None else lighting.taken.get(link)
    is_behind = ticks is not None and ticks[0] <= lighting.tick
    is_solid = link in graph.reach.open if lighting.taken is None else ticks is not None
    ends = {graph.findings.get(link.source), graph.findings.get(link.target)}
    if ends == {"instant loop"} and may_be_instant(graph.match, link):
        colour = theme.red
    elif link in graph.reach.blocked:
        colour = theme.orange
    else:
        colour = theme.green if is_behind else theme.blue if is_solid else theme.muted
    pen = QPen(colour, 2.2 if is_behind else 1.3, c=Qt.PenCapStyle.FlatCap)
    if not is_solid:
        pen.setDashPattern([3.5, 2.5])
    return pen


def _paint_label(painter: QPainter, route: ArrowPath, colour: QColor, is_lit: bool, theme: Theme) -> None:
    box = route.label
    border = QPen(theme.blue, 1.6) if is_lit else QPen(mix(colour, theme.panel, 0.45), 1)
    draw_box(painter, box, theme.selection if is_lit else theme.panel, border, 5)
    y = box.center().y() - (len(route.lines) - 1) * LINE_HEIGHT / 2
    inks = {"condition": mix(theme.text, theme.muted, 0.35), "effect": theme.pink, "fault": theme.orange}
    for line in route.lines:
        _write_centred(painter, box, y, line.text, inks.get(line.part, theme.text), face_of(line))
        y += LINE_HEIGHT


def _paint_node(painter: QPainter, diagram: Diagram, name: str, lighting: Lighting, theme: Theme) -> None:
    node = diagram.nodes[name]
    finding = diagram.graph.findings.get(name, "")
    fault = {"unreachable": theme.orange, "endless": theme.orange, "instant loop": theme.red}.get(finding)
    is_active = name in lighting.active
    edge = fault or (theme.green if is_active else mix(theme.muted, theme.line, 0.25))
    border = QPen(edge, 1.6 if is_active else 1)
    if finding in ("unreachable", "unused"):
        border.setStyle(Qt.PenStyle.DashLine)
    if name == lighting.selected:
        draw_box(
            painter, node.box.adjusted(-3, -3, 3, 3), None, QPen(theme.blue, 2), 9 if is_tag(name) else 16
        )
    if not is_tag(name):
        draw_box(painter, node.box, theme.panel, border, 13)
        _write_centred(painter, node.box, node.box.center().y(), node.title, theme.muted, "small")
    elif node.is_group:
        _paint_group(painter, node, border, is_active, theme)
        _write(painter, _after_title(node), node.head.center().y(), node.note, fault or theme.muted, "small")
    else:
        fill = mix(theme.text, theme.raised, 0.04) if theme.name == "dark" else theme.raised
        draw_box(painter, node.box, mix(theme.green, theme.panel, 0.24) if is_active else fill, border, 7)
        y = node.box.center().y()
        _write_centred(painter, node.box, y - 7 if node.note else y, node.title, theme.text, "bold")
        _write_centred(painter, node.box, y + 8, node.note, fault or theme.muted, "small")
    if name == lighting.hovered:
        # The pin that a Blueprint's wire would be dragged from.
        draw_dot(painter, node.head.right(), node.head.center().y(), 5, theme.blue)
        draw_dot(painter, node.head.right(), node.head.center().y(), 2.2, theme.panel)


def _paint_group(painter: QPainter, node: PhaseBox, border: QPen, is_active: bool, theme: Theme) -> None:
    tint = theme.green if is_active else theme.muted
    draw_box(painter, node.box, mix(tint, theme.panel, 0.04 + 0.035 * min(node.depth, 3)), radius=7)
    band = QPainterPath()
    band.addRoundedRect(node.box, 7, 7)
    top = QPainterPath()
    top.addRect(node.head)
    painter.fillPath(band & top, mix(tint, theme.panel, 0.24 if is_active else 0.15))
    draw_box(painter, node.box, None, border, 7)
    _write(painter, node.box.left() + 10, node.head.center().y(), node.title, theme.text, "bold")


def _after_title(node: PhaseBox) -> float:
    return node.box.left() + width_of(node.title, "bold") + 19


def _write_centred(painter: QPainter, box: QRectF, y: float, text: str, colour: QColor, face: Face) -> None:
    _write(painter, box.center().x() - width_of(text, face) / 2, y, text, colour, face)


def _write(painter: QPainter, x: float, y: float, text: str, colour: QColor, face: Face) -> None:
    """Not the kit's static text, which is hinted for one size and would reach an SVG file as outlines."""
    metrics = QFontMetricsF(scalable(face))
    painter.setFont(scalable(face))
    painter.setPen(colour)
    painter.drawText(QPointF(x, y + (metrics.ascent() - metrics.descent()) / 2), left_to_right(text))
