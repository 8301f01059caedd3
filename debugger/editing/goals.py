"""The goals that a file keeps, and the numbers that may change to meet them."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from debugger.model.basics.errors import InputError
from debugger.model.basics.limits import MAX_NUMBER
from debugger.model.document.document import Document
from debugger.model.document.lab import MAX_GOALS, MAX_VARIED, Goal


def with_goals(document: Document, goals: Iterable[Goal]) -> Document:
    """These in place of its goals."""
    goals = tuple(goals)
    if len(goals) > MAX_GOALS:
        raise InputError(f"a file keeps at most {MAX_GOALS} goals")
    return replace(document, lab=replace(document.lab, goals=goals))


def with_varied(document: Document, vary: Mapping[str, str]) -> Document:
    """These in place of the numbers that may change."""
    if len(vary) > MAX_VARIED:
        raise InputError(f"at most {MAX_VARIED} numbers can be varied")
    return replace(document, lab=replace(document.lab, vary=dict(vary)))


def with_host_bytes(document: Document, size: float) -> Document:
    """0 is unknown."""
    if size != int(size) or not 0 <= size <= MAX_NUMBER:
        raise InputError(f"a host's size is a whole number of bytes, up to {MAX_NUMBER:,.0f}")
    return replace(document, lab=replace(document.lab, host_bytes=int(size)))
