from itertools import combinations, pairwise
from random import Random

import pytest
from PySide6.QtCore import QRectF

from debugger.formats.bundled import resources_folder
from debugger.formats.opening import read_matches
from debugger.model.basics.tags import matches
from debugger.model.basics.work import finish
from debugger.views.flow.diagram import drawing_up
from tests.builders import match, start, starting

TAGS = ["G.A", "G.B", "G.B.X", "G.B.Y", "G.B.Y.P", "G.B.Y.Q", "G.C", "G.D.U", "G.D.V", "G.E"]
BUNDLED = sorted(resources_folder().glob("*/*.match.json"))


def random_mode(seed):
    draw = Random(seed)
    observers = [
        {"when": "phase_end", "tag": draw.choice(TAGS), "after": 1, "do": starting(draw.choice(TAGS))}
        for _ in range(draw.randint(1, 18))
    ]
    return match(
        start(0, draw.choice(TAGS)), observers=observers, phases={"tags": [{"tag": t} for t in TAGS]}
    )


def straight_stretches(path):
    """Each level or upright stretch, as a thin rectangle."""
    points = [path.elementAt(place) for place in range(path.elementCount())]
    for before, after in pairwise(points):
        if after.isLineTo():
            line = QRectF(before.x, before.y, after.x - before.x, after.y - before.y).normalized()
            yield line.adjusted(-1.5, -1.5, 1.5, 1.5)


def check(diagram):
    nodes = diagram.nodes
    for name, parent in diagram.graph.parents.items():
        if parent is not None:
            assert nodes[parent].box.contains(nodes[name].box)
            assert not nodes[parent].head.intersects(nodes[name].box)
    solid = [node.head for node in nodes.values()] + [route.label for route in diagram.routes.values()]
    assert not any(first.intersects(second) for first, second in combinations(solid, 2))
    stretches = {link: list(straight_stretches(route.path)) for link, route in diagram.routes.items()}
    for link, route in diagram.routes.items():
        tip = route.path.currentPosition()
        target = nodes[link.target].box
        assert tip.x() == target.left() and target.top() < tip.y() < target.bottom()
        foreign = [
            n.box for tag, n in nodes.items() if not (matches(link.source, tag) or matches(link.target, tag))
        ]
        foreign += [other.label for other in diagram.routes.values() if other is not route]
        assert not any(box.intersects(stretch) for box in foreign for stretch in stretches[link])
    for first, second in combinations(stretches.values(), 2):
        shared = (one & other for one in first for other in second)
        assert all(max(box.width(), box.height()) < 7 for box in shared), "two arrows run together"


@pytest.mark.parametrize("seed", range(40))
def test_children_lie_inside_and_nothing_overlaps_or_merges(qapp, seed):
    check(finish(drawing_up(random_mode(seed))).full)


@pytest.mark.parametrize("path", BUNDLED, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_each_sample_and_template_is_tidy(qapp, path):
    for diagram in finish(drawing_up(read_matches(path)[0].document.match)):
        check(diagram)
