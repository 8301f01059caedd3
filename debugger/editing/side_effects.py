"""What an edit changed besides the thing that the user edited.

It is found by comparing the two documents, so no edit can change a second thing unsaid.
"""

from collections.abc import Iterator
from typing import Any

from debugger.editing.nouns import counted_items
from debugger.editing.properties import Property, child_of, property_at
from debugger.model.document.document import Document
from debugger.model.document.walk import FieldPath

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
