"""Brings a project's changes into a match that was drafted from it, and keeps the user's own edits."""

from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from debugger.editing.references import following
from debugger.model.basics.tags import tag_path
from debugger.model.document.document import Document
from debugger.model.document.flow_rules import Accolade
from debugger.model.document.inputs import InputBase
from debugger.model.document.match import Match, normalised, value_at, with_value_at
from debugger.model.document.origin import parts_of
from debugger.model.document.walk import FieldPath, collected

_LISTS: tuple[FieldPath, ...] = (("inputs",), ("phases", "tags"), ("observers",), ("chains", "accolades"))


class ProjectChange(Struct, frozen=True):
    """One part that differs in the project. A value is None where that part is absent."""

    part: str
    was: Any
    now: Any
    # "kept": the user has changed the same value, or deleted the part, and that stands.
    outcome: Literal["taken", "kept"]
    result: Any


def reimported(document: Document, fresh: Document) -> tuple[Document, list[ProjectChange]]:
    """`document` with what has changed between its draft and `fresh`. Both have an origin."""
    assert document.origin is not None and fresh.origin is not None
    old = values_of(document.origin.rules)
    new = values_of(fresh.origin.rules)
    own = values_of(document.match)
    changes = []
    for part in {**new, **old}:
        was = old.get(part)
        now = new.get(part)
        if was != now:
            result, is_whole = _merged(was, now, own.get(part))
            changes.append(ProjectChange(part, was, now, "taken" if is_whole else "kept", result))
    results = {change.part: change.result for change in changes}
    merged = replace(document, origin=fresh.origin)
    for holder in _LISTS:
        merged = _with_list(merged, holder, results, fresh.origin.rules)
    match = merged.match
    for part, path in parts_of(fresh.origin.rules).items():
        if (
            part in results
            and path[:-1] not in _LISTS
            and (results[part] is not None or path[0] != "counters")
        ):
            match = with_value_at(match, path, results[part])
    used = collected(merged, "counter") + collected(merged, "quantity")
    counters = {
        name: start
        for name, start in match.counters.items()
        if f"Counter {name}" in new or f"Counter {name}" not in old or name in used
    }
    return replace(merged, match=normalised(replace(match, counters=counters))), changes


def values_of(match: Match) -> dict[str, Any]:
    """Each part's value by its key. Inputs lose their ids, which are given anew on each load."""
    values = {part: value_at(match, path) for part, path in parts_of(match).items()}
    return {
        part: replace(value, id=0) if isinstance(value, InputBase) else value
        for part, value in values.items()
    }


def with_accolades(match: Match, rows: list[Accolade]) -> Match:
    """A table's rows replace the match's own for the same tags."""
    by_tag = {tag_path(accolade.tag): accolade for accolade in (*match.chains.accolades, *rows)}
    return replace(match, chains=replace(match.chains, accolades=tuple(by_tag.values())))


def _merged(was: Any, now: Any, own: Any) -> tuple[Any, bool]:
    """The value to keep, and whether it has all of the project's change. Records and maps merge by field."""
    if own in (was, now):
        return now, True
    if was == now:
        return own, True
    if isinstance(own, Struct) and type(was) is type(now) is type(own):
        names = own.__struct_fields__
        fields = {name: _merged(getattr(was, name), getattr(now, name), getattr(own, name)) for name in names}
        return replace(own, **{name: value for name, (value, _) in fields.items()}), all(
            ok for _, ok in fields.values()
        )
    if isinstance(own, dict) and isinstance(was, dict) and isinstance(now, dict):
        items = {key: _merged(was.get(key), now.get(key), own.get(key)) for key in {**own, **now}}
        kept = {key: value for key, (value, _) in items.items() if value is not None}
        return kept, all(ok for _, ok in items.values())
    return own, False


def _with_list(document: Document, holder: FieldPath, results: dict[str, Any], project: Match) -> Document:
    """One list with its parts changed, removed and added. A new one follows its neighbour."""
    match = document.match
    keys = {path[-1]: part for part, path in parts_of(match).items() if path[:-1] == holder}
    # Each item's key, its old place and its value.
    items: list[tuple[str | None, int | None, Any]] = []
    for place, item in enumerate(value_at(match, holder)):
        part = keys.get(place)
        items.append((part, place, results.get(part or "", item)))
    after = 0
    for part in (part for part, path in parts_of(project).items() if path[:-1] == holder):
        places = [place for place, item in enumerate(items) if item[0] == part]
        if not places and part in results:
            items.insert(after, (part, None, results[part]))
            places = [after]
        after = places[0] + 1 if places else after
    items = [item for item in items if item[2] is not None]
    moves: dict[str | int | None, int] = {old: place for place, (_, old, _) in enumerate(items)}
    changed = with_value_at(document, ("match", *holder), tuple(value for _, _, value in items))
    return following(document, changed, holder, moves.get)
