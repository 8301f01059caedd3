"""Tags that the match uses and does not declare."""

from collections.abc import Generator, Iterator

from msgspec.structs import replace

from debugger.analysis.checks.problems.problem import Case, Findings, Problem
from debugger.model.basics.errors import nearest
from debugger.model.basics.tags import TagPath, leaf_of, tag_path
from debugger.model.document.walk import collected
from debugger.model.recording.recording import Cursor

# A project can declare tens of thousands of tags, and comparing spellings is slow.
_TAGS_PER_SLICE = 50
_MOST_COMPARISONS = 100_000


def undeclared_tags(case: Case) -> Findings:
    """Phases that are started or named and not declared, each with the nearest that is."""
    declared = {tag_path(phase.tag): phase.tag for phase in case.recording.match.phases.tags}
    if not declared:
        return
    started: dict[TagPath, Problem] = {}
    for change in case.history.phases:
        path = tag_path(change.tag)
        cursor = Cursor(change.tick, change.event)
        if change.what != "requested" or path in declared:
            yield None
        elif path in started:
            yield replace(started[path], cursor=cursor)
        else:
            close = yield from _nearest(change.tag, declared, len(started))
            started[path] = _undeclared(change.tag, "started", cursor, close)
            yield started[path]
    # Naming a parent is enough to listen for its children.
    known = {path[:depth] for path in declared for depth in range(1, len(path) + 1)} | started.keys()
    unknown = {tag_path(tag): tag for tag in _mentions(case) if tag_path(tag) not in known}
    for place, tag in enumerate(unknown.values(), len(started)):
        close = yield from _nearest(tag, declared, place)
        yield _undeclared(tag, "named", Cursor(), close)


def _mentions(case: Case) -> Iterator[str]:
    yield from case.recording.schedule.spellings.values()
    for expectation in case.document.checks.expectations:
        yield from collected(expectation, "phase")


def _nearest(tag: str, declared: dict[TagPath, str], searches: int) -> Generator[None, None, str | None]:
    if searches * len(declared) > _MOST_COMPARISONS:
        return None
    tags = list(declared.values())
    best = None
    for start in range(0, len(tags), _TAGS_PER_SLICE):
        best = nearest(tag, [*filter(None, [best]), *tags[start : start + _TAGS_PER_SLICE]])
        yield None
    return best


def _undeclared(tag: str, use: str, cursor: Cursor, close: str | None) -> Problem:
    return Problem(
        "undeclared-tag",
        "warning",
        (tag_path(tag), use),
        cursor,
        f"{leaf_of(tag)} is not declared",
        f"{tag} is {use}, but is not among the declared phases."
        + (f" The nearest is {close}." if close else ""),
        f"Use {close} if that was meant; otherwise declare {tag}." if close else f"Declare {tag}.",
        "Every phase in use is declared.",
    )
