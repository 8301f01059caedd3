"""Puts boxes in columns, and gives each arrow a row of its own in every column that it crosses.

Arrows leave a box on its right and enter on its left. Inside each box the columns are: its left border, then
labels and boxes in turn, then its right border. The gap after column N is channel N.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from graphlib import TopologicalSorter
from math import ceil, inf, sqrt

from debugger.model.basics.errors import InputError
from debugger.model.basics.work import Work

MAX_HOPS = 6_000
_SWEEPS = 3


@dataclass(eq=False)
class Level:
    """A height on the page, and the levels that must lie at least some way under it."""

    y: float = 0.0
    below: list[tuple[Level, float]] = field(default_factory=list)


@dataclass(eq=False)
class Stretch:
    """A level stretch of one arrow: where it meets a box or crosses a column, perhaps with its label."""

    arrow: Arrow
    level: Level = field(default_factory=Level)
    width: float = 0.0
    height: float = 0.0
    left: float = 0.0


@dataclass(eq=False)
class Hop:
    """An arrow's way through one channel. One that turns round has both ends on the same side."""

    start: Stretch
    end: Stretch
    starts_left: bool = True
    ends_left: bool = False
    # Where it begins to bend and stops bending. A turn has both at its upright.
    bend: tuple[float, float] = (0.0, 0.0)

    @property
    def is_turn(self) -> bool:
        return self.starts_left == self.ends_left


@dataclass(eq=False)
class Box:
    width: float
    # Of its title, which is all of a box with no children.
    height: float
    parent: Box | None = None
    children: list[Box] = field(default_factory=list)
    # All the arrows that meet each side, from the top down.
    left_side: list[Stretch] = field(default_factory=list)
    right_side: list[Stretch] = field(default_factory=list)
    columns: list[list[Box | Stretch]] = field(default_factory=list)
    channels: list[list[Hop]] = field(default_factory=list)
    column: int = 0
    top: Level = field(default_factory=Level)
    bottom: Level = field(default_factory=Level)
    left: float = 0.0

    def lineage(self) -> list[Box]:
        """The root, and each box on the way down to this one."""
        return [self] if self.parent is None else [*self.parent.lineage(), self]

    def family(self) -> Iterator[Box]:
        """Every box inside it, innermost first, and then itself."""
        for child in self.children:
            yield from child.family()
        yield self

    def side(self, is_left: bool) -> list[Stretch]:
        return self.left_side if is_left else self.right_side

    def border(self, is_left: bool) -> list[Box | Stretch]:
        """The column of the arrows that pass through this side, on their way to or from a child."""
        return self.columns[0 if is_left else -1] if self.columns else []


@dataclass(eq=False)
class Arrow:
    source: Box
    target: Box
    label_size: tuple[float, float]
    # How many columns it goes back over; 0 if it goes forward.
    back: int = 0
    # Of those that go back equally far, the one that leaves from higher up goes round the outside.
    outside: int = 0
    hops: list[Hop] = field(default_factory=list)
    label: Stretch | None = None

    @property
    def depth(self) -> tuple[int, int]:
        """Orders arrows by how far under the boxes they pass."""
        return self.back, self.outside


@dataclass
class _Leg:
    """The part of an arrow inside one box. An end of None is that box's border."""

    arrow: Arrow
    source: Box | None
    target: Box | None
    has_label: bool = False


def arranging(root: Box, arrows: list[Arrow]) -> Work[None]:
    """Fill in every box's columns and channels, and every arrow's hops. Raises InputError above MAX_HOPS."""
    routes = {arrow: _legs(arrow) for arrow in arrows}
    inside: dict[Box, list[_Leg]] = {box: [] for box in root.family() if box.children}
    for route in routes.values():
        for box, leg in route:
            inside[box].append(leg)
    for box, legs in inside.items():
        _rank(box, legs)
        yield None
    hops = 0
    # Those that go back come last, to put their labels where there is room already.
    for arrow in sorted(arrows, key=lambda arrow: arrow.back):
        _thread(arrow, routes[arrow])
        hops += len(arrow.hops)
        if hops > MAX_HOPS:
            raise InputError(f"its arrows cross more than {MAX_HOPS:,} columns in all")
        yield None
    # From the inside out, and in again: the order inside a box and the order around it depend on each other.
    for box in (*inside, *reversed(inside)):
        yield from _untangling(box)


