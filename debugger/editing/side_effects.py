"""What an edit changed besides the thing that the user edited.

It is found by comparing the two documents, so no edit can change a second thing unsaid.
"""

from collections.abc import Iterator
from typing import Any

from debugger.editing.nouns import counted_items
from debugger.editing.properties import Property, child_of, property_at
from debugger.model.basics.errors import nearest
from debugger.model.basics.tags import leaf_of, matches
from debugger.model.document.document import Document
from debugger.model.document.flow_rules import PHASE_TRIGGERS, Observer, Phase
from debugger.model.document.inputs import StartPhase
from debugger.model.document.match import value_at
from debugger.model.document.walk import FieldPath, collected

# A verb and its object, such as ("deleted", "2 inputs").
Effect = tuple[str, str]
_NOWHERE = ("",)


def side_effects(before: Document, after: Document, edited: FieldPath | None) -> str:
    """A sentence such as "Also changed 2 observers, 1 input.", or "" if only `edited` changed."""
    objects: dict[str, list[str]] = {}
    for verb, what in _effects(property_at(before, ()), after, edited or _NOWHERE):
        objects.setdefault(verb, []).append(what)
    clauses = [f"{verb} {', '.join(dict.fromkeys(things))}" for verb, things in objects.items()]
    return f"Also {'; '.join(clauses)}." if clauses else ""


def unknown_phase(document: Document, edited: FieldPath) -> str:
    """A sentence if the value there waits for, or tests, a phase that nothing declares or starts."""
    prop = property_at(document, edited)
    if prop.shape.role != "tag" or prop.shape.names or not prop.value:
        return ""
    owner = value_at(document, edited[:-1])
    hears_message = isinstance(owner, Observer) and edited[-1] == "tag" and owner.when not in PHASE_TRIGGERS
    if hears_message or isinstance(owner, StartPhase | Phase):
        return ""
    match = document.match
    known = [tag for phase in match.phases.tags for tag in (phase.tag, phase.next) if tag]
    known += dict.fromkeys(start.tag for start in collected(match, StartPhase))
    if any(matches(tag, prop.value) for tag in known):
        return ""
    leaves = {leaf_of(tag): tag for tag in known}
    close = nearest(leaf_of(prop.value), leaves)
    hint = f" The nearest is {leaves[close]}." if close else ""
    return f"No phase is named {prop.value}, so it is never active.{hint}"


def _effects(old: Property, new: Any, edited: FieldPath, owner: str = "") -> Iterator[Effect]:
    if old.value is new or old.path == edited:
        return
    holds_edit = edited[: len(old.path)] == old.path
    if old.shape.form == "record" and old.value is not None and type(old.value) is type(new):
        for name in new.__struct_fields__:
            title = "" if holds_edit else old.title
            yield from _effects(child_of(old, name), getattr(new, name), edited, title)
    elif old.is_container:
        yield from _item_effects(old, new, edited, edited[len(old.path)] if holds_edit else None)
    elif old.value != new:
        yield "changed", f"{old.title} ({owner})" if owner else old.title


def _item_effects(holder: Property, new: Any, edited: FieldPath, own: str | int | None) -> Iterator[Effect]:
    """`own` is the index or key of the item that was edited, or that holds what was."""
    old_items = _by_step(holder.value)
    new_items = _by_step(new)
    growth = len(new_items) - len(old_items)
    is_own_item = edited == (*holder.path, own)
    if own is not None and not is_own_item and own in new_items and own in old_items:
        yield from _effects(child_of(holder, own), new_items[own], edited)
    # A list's item that has only moved is the same object as before.
    moved = set(map(id, new)) if isinstance(new, tuple) else set()
    touched = sum(
        step != own and id(item) not in moved and new_items.get(step) != item
        for step, item in old_items.items()
    )
    deleted = max(0, -growth - is_own_item)
    added = max(0, growth - is_own_item)
    for verb, count in (("deleted", deleted), ("changed", touched - deleted), ("added", added)):
        if count > 0:
            yield verb, counted_items(count, holder)


def _by_step(items: Any) -> dict[Any, Any]:
    return items if isinstance(items, dict) else dict(enumerate(items))
