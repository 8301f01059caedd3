"""Connecting one phase to another, and taking a connection away."""

from collections.abc import Sequence

from msgspec.structs import replace

from debugger.editing.changes import listening_for
from debugger.editing.items import without_item
from debugger.editing.phases import PHASES, add_phase, place_of
from debugger.editing.properties import property_at
from debugger.model.basics.errors import InputError
from debugger.model.basics.tags import is_strict_ancestor
from debugger.model.document.document import Document
from debugger.model.document.flow_rules import PHASE_TRIGGERS, Observer, Trigger
from debugger.model.document.inputs import StartPhase
from debugger.model.document.match import Match, phase_spellings, value_at, with_value_at
from debugger.model.document.walk import FieldPath


def observer_between(match: Match, source: str | None, target: str, when: Trigger) -> Observer:
    """A first observer that starts `target`. It hears `source`, or listens during it; None is any time."""
    action = (StartPhase(target),)
    if when in PHASE_TRIGGERS:
        # A tag that only holds other phases never runs itself, so the observer must hear those.
        is_holder = (
            source is not None
            and place_of(match, source) is None
            and any(is_strict_ancestor(source, tag) for tag in phase_spellings(match).values())
        )
        hearing = Observer(when=when, tag=source, match="partial" if is_holder else "exact", do=action)
        # An end observer that also heard cancellations would fight whatever cancelled its phase.
        return replace(hearing, reason="finished" if when == "phase_end" else None)
    return listening_for(match, Observer(when=when, during=source, do=action), when)


def with_timer(document: Document, tag: str, duration: float | None, following: str | None) -> Document:
    """Set a phase's duration and the phase that its timer starts, declaring it if need be."""
    if following is not None and duration is None:
        raise InputError("a timer that starts another phase needs a duration")
    if place_of(document.match, tag) is None:
        document = add_phase(document, tag)
    path = (*PHASES, place_of(document.match, tag) or 0)
    return with_value_at(document, path, replace(value_at(document, path), duration=duration, next=following))


def with_starter(document: Document, starter: Observer | StartPhase) -> Document:
    """Add an observer or an input after all the others, whose numbers then stay as they are."""
    path = ("match", "observers" if isinstance(starter, Observer) else "inputs")
    return with_value_at(document, path, (*value_at(document, path), starter))


def without_starts(document: Document, places: Sequence[FieldPath]) -> Document:
    """Delete the starts at these places in the match, which are in order.

    An observer keeps its other actions, and goes if it has none.
    """
    for place in reversed(places):
        path = ("match", *place)
        if path[-1] == "do":
            path = path[:-1]
        elif path[-2] == "do" and len(value_at(document, path[:-1])) == 1:
            path = path[:-2]
        document = without_item(document, property_at(document, path))
    return document
