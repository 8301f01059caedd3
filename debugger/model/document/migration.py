"""Brings a match, as the tree that JSON gives, to the present format. Each step keeps its results the same.

The tree is not yet checked, so whatever has the wrong type is left for the loader to refuse by name.
A file's inputs are records already, but for any that are not written as the present format has them.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any

from msgspec import Struct

from debugger.model.document.match import Match
from debugger.model.document.shapes import Shape, fields_of

FORMAT = 2

Tree = dict[str, Any]


def migrate(match: Tree, version: int) -> None:
    """Change the tree in place, from format `version`."""
    if version < 2:
        _to_format_2(match)
    _spell_out_lists(match, Match)


def _to_format_2(match: Tree) -> None:
    for section, key, value in (("phases", "sequencing", "simple"), ("scoring", "team_kills", True)):
        if isinstance(rules := match.setdefault(section, {}), dict):
            rules.setdefault(key, value)
    for entry in _loot_entries(match):
        if "agent_behavior_state" in entry:
            entry.setdefault("trigger", entry["agent_behavior_state"])


def _loot_entries(match: Tree) -> Iterator[Tree]:
    loot = match.get("loot")
    drops = loot.get("drops") if isinstance(loot, dict) else None
    for entries in drops.values() if isinstance(drops, dict) else ():
        if isinstance(entries, list):
            yield from (entry for entry in entries if isinstance(entry, dict))


def _spell_out_lists(tree: Tree, record_type: type[Struct]) -> None:
    """Where a file may write one action in place of a list, make it a list."""
    for key, shape in _fields_of_records(record_type):
        value = tree.get(key)
        if shape.may_be_single and isinstance(value, dict):
            value = tree[key] = [value]
        # A long list's records mostly hold no others, and are passed over by their tag.
        holders = list(filter(_fields_of_records, (shape.item or shape).records))
        tags = [holder.__struct_config__.tag for holder in holders]
        for item in value if isinstance(value, list) else (value,):
            if type(item) is dict and item.get("type") in tags:
                _spell_out_lists(item, holders[tags.index(item.get("type"))])


@cache
def _fields_of_records(record_type: type[Struct]) -> list[tuple[str, Shape]]:
    keyed = zip(record_type.__struct_encode_fields__, fields_of(record_type).values(), strict=True)
    return [(key, field.shape) for key, field in keyed if (field.shape.item or field.shape).records]
