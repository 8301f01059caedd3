"""The tags that files declare, merged as the engine merges them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

from msgspec import Struct

from debugger.model.basics.errors import InputError
from debugger.model.basics.tags import TagPath, lineage, parent_of, same_tag, tag_fault, tag_path

MAX_TAGS = 500_000
MAX_REDIRECT_HOPS = 10
_MOST_REMARKS = 50
_PHASE_WORD = re.compile(r"(game|match|round)?_?phases?|(game|match|round)_?states?")


class DeclaredTag(Struct, frozen=True, gc=False):
    tag: str
    comment: str
    file: str
    line: int

    @property
    def source(self) -> str:
        return f"{self.file}:{self.line}"


class TagSet:
    def __init__(self) -> None:
        self.tags: dict[TagPath, DeclaredTag] = {}
        # From each old name to its old and new spellings.
        self.redirects: dict[TagPath, tuple[str, str]] = {}
        self.remarks: list[str] = []
        self.file_count = 0
        # Exports of accolade tables that were passed on the way through a project, by their paths in it.
        self.accolade_exports: list[str] = []

    def add(self, declared: DeclaredTag) -> None:
        """The first spelling stays, unless only a later declaration has a comment."""
        if fault := tag_fault(declared.tag):
            self.remark(declared.source, f"{declared.tag[:80]!r} is left out, since {fault}")
        elif "\ufffd" in declared.tag:
            self.remark(declared.source, "a tag with a damaged character is left out")
        elif (first := self.tags.get(path := tag_path(declared.tag))) is None:
            check_tag_count(len(self.tags) + 1, declared)
            self.tags[path] = declared
        else:
            if first.tag != declared.tag:
                self.remark(declared.source, f"{declared.tag} is {first.tag} in other letter case")
            if declared.comment and not first.comment:
                self.tags[path] = DeclaredTag(first.tag, declared.comment, declared.file, declared.line)

    def remark(self, place: str, text: str) -> None:
        if len(self.remarks) < _MOST_REMARKS:
            self.remarks.append(f"{place}: {text}.")
        elif len(self.remarks) == _MOST_REMARKS:
            self.remarks.append(f"Remarks after the first {_MOST_REMARKS} are not shown.")

    def redirected(self, tag: str) -> str:
        """A redirect renames exactly its tag, and not those under it."""
        for _ in range(MAX_REDIRECT_HOPS):
            if tag_path(tag) not in self.redirects:
                break
            tag = self.redirects[tag_path(tag)][1]
        return tag

    def in_order(self) -> list[DeclaredTag]:
        return [self.tags[path] for path in sorted(self.tags)]


def check_tag_count(count: int, latest: DeclaredTag) -> None:
    """Refuse too many tags, at the place of the latest."""
    if count > MAX_TAGS:
        raise InputError(f"there are more than the limit of {MAX_TAGS:,} tags", latest.source)


def proposed_roots(tags: Iterable[str]) -> list[str]:
    """Tags whose names suggest that phases lie under them. A name proves nothing, so the user decides."""
    roots: dict[TagPath, str] = {}
    for parent in filter(None, dict.fromkeys(map(parent_of, tags))):
        path = tag_path(parent)
        for depth, segment in enumerate(path):
            if _PHASE_WORD.fullmatch(segment):
                roots.setdefault(path[: depth + 1], lineage(parent)[depth])
                break
    return list(roots.values())


def phases_under(tags: Sequence[DeclaredTag], roots: Iterable[str]) -> list[str]:
    """`tags` are as `in_order` gives them. A root is itself a phase only when nothing lies under it."""
    phases: dict[str, None] = {}
    for root in roots:
        found = _under(tags, tag_path(root))
        if not found:
            raise InputError(f"no declared tag lies under '{root}'")
        phases.update(dict.fromkeys(found[same_tag(found[0], root) :] or found))
    return list(phases)


def _under(tags: Sequence[DeclaredTag], root: TagPath) -> list[str]:
    def start_of(declared: DeclaredTag) -> TagPath:
        return tag_path(declared.tag)[: len(root)]

    found = tags[bisect_left(tags, root, key=start_of) : bisect_right(tags, root, key=start_of)]
    return [declared.tag for declared in found]
