"""A project's tags as a searchable tree, from which a user ticks the phases."""

from bisect import bisect_left
from pathlib import Path
from typing import NamedTuple

from debugger.editing.phases import PHASES
from debugger.editing.presets import renaming
from debugger.editing.references import following
from debugger.formats.progress import Progress, no_progress
from debugger.formats.tags.declared import TagSet, proposed_roots
from debugger.formats.tags.sources import read_tags
from debugger.model.basics.errors import InputError
from debugger.model.basics.limits import MAX_PHASES
from debugger.model.basics.tags import TagPath, tag_path
from debugger.model.document.document import Document
from debugger.model.document.flow_rules import Phase
from debugger.model.document.match import with_value_at


class ChoiceNode(NamedTuple):
    tag: str
    comment: str = ""
    # Empty for a parent that exists only because of its children.
    source: str = ""


class TagChoice:
    def __init__(self, tags: TagSet) -> None:
        self.tags = tags
        # In tree order, so that all under a node follow it.
        self.nodes: list[ChoiceNode] = []
        self.ticked: set[int] = set()
        self._paths: list[TagPath] = []
        self._texts: list[str] = []

    def add(self, path: TagPath, node: ChoiceNode) -> None:
        self._paths.append(path)
        self.nodes.append(node)
        self._texts.append(" ".join(node).casefold())

    def place_of(self, tag: str) -> int:
        return bisect_left(self._paths, tag_path(tag))

    def matching(self, search: str, only_ticked: bool = False) -> list[int]:
        places = sorted(self.ticked) if only_ticked else list(range(len(self.nodes)))
        for word in search.casefold().split():
            places = [place for place in places if word in self._texts[place]]
        return places

    def has_ticked(self, place: int) -> bool:
        return not self.ticked.isdisjoint(self._family(place))

    def toggle(self, place: int) -> None:
        """A root is not itself a phase; any other tag is ticked along with those under it."""
        family = self._family(place)
        if self.has_ticked(place):
            self.ticked.difference_update(family)
        else:
            is_root = len(family) > 1 and (len(self._paths[place]) == 1 or self._is_proposed(place))
            self.ticked.update(other for other in family[is_root:] if self.nodes[other].source)

    def phases(self) -> list[str]:
        return [self.tags.redirected(self.nodes[place].tag) for place in sorted(self.ticked)]

    def _is_proposed(self, place: int) -> bool:
        return proposed_roots([self.nodes[place + 1].tag]) == [self.nodes[place].tag]

    def _family(self, place: int) -> range:
        path = self._paths[place]
        return range(place, bisect_left(self._paths, (*path[:-1], path[-1] + "\0"), place))


def read_tag_choice(path: Path, progress: Progress = no_progress) -> TagChoice:
    """Read the tags, with those under the proposed roots ticked."""
    tags = read_tags(path, progress)
    choice = TagChoice(tags)
    known = set[TagPath]()
    renamed = {tag_path(tags.redirected(old)): old for old, _ in tags.redirects.values()}
    for own in sorted(tags.tags):
        declared = tags.tags[own]
        for depth in range(1, len(own)):
            if own[:depth] not in known:
                known.add(own[:depth])
                choice.add(own[:depth], ChoiceNode(".".join(declared.tag.split(".")[:depth])))
        known.add(own)
        redirect = f"(now {tags.redirected(declared.tag)})" if own in tags.redirects else ""
        redirect = redirect or (f"(was {renamed[own]})" if own in renamed else "")
        choice.add(own, ChoiceNode(declared.tag, f"{redirect} {declared.comment}".strip(), declared.source))
    for root in proposed_roots(declared.tag for declared in tags.tags.values()):
        choice.toggle(choice.place_of(root))
    return choice


def with_phases(document: Document, choice: TagChoice) -> Document:
    """Declare the ticked phases, and follow the project's redirects wherever the document has an old name."""
    if choice.tags.redirects:
        document = following(document, renaming(document, "tag", choice.tags.redirected))
    phases: dict[TagPath, Phase] = {}
    for phase in (*document.match.phases.tags, *map(Phase, choice.phases())):
        phases.setdefault(tag_path(phase.tag), phase)
    if len(phases) > MAX_PHASES:
        raise InputError(f"{len(phases):,} phases are over the limit of {MAX_PHASES:,}")
    return with_value_at(document, PHASES, tuple(phases.values()))
