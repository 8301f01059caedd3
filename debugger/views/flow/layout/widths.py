"""Gives everything its place across the page, and turns each arrow's hops into a path.

A channel has three strips: turns that come from its left, then bends, then turns that come from its right.
Each turn has an upright of its own and each bend is a curve, so two arrows may cross but never run together.
"""

from PySide6.QtGui import QPainterPath

from debugger.views.flow.layout.grid import Arrow, Box, Hop, Stretch

_STRAIGHT = 6.0
_ARROWHEAD = 8.0
_UPRIGHTS = 8.0
_WIDEST_BEND = 44.0
_CORNER = 7.0
# An arrow to a box's own child starts at a dot this far inside it.
_INSET = 9.0


def spread(box: Box, left: float = 0.0) -> None:
    """Set `left` for the box and all inside it, widening it to hold them."""
    box.left = left
    has_dots = any(
        isinstance(item, Stretch) and item.arrow.source is box for item in box.border(is_left=True)
    )
    x = left + (_INSET if has_dots else 0.0)
    for place, column in enumerate(box.columns):
        for item in column:
            if isinstance(item, Box):
                spread(item, x)
        width = max((item.width for item in column), default=0.0)
        for item in column:
            if isinstance(item, Stretch) or not item.children:
                item.left = x + (width - item.width) / 2
        x += width
        if place < len(box.channels):
            x = _fill_channel(box.channels[place], x, box.columns[place + 1])
    box.width = max(box.width, x - left)


def path_of(arrow: Arrow) -> QPainterPath:
    """From the source's edge to the target's. One to a child starts inside its parent's left edge."""
    source = arrow.source
    first = arrow.hops[0].start
    path = QPainterPath()
    path.moveTo(source.left + (source.width if first in source.right_side else _INSET), first.level.y)
    for hop in arrow.hops:
        start = hop.start.level.y
        end = hop.end.level.y
        before, after = hop.bend
        if hop.is_turn:
            _turn(path, before, start, end, _CORNER if hop.starts_left else -_CORNER)
        elif start != end:
            path.lineTo(before, start)
            path.cubicTo((before + after) / 2, start, (before + after) / 2, end, after, end)
    path.lineTo(arrow.target.left, arrow.hops[-1].end.level.y)
    return path


def _fill_channel(hops: list[Hop], left: float, next_column: list[Box | Stretch]) -> float:
    """Set where each hop bends, and return the channel's right edge."""
    outward = _uprights([hop for hop in hops if hop.is_turn and hop.starts_left])
    inward = _uprights([hop for hop in hops if hop.is_turn and not hop.starts_left])
    crossing = [hop for hop in hops if not hop.is_turn]
    drop = max((abs(hop.start.level.y - hop.end.level.y) for hop in crossing), default=0.0)
    start = left + (max(outward.values()) + _CORNER if outward else 0.0)
    end = start + (min(14 + drop / 3, _WIDEST_BEND) if drop else _STRAIGHT)
    right = end + max(inward.values(), default=0.0)
    for hop in crossing:
        hop.bend = (start, end) if hop.starts_left else (end, start)
    for hop, reach in outward.items():
        hop.bend = (left + reach + _CORNER / 2,) * 2
    for hop, reach in inward.items():
        hop.bend = (right - reach,) * 2
    meets_box = hops and any(isinstance(item, Box) for item in next_column)
    return right + (_ARROWHEAD if meets_box else 0.0)


def _uprights(turns: list[Hop]) -> dict[Hop, float]:
    """How far out each turn goes: beyond every shorter one that it would touch."""
    spans = {hop: sorted((hop.start.level.y, hop.end.level.y)) for hop in turns}
    reaches: dict[Hop, float] = {}
    for hop in sorted(turns, key=lambda hop: spans[hop][1] - spans[hop][0]):
        top, bottom = spans[hop]
        inner = (
            reach for other, reach in reaches.items() if spans[other][0] <= bottom and top <= spans[other][1]
        )
        reaches[hop] = max(inner, default=0.0) + _UPRIGHTS
    return reaches


def _turn(path: QPainterPath, x: float, start: float, end: float, corner: float) -> None:
    """`corner` is negative for a turn on the left."""
    step = min(abs(corner), abs(end - start) / 2) * (1 if end > start else -1)
    path.lineTo(x - corner, start)
    path.quadTo(x, start, x, start + step)
    path.lineTo(x, end - step)
    path.quadTo(x, end, x - corner, end)
