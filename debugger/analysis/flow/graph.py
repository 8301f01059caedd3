"""A match's phases as a tree, the links between them, and what is wrong with that shape."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from debugger.analysis.flow.links import ANY_TIME, INPUTS, Link
from debugger.analysis.flow.loops import instant_loops
from debugger.analysis.flow.reach import Reach, reaching
from debugger.model.basics.errors import InputError
from debugger.model.basics.tags import TagPath, leaf_of, lineage, tag_path
from debugger.model.basics.wording import shared_depth, without_root
from debugger.model.basics.work import Work, in_slices
from debugger.model.document.flow_rules import Phase
from debugger.model.document.inputs import EndPhase, Input, StartPhase
from debugger.model.document.match import Match, phase_spellings

MAX_FLOW_PHASES = 200
# "unused" is "unreachable" in a match where no rule starts a phase yet, and is no fault.
Finding = Literal["unreachable", "unused", "last phase", "endless", "instant loop"]
_TITLES = {INPUTS: "Inputs", ANY_TIME: "Any time"}


class FlowGraph(Struct, frozen=True):
    match: Match
    # Every node and the node that it lies inside, parents first. A node is a tag, INPUTS or ANY_TIME.
    parents: dict[str, str | None]
    reach: Reach
    findings: dict[str, Finding]
    # How many leading segments all the tags share.
    root_depth: int

    @property
    def links(self) -> list[Link]:
        return self.reach.links

    def short(self, tag: str) -> str:
        """A node's name, without the root that all the tags share."""
        return _TITLES.get(tag) or without_root(tag, self.root_depth)

    def declared(self, node: str) -> Phase | None:
        return next((phase for phase in self.match.phases.tags if phase.tag == node), None)


def title_of(node: str) -> str:
    return _TITLES.get(node) or leaf_of(node)


def is_tag(node: str) -> bool:
    """Whether a node is a phase, and not Inputs or Any time."""
    return node not in _TITLES


def flow_graph(match: Match) -> Work[FlowGraph]:
    """It needs no run of the match. Raises InputError when there is too much to draw."""
    spellings = yield from _spelling(match)
    depth = shared_depth(spellings.values())
    tags = list(spellings.values())
    parents = _tree(spellings, depth)
    if len(parents) > MAX_FLOW_PHASES:
        raise InputError(
            f"the flow is drawn for up to {MAX_FLOW_PHASES} phases; this match has {len(parents):,}"
        )
    reach = yield from reaching(match, spellings)
    findings: dict[str, Finding] = {}
    if reach.is_wired:
        findings |= dict.fromkeys(_endings(reach), "last phase")
        findings |= dict.fromkeys(reach.endless, "endless")
    findings |= dict.fromkeys(reach.unreachable, "unreachable" if reach.is_wired else "unused")
    looping = yield from instant_loops(match, reach.links, tags)
    findings |= {tag: "instant loop" for tag in tags if tag in looping}
    outside = [INPUTS] if tags else []
    if any(link.source == ANY_TIME for link in reach.links):
        outside.append(ANY_TIME)
    return FlowGraph(match, dict.fromkeys(outside) | parents, reach, findings, depth)


def _endings(reach: Reach) -> list[str]:
    """Where observers that act at any time start last phases, the others can still be left for those."""
    anytime = {link.target for link in reach.open if link.source == ANY_TIME}
    return [tag for tag in reach.last if tag in anytime] or reach.last


def _spelling(match: Match) -> Work[dict[TagPath, str]]:
    """As `phase_spellings`, without stopping the window for a match with very many inputs."""
    naming: list[Input] = []
    for part in in_slices(match.inputs):
        naming += [written for written in part if isinstance(written, StartPhase | EndPhase)]
        yield None
    return phase_spellings(replace(match, inputs=tuple(naming)))


def _tree(spellings: dict[TagPath, str], depth: int) -> dict[str, str | None]:
    """A tag that only stands above phases is a node too, to hold them."""
    names = dict(spellings)
    parents: dict[str, str | None] = {}
    for tag in spellings.values():
        parent = None
        for above in lineage(tag)[depth:]:
            node = names.setdefault(tag_path(above), above)
            parents.setdefault(node, parent)
            parent = node
    return parents
