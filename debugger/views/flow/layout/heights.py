"""Gives everything its height: nothing overlaps, and as many arrows as possible run straight.

Each rule has the form "this level is at least so far under that one". Levels only ever move down.
"""

from collections import deque
from itertools import pairwise

from debugger.model.basics.work import Work
from debugger.views.flow.layout.grid import Arrow, Box, Level, Stretch

_BETWEEN_BOXES = 14.0
_BETWEEN_ARROWS = 10.0
_BETWEEN_LABELS = 5.0
_PADDING = 9.0
_UNDER_TITLE = 7.0
# A box grows by up to this for each further arrow on a side, to meet it without a bend.
_STRETCH = 72.0


def levelling(root: Box, arrows: list[Arrow]) -> Work[None]:
    """Set the level of every box's top and bottom, and of every stretch."""
    boxes = list(root.family())
    for box in boxes:
        _keep_apart(box)
    _push_down([box.top for box in reversed(boxes)], None, {})
    yield None
    # The middles of arrows first: a bend looks best beside a box.
    middles = [hop for arrow in arrows for hop in arrow.hops[1:-1]]
    ends = [hop for arrow in arrows for hop in (arrow.hops[0], arrow.hops[-1])]
    for hop in (*middles, *ends):
        if not hop.is_turn:
            _straighten(hop.start.level, hop.end.level)
        yield None
    for box in boxes:
        box.top.y = min(level.y - gap for level, gap in box.top.below)


def _keep_apart(box: Box) -> None:
    middle = box.height / 2
    box.top.below.append((box.bottom, box.height))
    sides = [box.side(True), box.side(False)]
    for side in filter(None, sides):
        box.top.below.append((side[0].level, middle))
        if side[0] not in (*box.border(True), *box.border(False)) and not side[0].arrow.back:
            side[0].level.below.append((box.top, -middle))
        for upper, lower in pairwise(side):
            upper.level.below.append((lower.level, _BETWEEN_ARROWS))
        side[-1].level.below.append((box.bottom, _PADDING if box.children or side[1:] else middle))
    if not box.children:
        further = max(1, *map(len, sides)) - 1
        box.bottom.below.append((box.top, -box.height - further * _STRETCH))
    for column in filter(None, box.columns):
        _stack(box, column)


def _stack(box: Box, column: list[Box | Stretch]) -> None:
    above = box.top
    gap = box.height + _UNDER_TITLE
    for place, item in enumerate(column):
        if place:
            gap += _gap_between(column[place - 1], item)
        if isinstance(item, Box):
            above.below.append((item.top, gap))
            above = item.bottom
            gap = 0.0
        else:
            above.below.append((item.level, gap + item.height / 2))
            above = item.level
            gap = item.height / 2
    above.below.append((box.bottom, gap + _PADDING))


def _gap_between(upper: Box | Stretch, lower: Box | Stretch) -> float:
    if isinstance(upper, Box) and isinstance(lower, Box):
        return _BETWEEN_BOXES
    are_labels = all(isinstance(item, Stretch) and item.height for item in (upper, lower))
    return _BETWEEN_LABELS if are_labels else _BETWEEN_ARROWS


def _straighten(first: Level, second: Level) -> None:
    """Bring the upper down to the lower and tie them, unless that would push the lower down too."""
    upper, lower = sorted((first, second), key=lambda level: level.y)
    before = {upper: upper.y}
    upper.y = lower.y
    if _push_down([upper], lower, before):
        upper.below.append((lower, 0.0))
        lower.below.append((upper, 0.0))
    else:
        for level, y in before.items():
            level.y = y


def _push_down(moved: list[Level], fixed: Level | None, before: dict[Level, float]) -> bool:
    """Clear the way under `moved`, noting old heights in `before`. False if `fixed` would have to move."""
    waiting = deque(moved)
    while waiting:
        upper = waiting.popleft()
        for lower, gap in upper.below:
            if lower.y < upper.y + gap:
                if lower is fixed:
                    return False
                before.setdefault(lower, lower.y)
                lower.y = upper.y + gap
                waiting.append(lower)
    return True
