"""Every rule that differs between two matches, found by a walk of the schema, so that none is missed."""

from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Any, NamedTuple

from msgspec import Struct, msgpack

from debugger.analysis.describe import (
    describe_action,
    describe_observer,
    describe_rotation,
    describe_state,
    observer_name,
)
from debugger.model.basics.wording import MINUTE, clock, number
from debugger.model.document.conditions import StateCondition
from debugger.model.document.flow_rules import Accolade, Observer, Phase
from debugger.model.document.inputs import Input
from debugger.model.document.match import Match, value_at
from debugger.model.document.shapes import fields_of
from debugger.model.document.walk import FieldPath

ABSENT = "(none)"
# All of a match but its name and its inputs.
ALL_RULES = tuple(name for name in Match.__struct_fields__ if name not in ("name", "inputs"))
# The names of these would only lengthen the names below them.
_UNSPOKEN: tuple[FieldPath, ...] = (
    ("phases",),
    ("phases", "tags"),
    ("observers",),
    ("chains",),
    ("chains", "accolades"),
    ("streaks",),
    ("loot",),
    ("loot", "pool"),
    ("loot", "assets"),
    ("loot", "drops"),
)
# The engine takes each of these as one value.
_WHOLE_MAPS: tuple[FieldPath, ...] = (("chains", "tags"), ("streaks", "tags"))
_WHOLE_FIELDS = ("multipliers", "transform")

Step = str | int


class RuleChange(NamedTuple):
    name: str
    # Its place in each match; None in the one that lacks it.
    old: FieldPath | None
    new: FieldPath | None


def rule_changes(old: Match, new: Match, parts: Iterable[str] = ALL_RULES) -> Iterator[RuleChange]:
    """`parts` are fields of a match."""
    for part in parts:
        name = "" if (part,) in _UNSPOKEN else fields_of(Match)[part].shape.title
        yield from _changes(old, new, RuleChange(name, (part,), (part,)))


def text_at(match: Match, path: FieldPath | None) -> str:
    """One side of a change, in words."""
    if path is None:
        return ABSENT
    holder = value_at(match, path[:-1])
    return _field_text(holder, str(path[-1])) if isinstance(holder, Struct) else _text(value_at(match, path))


def _changes(old: Match, new: Match, here: RuleChange) -> Iterator[RuleChange]:
    if here.old is None or here.new is None:
        yield here
        return
    before = value_at(old, here.old)
    after = value_at(new, here.new)
    if before == after:
        return
    pairs = None if here.new in _WHOLE_MAPS or here.new[-1] in _WHOLE_FIELDS else _paired(before, after)
    if pairs is None:
        yield here
        return
    for old_step, new_step in pairs:
        old_path = None if old_step is None else (*here.old, old_step)
        new_path = None if new_step is None else (*here.new, new_step)
        name = _named(here.name, new, new_path) if new_path else _named(here.name, old, old_path or ())
        yield from _changes(old, new, RuleChange(name, old_path, new_path))


def _paired(before: Any, after: Any) -> Iterable[tuple[Step | None, Step | None]] | None:
    """The step to each part of one value, and to its like in the other. None compares them whole."""
    if type(before) is not type(after) or isinstance(after, Input | StateCondition):
        return None
    if isinstance(after, Struct):
        return [(name, name) for name in after.__struct_fields__]
    if isinstance(after, dict):
        return [(key if key in before else None, key if key in after else None) for key in before | after]
    if not isinstance(after, tuple) or not isinstance((*before, *after)[0], Struct):
        return None
    if isinstance((*before, *after)[0], Phase | Accolade):
        olds, news = ({item.tag: place for place, item in enumerate(items)} for items in (before, after))
        return [(olds.get(tag), news.get(tag)) for tag in olds | news]
    return _aligned(before, after)


def _aligned(
    before: tuple[Struct, ...], after: tuple[Struct, ...]
) -> Iterator[tuple[int | None, int | None]]:
    """So that one new item at the top of a list is one change, and not one for each item below it."""
    olds, news = (
        [getattr(item, "name", None) or msgpack.encode(item) for item in items] for items in (before, after)
    )
    for _, old_start, old_end, start, end in SequenceMatcher(None, olds, news, autojunk=False).get_opcodes():
        yield from zip_longest(range(old_start, old_end), range(start, end))


def _named(outer: str, match: Match, path: FieldPath) -> str:
    holder = value_at(match, path[:-1])
    step = path[-1]
    if path in _UNSPOKEN:
        return outer
    if path == ("chains", "during"):
        return "Chains.During"
    if isinstance(holder, Struct):
        title = fields_of(type(holder))[str(step)].shape.title
    elif isinstance(holder, dict):
        title = str(step)
    elif isinstance(holder[step], Phase | Accolade):
        title = holder[step].tag
    elif isinstance(holder[step], Observer):
        title = observer_name(match, int(step))
    else:
        # Counted from 1, as in the editor and in the names of tunable numbers.
        title = str(int(step) + 1)
    return f"{outer}.{title}" if outer else title


def _field_text(record: Struct, name: str) -> str:
    shape = fields_of(type(record))[name].shape
    value = getattr(record, name)
    if shape.words:
        return shape.words_for(value)
    if shape.unit == "s" and isinstance(value, int | float):
        return clock(value) if value >= MINUTE else f"{number(value, 6)} s"
    if name == "rotation":
        return describe_rotation(value) or ABSENT
    return _text(value)


def _text(value: Any) -> str:
    if isinstance(value, Observer):
        return describe_observer(value)
    if isinstance(value, Phase):
        timer = "no timer" if value.duration is None else f"lasts {_field_text(value, 'duration')}"
        return timer if value.next is None else f"{timer}, then {value.next}"
    if isinstance(value, Input):
        return describe_action(value)
    if isinstance(value, StateCondition):
        return describe_state(value)
    if isinstance(value, Struct):
        fields = (
            field for field in fields_of(type(value)).values() if getattr(value, field.name) != field.default
        )
        return f"({', '.join(f'{field.shape.title}={_field_text(value, field.name)}' for field in fields)})"
    if isinstance(value, dict):
        return f"({', '.join(f'{key}={_text(item)}' for key, item in value.items())})"
    if isinstance(value, tuple):
        return f"({', '.join(map(_text, value))})"
    return ABSENT if value is None else number(value, 6) if isinstance(value, float) else str(value)