def _legs(arrow: Arrow) -> list[tuple[Box, _Leg]]:
    """Out of the source's parents, across the box that holds both ends, and into the target's."""
    outward = arrow.source.lineage()
    inward = arrow.target.lineage()
    depth = sum(box in outward for box in inward[:-1])
    first = outward[depth] if depth < len(outward) else None
    leaving = [(outward[n - 1], _Leg(arrow, outward[n], None)) for n in range(len(outward) - 1, depth, -1)]
    entering = [(inward[n - 1], _Leg(arrow, None, inward[n])) for n in range(depth + 1, len(inward))]
    return [*leaving, (inward[depth - 1], _Leg(arrow, first, inward[depth], True)), *entering]


def _rank(box: Box, legs: list[_Leg]) -> None:
    """Each child goes to the right of all that lead to it, apart from those that close a cycle."""
    after = _without_cycles(box, legs)
    before: dict[Box, list[Box]] = {child: [] for child in box.children}
    for child, targets in after.items():
        for target in targets:
            before[target].append(child)
    ranks: dict[Box, int] = {}
    for child in TopologicalSorter(before).static_order():
        ranks[child] = max((ranks[source] + 1 for source in before[child]), default=0)
    entered = {leg.target for leg in legs if leg.source is None}
    for child in box.children:
        if after[child] and not before[child] and child not in entered:
            ranks[child] = min(ranks[target] for target in after[child]) - 1
    linked = {end for leg in legs for end in (leg.source, leg.target)}
    loose = [child for child in box.children if child not in linked]
    across = max(max(ranks.values()) + 1, min(len(loose), ceil(1.5 * sqrt(len(loose)))))
    ranks |= {child: place % across for place, child in enumerate(loose)}
    box.columns = [[] for _ in range(2 * across + 3)]
    box.channels = [[] for _ in range(2 * across + 2)]
    for child in box.children:
        child.column = 2 * ranks[child] + 2
        box.columns[child.column].append(child)
    for leg in legs:
        if leg.source is not None and leg.target is not None and leg.target.column <= leg.source.column:
            leg.arrow.back = leg.source.column - leg.target.column + 1


def _without_cycles(box: Box, legs: list[_Leg]) -> dict[Box, list[Box]]:
    """Each child's successors, found depth first from where the match comes in."""
    targets: dict[Box | None, list[Box]] = {}
    for leg in legs:
        if leg.target is not None:
            targets.setdefault(leg.source, []).append(leg.target)
    kept: dict[Box, list[Box]] = {}
    path: set[Box] = set()

    def visit(child: Box) -> None:
        if child not in kept:
            path.add(child)
            kept[child] = [target for target in targets.get(child, ()) if target not in path]
            for target in kept[child]:
                visit(target)
            path.remove(child)

    for child in (*targets.get(None, ()), *box.children):
        visit(child)
    return kept


def _thread(arrow: Arrow, route: list[tuple[Box, _Leg]]) -> None:
    stretch = Stretch(arrow)
    first_box, first_leg = route[0]
    if first_leg.source is None:
        first_box.columns[0].append(stretch)
    arrow.source.side(first_leg.source is None).append(stretch)
    for box, leg in route:
        end = Stretch(arrow)
        if leg.target is None:
            box.columns[-1].append(end)
            box.right_side.append(end)
        else:
            leg.target.left_side.append(end)
            if leg.target is not arrow.target:
                leg.target.columns[0].append(end)
        _cross(box, leg, stretch, end)
        stretch = end


def _cross(box: Box, leg: _Leg, start: Stretch, end: Stretch) -> None:
    arrow = leg.arrow
    first = 0 if leg.source is None else leg.source.column
    last = len(box.columns) - 1 if leg.target is None else leg.target.column
    goes_back = last <= first
    stretches = {
        column: Stretch(arrow)
        for column in (range(first, last - 1, -1) if goes_back else range(first + 1, last))
    }
    if leg.has_label:
        roomiest = max(stretches, key=lambda column: _room_in(box.columns[column]))
        arrow.label = stretches[roomiest if goes_back else first + 1]
        arrow.label.width, arrow.label.height = arrow.label_size
    previous = start
    for column, stretch in stretches.items():
        box.columns[column].append(stretch)
        hop = Hop(previous, stretch, previous is start or not goes_back, goes_back)
        box.channels[column if goes_back else column - 1].append(hop)
        arrow.hops.append(hop)
        previous = stretch
    hop = Hop(previous, end, not goes_back)
    box.channels[last - 1].append(hop)
    arrow.hops.append(hop)


