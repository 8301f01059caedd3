"""What to change in the engine to get from one match's rules to another's."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from msgspec import Struct, inspect

from debugger.analysis.describe import describe_observer
from debugger.formats.properties.property_text import (
    CHAIN_TAGS,
    CHAIN_TIME_LIMIT,
    has_property_text,
    property_text,
)
from debugger.formats.properties.struct_text import number_text
from debugger.model.basics.wording import clock
from debugger.model.document.flow_rules import Accolade, Observer, Phase
from debugger.model.document.inputs import SetValue
from debugger.model.document.match import Match, value_at
from debugger.model.document.tunables import find_tunable
from debugger.model.document.walk import FieldPath

ABSENT = "(none)"
_POOL = ("loot", "pool")
_ENGINE_PROPERTIES: dict[FieldPath, str] = {
    CHAIN_TIME_LIMIT: "ChainTimeLimit",
    CHAIN_TAGS: "EliminationChainTags",
    (*_POOL, "idle_life_span"): "PoolIdleLifeSpan",
    (*_POOL, "minimum"): "Pool minimum",
}
# Names that would only lengthen the names below them.
_UNSPOKEN = ("chains", "loot", "pool", "tags", "drops", "assets", "accolades", "phases")


class ValueChange(NamedTuple):
    property: str
    old: str
    new: str
    # Where it is in the new match, if it can be copied as property text.
    path: FieldPath | None = None


def changes(old: Match, new: Match) -> list[ValueChange]:
    found: list[ValueChange] = []
    for part in ("chains", "loot", "phases", "observers", "scoring"):
        name = "" if part in _UNSPOKEN else part.title()
        found += _differences(old, new, (part,), (part,), name)
    return found + list(_timed_changes(old, new))


def engine_properties(old: Match, new: Match) -> list[ValueChange]:
    """Everything that is pasted whole in the engine, changed or not."""
    names = dict(_ENGINE_PROPERTIES)
    for kind, entries in new.loot.drops.items():
        names["loot", "drops", kind] = f"{kind}: all loot entries"
        for place, entry in enumerate(entries):
            names["loot", "drops", kind, place] = f"{kind}[{place}]: {entry.asset or 'no asset'}"
    rows = [ValueChange(name, _text(old, path), _text(new, path), path) for path, name in names.items()]
    # Those tuned from a tick on come first, since the rows after them hold only starting values.
    return [*_timed_changes(old, new), *rows]


def _differences(
    old: Match, new: Match, old_path: FieldPath | None, path: FieldPath | None, name: str
) -> Iterator[ValueChange]:
    """A path is None in the match that lacks the value."""
    before = None if old_path is None else value_at(old, old_path)
    after = None if path is None else value_at(new, path)
    if old_path is not None and path is not None:
        if before == after:
            return
        olds, news = _parts(before, path), _parts(after, path)
        if olds is not None and news is not None and (olds or news):
            for title in {**olds, **news}:
                paths = [
                    (*p, parts[title]) if title in parts else None
                    for p, parts in ((old_path, olds), (path, news))
                ]
                joined = f"{name}{'.' if name and title[:1] not in ('[', '') else ''}{title}"
                yield from _differences(old, new, paths[0], paths[1], _shortened(joined, name, paths))
            return
    copyable = path if path is not None and has_property_text(path) else None
    yield ValueChange(name, _text(old, old_path), _text(new, path), copyable)


def _shortened(joined: str, outer: str, paths: list[FieldPath | None]) -> str:
    path = paths[0] or paths[1] or ()
    is_container = len(path) == 2 and path[1] in _UNSPOKEN and path != CHAIN_TAGS
    return outer if is_container else joined


def _parts(value: Any, path: FieldPath) -> dict[str, str | int] | None:
    """The step to each part of `value` by the part's name, or None if it is listed whole."""
    if path == CHAIN_TAGS or isinstance(value, Observer) or path[-1:] in (("multipliers",), ("transform",)):
        return None
    if isinstance(value, Struct):
        return dict(_titles(type(value)))
    if isinstance(value, dict):
        return {str(key): key for key in value}
    if isinstance(value, tuple) and all(isinstance(item, Struct) for item in value):
        return {v.tag if isinstance(v, Phase | Accolade) else f"[{p}]": p for p, v in enumerate(value)}
    return None


@cache
def _titles(record_type: type[Struct]) -> dict[str, str]:
    info: Any = inspect.type_info(record_type)
    schemas = {field.name: getattr(field.type, "extra_json_schema", None) or {} for field in info.fields}
    return {schema.get("title", name): name for name, schema in schemas.items()}


def _text(match: Match, path: FieldPath | None) -> str:
    try:
        value = None if path is None else value_at(match, path)
    except LookupError:
        value = None
    if path is None or value is None:
        return ABSENT
    return property_text(match, path) if has_property_text(path) else _plain(value)


def _plain(value: Any) -> str:
    if isinstance(value, Observer):
        return describe_observer(value)
    if isinstance(value, Struct):
        parts = (f"{title}={_plain(getattr(value, name))}" for title, name in _titles(type(value)).items())
        return f"({','.join(parts)})"
    if isinstance(value, tuple):
        return f"({','.join(map(_plain, value))})"
    return number_text(value) if isinstance(value, float) else str(value)


def _timed_changes(old: Match, new: Match) -> Iterator[ValueChange]:
    """Values tuned from a tick on, which in the engine would need game code."""
    if old.inputs is new.inputs:
        return
    known = {(i.at, i.name, i.value) for i in old.inputs if isinstance(i, SetValue) and not i.muted}
    for written in new.inputs:
        if (
            isinstance(written, SetValue)
            and not written.muted
            and (written.at, written.name, written.value) not in known
        ):
            tunable, when = find_tunable(new, written.name), clock(new.tick_of(written), new.tick_rate)
            name = f"{tunable.name} from {when} on (needs game code)"
            yield ValueChange(name, _plain(tunable.value(new)), _plain(tunable.checked(written.value)))
