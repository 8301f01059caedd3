"""Gameplay tags: dotted names, compared without case and by whole segments."""

import re
from functools import lru_cache
from typing import Literal

from debugger.model.basics.limits import MAX_NAME_LENGTH, MAX_TAG_SEGMENTS

TagPath = tuple[str, ...]
MatchType = Literal["exact", "partial"]

_FORBIDDEN = {
    '"': "a quote",
    "'": "a quote",
    ",": "a comma",
    "\t": "a tab",
    "\n": "a line break",
    "\r": "a line break",
}
_FORBIDDEN_SIGN = re.compile(f"[{''.join(_FORBIDDEN)}]")


@lru_cache(maxsize=65_536)
def tag_path(tag: str) -> TagPath:
    """The tag's identity: two spellings of one tag have the same path."""
    return tuple(tag.casefold().split("."))


@lru_cache(maxsize=65_536)
def _dotted(tag: str) -> str:
    """With a dot after every segment, a tag starts with each tag above it and with no other."""
    return f"{tag.casefold()}."


def same_tag(first: str, second: str) -> bool:
    """Whether two spellings name one tag."""
    return _dotted(first) == _dotted(second)


def matches(tag: str, parent: str) -> bool:
    """Whether `tag` is `parent` or lies under it."""
    return _dotted(tag).startswith(_dotted(parent))


def matches_as(tag: str, wanted: str, match_type: MatchType) -> bool:
    """Whether `tag` is `wanted`, or with "partial" also lies under it."""
    return matches(tag, wanted) if match_type == "partial" else same_tag(tag, wanted)


def is_strict_ancestor(ancestor: str, tag: str) -> bool:
    """Whether `tag` lies under `ancestor` and is not that tag itself."""
    return matches(tag, ancestor) and not same_tag(tag, ancestor)


def parent_of(tag: str) -> str | None:
    """None for a root."""
    return tag.rpartition(".")[0] or None


def leaf_of(tag: str) -> str:
    """The tag's last segment."""
    return tag.rpartition(".")[2]


def lineage(tag: str) -> list[str]:
    """The tag's ancestors from the root down, then the tag itself."""
    segments = tag.split(".")
    return [".".join(segments[:depth]) for depth in range(1, len(segments) + 1)]


def tag_fault(tag: str) -> str | None:
    """Why `tag` is not a valid tag, if it is not."""
    if not tag:
        return "it is empty"
    if tag != tag.strip(" "):
        return "it has a space at one end"
    if "" in tag.split("."):
        return "it has an empty segment"
    if len(tag) > MAX_NAME_LENGTH or tag.count(".") >= MAX_TAG_SEGMENTS:
        return f"it is over the limit of {MAX_NAME_LENGTH:,} characters or {MAX_TAG_SEGMENTS} segments"
    found = _FORBIDDEN_SIGN.search(tag)
    return None if found is None else f"it contains {_FORBIDDEN[found[0]]}"
