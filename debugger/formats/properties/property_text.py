"""A match's values as the text that Copy and Paste use on a row of Unreal's Details panel.

A value is named by its path in the match, as `value_at` takes it.
"""

import re

from msgspec.structs import replace

from debugger.formats.properties import loot_text
from debugger.formats.properties.loot_text import ENTRY_FIELDS, NUMBER, Codec, within
from debugger.formats.properties.struct_text import (
    fields_of,
    items_of,
    number_of,
    quoted,
    shown,
    struct_text,
    unquoted,
)
from debugger.model.basics.errors import InputError
from debugger.model.basics.limits import MAX_ACCOLADES, MAX_NAME_LENGTH
from debugger.model.document.loot_rules import LootAsset, LootEntry
from debugger.model.document.match import Match, value_at, with_value_at
from debugger.model.document.validation import check_tag
from debugger.model.document.walk import FieldPath

MAX_TEXT_LENGTH = 1_000_000
CHAIN_TIME_LIMIT: FieldPath = ("chains", "chain_time_limit")
CHAIN_TAGS: FieldPath = ("chains", "tags")
_DROPS = ("loot", "drops")
_WHOLE_ENTRY_FIELDS = ("multipliers", "inherit_from_spawner")
_NAMED = re.compile(r"\w+\s*=(.*)", re.DOTALL)


def has_property_text(path: FieldPath) -> bool:
    """Whether Unreal has a row for the value at `path`."""
    return _codec(path) is not None


def property_text(match: Match, path: FieldPath) -> str:
    """What Copy would give in Unreal for the value at `path`."""
    if _is_inner_struct(path):
        return loot_text.entry_fields(value_at(match, path[:4]))[ENTRY_FIELDS[str(path[4])][0]]
    return _required_codec(path).write(value_at(match, path))


def with_property_text(match: Match, path: FieldPath, text: str) -> Match:
    """The match with `text` pasted at `path`, or an InputError. The edit's own check tests the ranges."""
    codec = _required_codec(path)
    text = text.strip().lstrip("\ufeff")
    if len(text) > MAX_TEXT_LENGTH:
        raise InputError(f"the text is over the limit of {MAX_TEXT_LENGTH:,} characters")
    if not text:
        raise InputError("there is no text to paste; right-click the property in Unreal and choose Copy")
    if named := _NAMED.fullmatch(text):
        text = named[1].strip()
    if _is_inner_struct(path):
        items_of(text)
        fields = loot_text.entry_fields(value_at(match, path[:4])) | {ENTRY_FIELDS[str(path[4])][0]: text}
        return _keeping_triggers(
            match, with_value_at(match, path[:4], loot_text.entry_of(struct_text(fields))), path
        )
    pasted = with_value_at(match, path, codec.read(text))
    if path[:2] != _DROPS:
        return pasted
    return _with_named_assets(_keeping_triggers(match, pasted, path), pasted.loot.drops[str(path[2])])


def _codec(path: FieldPath) -> Codec | None:
    match path:
        case ("chains", "chain_time_limit") | ("loot", "pool", "idle_life_span"):
            return NUMBER
        case ("loot", "pool", "minimum"):
            return Codec(str, _whole_number_of)
        case ("chains" | "streaks", "tags"):
            return Codec(_map_text, _map_of)
        case ("chains" | "streaks", "tags", _) | ("phases", "tags", _, "tag"):
            return Codec(_tag_text, _tag_of)
        case ("loot", "drops", _):
            return Codec(loot_text.entries_text, loot_text.entries_of)
        case ("loot", "drops", _, _):
            return Codec(loot_text.entry_text, loot_text.entry_of)
        case ("loot", "drops", _, _, str(field)) if field in ENTRY_FIELDS:
            return ENTRY_FIELDS[field][1]
        case ("loot", "drops", _, _, "transform", "rotation"):
            return loot_text.ROTATION_ROW
        case ("loot", "drops", _, _, "transform", str(field)):
            return loot_text.TRANSFORM_FIELDS[field][1]
        case ("loot", "drops", _, _, "inherit_from_spawner", str(field)):
            return loot_text.INHERITANCE_FIELDS[field][1]
        case ("loot", "drops", _, _, "multipliers" | "spawn_probability", _):
            return NUMBER
    return None


def _required_codec(path: FieldPath) -> Codec:
    if (codec := _codec(path)) is None:
        raise InputError("this value has no property in Unreal")
    return codec


def _is_inner_struct(path: FieldPath) -> bool:
    return len(path) == 5 and path[:2] == _DROPS and path[4] in _WHOLE_ENTRY_FIELDS


def _whole_number_of(text: str) -> int:
    if not (value := number_of(text)).is_integer():
        raise InputError(f"expected a whole number, not {shown(text)}")
    return int(value)


def _tag_text(tag: str) -> str:
    return struct_text({"TagName": quoted(tag)})


def _tag_of(text: str) -> str:
    fields = fields_of(text) if text.startswith("(") else {"TagName": text}
    if [name.casefold() for name in fields] != ["tagname"]:
        raise InputError(f'expected a tag such as (TagName="A.B"), not {shown(text)}')
    tag = unquoted(next(iter(fields.values())))
    check_tag(tag)
    return tag


def _map_text(tags: dict[int, str]) -> str:
    return f"({','.join(f'({length}, {_tag_text(tag)})' for length, tag in tags.items())})"


def _map_of(text: str) -> dict[int, str]:
    items = items_of(text)
    if len(items) > MAX_ACCOLADES:
        raise InputError(f"{len(items):,} accolades are over the limit of {MAX_ACCOLADES:,}")
    tags: dict[int, str] = {}
    for place, item in enumerate(items):
        with within(f"[{place}]"):
            if len(pair := items_of(item)) != 2:
                raise InputError(f'expected a pair such as (2, (TagName="A.2x")), not {shown(item)}')
            if (length := _whole_number_of(pair[0])) in tags:
                raise InputError(f"the chain length {length} is given twice")
            tags[length] = _tag_of(pair[1])
    return tags


def _keeping_triggers(before: Match, pasted: Match, path: FieldPath) -> Match:
    """The engine's text has no trigger, so each entry keeps the one that its place had."""
    kind = str(path[2])
    for place, old in enumerate(before.loot.drops[kind][: len(pasted.loot.drops[kind])]):
        pasted = with_value_at(pasted, (*_DROPS, kind, place, "trigger"), old.trigger)
    return pasted


def _with_named_assets(match: Match, entries: tuple[LootEntry, ...]) -> Match:
    """Define each pasted asset path, as a copy of the asset with its short name if there is one."""
    assets = dict(match.loot.assets)
    for name in (entry.asset for entry in entries):
        if name.startswith("/") and name not in assets and len(name) <= MAX_NAME_LENGTH:
            assets[name] = assets.get(re.split(r"[./]", name)[-1], LootAsset())
    return match if assets == match.loot.assets else replace(match, loot=replace(match.loot, assets=assets))
