"""Adding, duplicating, reordering and deleting the items of any list or map."""

from typing import Any

from msgspec.structs import replace

from debugger.editing.changes import PLAYERS
from debugger.editing.fresh import fresh_item, fresh_key, taken_names, unused
from debugger.editing.names import check_unneeded
from debugger.editing.phases import PHASES, delete_phase
from debugger.editing.properties import Property, key_of, property_at
from debugger.editing.references import following
from debugger.model.basics.errors import InputError
from debugger.model.document.document import Document
from debugger.model.document.flow_rules import Accolade, Phase
from debugger.model.document.match import Match, value_at, with_value_at
from debugger.model.document.notes import Bookmark
from debugger.model.document.walk import FieldPath, collected

# The next document, and where the item is in it.
Placed = tuple[Document, FieldPath]


def with_new_item(document: Document, holder: Property, cursor_seconds: float = 0.0) -> Placed:
    """Add a fresh item at the end of a list or map."""
    is_bookmark = holder.path == ("notes", "bookmarks")
    item = Bookmark(cursor_seconds) if is_bookmark else fresh_item(document, holder)
    return _inserted(document, holder, len(holder.value), item)


def duplicated(document: Document, item: Property) -> Placed:
    """Add a copy after the item, with a name of its own where it needs one."""
    holder = property_at(document, item.path[:-1])
    copy = item.value
    step = item.path[-1]
    if isinstance(copy, Phase | Accolade):
        copy = replace(copy, tag=unused(copy.tag, taken_names(document, "tag")))
    elif item.shape.role == "player":
        copy = unused(copy, taken_names(document, "player"))
    if isinstance(step, str):
        key = unused(step, [*holder.value, *taken_names(document, key_of(item).shape.role)])
        return with_value_at(document, (*holder.path, key), copy), (*holder.path, key)
    return _inserted(document, holder, step + 1, copy)


def shifted(document: Document, item: Property, step: int) -> Placed:
    """Swap an item of a list with its neighbour."""
    holder = item.path[:-1]
    place = int(item.path[-1])
    items = list(value_at(document, holder))
    other = place + step
    if not 0 <= other < len(items):
        return document, item.path
    items[place], items[other] = items[other], items[place]
    swaps: dict[str | int, int] = {place: other, other: place}
    after = with_value_at(document, holder, tuple(items))
    return following(document, after, holder[1:], lambda old: swaps.get(old, old)), (*holder, other)


def without_item(document: Document, item: Property) -> Document:
    """Delete the item, or raise an InputError that says what still needs it."""
    holder = item.path[:-1]
    step = item.path[-1]
    if holder == PHASES:
        return delete_phase(document, item.value.tag)
    if holder == PLAYERS:
        document = _without_mentions(document, item.value)
        check_unneeded(document, "player", item.value)
    items = value_at(document, holder)
    if isinstance(items, dict):
        check_unneeded(document, key_of(item).shape.role, str(step))
        left = {key: value for key, value in items.items() if key != step}
        return following(document, with_value_at(document, holder, left))
    if item.holder is not None and len(items) <= item.holder.fewest:
        raise InputError(f"this list needs at least {item.holder.fewest}")
    place = int(step)
    after = with_value_at(document, holder, items[:place] + items[place + 1 :])
    return following(
        document, after, holder[1:], lambda old: None if old == place else int(old) - (int(old) > place)
    )


def _inserted(document: Document, holder: Property, place: int, item: Any) -> Placed:
    if holder.shape.form == "map":
        path = (*holder.path, fresh_key(document, holder))
        return with_value_at(document, path, item), path
    after = with_value_at(document, holder.path, (*holder.value[:place], item, *holder.value[place:]))
    after = following(document, after, holder.path[1:], lambda old: int(old) + (int(old) >= place))
    return after, (*holder.path, place)


def _without_mentions(document: Document, player: str) -> Document:
    match = document.match
    if player in collected(Match(inputs=match.inputs, observers=match.observers), "player"):
        raise InputError(f"{player} is named in eliminations; delete those first, in the Inputs panel")
    teams = {
        team: tuple(name for name in names if name != player) for team, names in match.scoring.teams.items()
    }
    return with_value_at(document, ("match", "scoring", "teams"), teams)