def _room_in(column: list[Box | Stretch]) -> tuple[bool, float]:
    has_group = any(isinstance(item, Box) and item.children for item in column)
    return has_group, max((item.width for item in column), default=0.0)


def _untangling(box: Box) -> Work[None]:
    """Sweep to and fro, sorting each column by where its arrows lead, so that few cross."""
    last = len(box.columns) - 1
    for _ in range(_SWEEPS):
        for column in range(1, last + 1):
            _sort(box, column, by_left=True)
        for column in range(last - 1, -1, -1):
            _sort(box, column, by_left=False)
        yield None
    for items, hops in zip(box.columns, box.channels, strict=False):
        turning = {hop.start for hop in hops if hop.is_turn}
        for place, stretch in enumerate(stretch for item in items for stretch in _side(item, False)):
            if stretch in turning:
                stretch.arrow.outside = -place
    for column in range(1, last + 1):
        _sort(box, column, by_left=True)
    _follow_border(box, is_left=True)
    _follow_border(box, is_left=False)


def _sort(box: Box, column: int, by_left: bool) -> None:
    beside = box.columns[column - 1 if by_left else column + 1]
    places = {
        stretch: place for place, stretch in enumerate(r for item in beside for r in _side(item, not by_left))
    }
    pulls: dict[Stretch, int] = {}
    for hop in box.channels[column - 1 if by_left else column]:
        near, far = (hop.end, hop.start) if by_left else (hop.start, hop.end)
        if hop.starts_left and not hop.is_turn:
            pulls[near] = places[far]
    items = box.columns[column]
    wanted: dict[Box | Stretch, float] = {}
    pull = -1.0
    for item in items:
        found = [pulls[stretch] for stretch in _side(item, by_left) if stretch in pulls]
        # With no arrow on this side, it stays under the item that it is under now.
        wanted[item] = pull = sum(found) / len(found) if found else pull
        if isinstance(item, Box):
            _sort_side(item, by_left, pulls)
    items.sort(key=lambda item: (item.arrow.depth if isinstance(item, Stretch) else (0, 0), wanted[item]))


def _sort_side(box: Box, is_left: bool, pulls: dict[Stretch, int]) -> None:
    """Arrows that go back keep to the bottom, the shortest lowest, so that their turns nest."""
    border = box.border(is_left)
    if is_left:
        # Those bound for one child may change places; the children's own order stands.
        firsts: dict[Box, int] = {}
        stretches = [stretch for stretch in border if isinstance(stretch, Stretch)]
        groups = {
            stretch: firsts.setdefault(stretch.arrow.target, place) for place, stretch in enumerate(stretches)
        }
        border[:] = sorted(stretches, key=lambda stretch: (groups[stretch], pulls.get(stretch, -1)))
    onward = [stretch for stretch in box.side(is_left) if not stretch.arrow.back]
    going_back = [stretch for stretch in box.side(is_left) if stretch.arrow.back]
    onward.sort(key=lambda stretch: pulls.get(stretch, inf))
    going_back.sort(key=lambda stretch: stretch.arrow.depth, reverse=True)
    box.side(is_left)[:] = onward + going_back
    _follow_border(box, is_left)


def _follow_border(box: Box, is_left: bool) -> None:
    """The arrows that pass through a side keep their places on it, but in the order that they have inside."""
    border = box.border(is_left)
    passing = set(border)
    inside = (stretch for stretch in border if isinstance(stretch, Stretch))
    box.side(is_left)[:] = [next(inside) if stretch in passing else stretch for stretch in box.side(is_left)]


def _side(item: Box | Stretch, is_left: bool) -> list[Stretch]:
    return item.side(is_left) if isinstance(item, Box) else [item]
