"""What to change in the engine to get from one match's rules to another's."""

from collections.abc import Iterator
from typing import NamedTuple

from debugger.analysis.origins import asset_at
from debugger.analysis.rule_changes import ABSENT, rule_changes, text_at
from debugger.formats.properties.property_text import (
    CHAIN_TAGS,
    CHAIN_TIME_LIMIT,
    has_property_text,
    property_text,
)
from debugger.formats.properties.struct_text import number_text
from debugger.model.basics.wording import clock
from debugger.model.document.inputs import SetValue
from debugger.model.document.loot_rules import entry_name
from debugger.model.document.match import Match, value_at
from debugger.model.document.origin import Origin
from debugger.model.document.tunables import find_tunable
from debugger.model.document.walk import FieldPath

_POOL = ("loot", "pool")
_ENGINE_PROPERTIES: dict[FieldPath, str] = {
    CHAIN_TIME_LIMIT: "ChainTimeLimit",
    CHAIN_TAGS: "EliminationChainTags",
    (*_POOL, "idle_life_span"): "PoolIdleLifeSpan",
    (*_POOL, "minimum"): "Pool minimum",
}
# The parts of a match that the game has too. Its players, its length and its traffic are not among them.
_GAME_RULES = ("chains", "streaks", "loot", "phases", "observers", "scoring", "lives", "counters")


class ValueChange(NamedTuple):
    property: str
    old: str
    new: str
    # Where it is in the new match, if it can be copied as property text.
    path: FieldPath | None = None
    # The project's asset that holds it, if that is known.
    asset: str = ""


def changes(old: Match, new: Match, origin: Origin | None = None) -> list[ValueChange]:
    """Each rule of the game that differs, with the asset that holds it if `origin` knows."""
    found = []
    for name, old_path, path in rule_changes(old, new, _GAME_RULES):
        copyable = path if path is not None and has_property_text(path) else None
        asset = asset_at(origin, new, path) or asset_at(origin, old, old_path)
        found.append(ValueChange(name, _text(old, old_path), _text(new, path), copyable, asset))
    return found + list(_timed_changes(old, new))


def engine_properties(old: Match, new: Match, origin: Origin | None = None) -> list[ValueChange]:
    """Everything that is pasted whole in the engine, changed or not."""
    names = dict(_ENGINE_PROPERTIES)
    for kind, entries in new.loot.drops.items():
        names["loot", "drops", kind] = f"{kind}: all loot entries"
        for place, entry in enumerate(entries):
            names["loot", "drops", kind, place] = f"{entry_name(kind, place)}: {entry.asset or 'no asset'}"
    rows = [
        ValueChange(name, _text(old, path), _text(new, path), path, asset_at(origin, new, path))
        for path, name in names.items()
    ]
    # Those tuned from a tick on come first, since the rows after them hold only starting values.
    return [*_timed_changes(old, new), *rows]


def _text(match: Match, path: FieldPath | None) -> str:
    try:
        value = None if path is None else value_at(match, path)
    except LookupError:
        value = None
    if path is None or value is None:
        return ABSENT
    if has_property_text(path):
        return property_text(match, path)
    return _number(value) if isinstance(value, float) else text_at(match, path)


def _number(value: float) -> str:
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
            tunable = find_tunable(new, written.name)
            when = clock(new.tick_of(written), new.tick_rate)
            name = f"{tunable.name} from {when} on (needs game code)"
            yield ValueChange(name, _number(tunable.value(new)), _number(tunable.checked(written.value)))
