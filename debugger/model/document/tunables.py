"""The numbers of a match that `--set`, `--vary`, the `set` input and the sliders can change, by name."""

from collections import deque
from collections.abc import Iterator
from operator import attrgetter, is_
from typing import Literal, NamedTuple, cast

from msgspec import Struct
from msgspec.structs import replace

from debugger.model.basics.errors import InputError, suggestion
from debugger.model.basics.limits import MAX_NUMBER, MAX_PREWARM, MAX_SECONDS
from debugger.model.document.inputs import SetValue
from debugger.model.document.loot_rules import MULTIPLIED, LootEntry, multiplier_name
from debugger.model.document.match import Match, value_at, with_value_at
from debugger.model.document.walk import FieldPath, Mention, mentions

# What MAX_TUNING_CHANGES counts, in each stage.
VALUES_SET = "values set during a run"
CHAIN_TIME_LIMIT = "ChainTimeLimit"
POOL_IDLE_LIFE_SPAN = "PoolIdleLifeSpan"
POOL_MINIMUM = "PoolMinimum"
POOL_PREWARM = "PoolPrewarm"
POOL_TUNABLES = (POOL_IDLE_LIFE_SPAN, POOL_MINIMUM, POOL_PREWARM)
ALWAYS_PINNED = (CHAIN_TIME_LIMIT, POOL_IDLE_LIFE_SPAN, POOL_MINIMUM)

Unit = Literal["seconds", "count", "chance", "amount"]
_HIGHEST: dict[Unit, float] = {"seconds": MAX_SECONDS, "count": MAX_NUMBER, "chance": 1, "amount": MAX_NUMBER}
# The length of the path to a loot entry's field. Only a multiplier lies deeper.
_ENTRY_FIELD_DEPTH = 5
_INDEXES_KEPT = 64
_rules_of = attrgetter(*(name for name in Match.__struct_fields__ if name != "inputs"))


class Tunable(Struct, frozen=True):
    name: str
    path: FieldPath
    unit: Unit = "seconds"
    lowest: float = 0

    @property
    def highest(self) -> float:
        return MAX_PREWARM if self.name == POOL_PREWARM else _HIGHEST[self.unit]

    @property
    def is_loot(self) -> bool:
        return self.path[0] == "loot"

    def value(self, match: Match) -> float:
        value: float = value_at(match, self.path)
        return value

    def checked(self, value: float) -> float:
        """`value` as the match stores it, or an error that says why it cannot."""
        if not self.lowest <= value <= self.highest:
            raise InputError(
                f"{self.name} must be from {self.lowest:g} to {self.highest:,.0f}, not {value:g}"
            )
        if self.unit == "count" and value != int(value):
            raise InputError(f"{self.name} must be a whole number, not {value:g}")
        return int(value) if self.unit == "count" else float(value)

    def applied(self, match: Match, value: float) -> Match:
        changed = with_value_at(match, self.path, self.checked(value))
        # A new value changes no name.
        _indexes.appendleft((_rules_of(changed), _index_of(match)))
        return changed


class _Index(NamedTuple):
    in_order: list[Tunable]
    # By name without case.
    by_name: dict[str, list[Tunable]]


# Those of the latest few rules, since a match may have 20,000 numbers and set one on every tick.
_indexes: deque[tuple[tuple[object, ...], _Index]] = deque(maxlen=_INDEXES_KEPT)


def tunables(match: Match) -> list[Tunable]:
    """Every number of the match that can be tuned."""
    return list(_index_of(match).in_order)


def find_tunable(match: Match, name: str) -> Tunable:
    """The number with this name, in any case; or an InputError that suggests the nearest."""
    found = _index_of(match).by_name.get(name.casefold())
    if not found:
        hint = suggestion(name, (tunable.name for tunable in tunables(match)))
        raise InputError(f"this match has no number named '{name}'{hint}")
    # Two assets may differ in case alone.
    return next((tunable for tunable in found if tunable.name == name), found[0])


def with_values(match: Match, values: dict[str, float]) -> Match:
    """The match with these starting values. `engine.tuned` also holds its length."""
    for name, value in values.items():
        match = find_tunable(match, name).applied(match, value)
    return match


def differs_only_in_tuning(old: Match, new: Match) -> bool:
    """Whether sliders could make one from the other. They change numbers, `set` inputs and the length."""
    numbers = tunables(old)
    if numbers != tunables(new):
        return False
    for tunable in numbers:
        if tunable.value(old) != tunable.value(new):
            new = with_value_at(new, tunable.path, tunable.value(old))
    return _untimed(old) == _untimed(new)


def _untimed(match: Match) -> Match:
    inputs = tuple(written for written in match.inputs if not isinstance(written, SetValue))
    return replace(match, inputs=inputs, duration=None)


def _index_of(match: Match) -> _Index:
    parts = _rules_of(match)
    for age, (known, index) in enumerate(tuple(_indexes)):
        if all(map(is_, known, parts)):
            # Rules that stay in use, such as the baseline's, must outlast a drag's many.
            if age >= _INDEXES_KEPT // 2:
                _indexes.appendleft((parts, index))
            return index
    index = _Index(_tunables(match), {})
    for tunable in index.in_order:
        index.by_name.setdefault(tunable.name.casefold(), []).append(tunable)
    _indexes.appendleft((parts, index))
    return index


def _tunables(match: Match) -> list[Tunable]:
    """The fields marked with `tuned_as`. Those that every match has come first."""
    found = [tunable for mention in mentions(match, "tuned") for tunable in _tunables_at(mention)]
    return sorted(found, key=lambda tunable: "." in tunable.name)


def _tunables_at(mention: Mention) -> Iterator[Tunable]:
    """A name may use its record's tag, the key that holds the record, and its number in a list."""
    path, _, shape, owner = mention
    if (
        isinstance(owner, LootEntry)
        and len(path) > _ENTRY_FIELD_DEPTH
        and multiplier_name(str(path[-1])) not in MULTIPLIED
    ):
        return
    number = next((step + 1 for step in path if isinstance(step, int)), 0)
    key = path[2] if len(path) > 2 else ""
    for place, (template, unit) in enumerate(shape.tunables):
        name = template.format(tag=getattr(owner, "tag", ""), key=key, number=number, name=path[-1])
        yield Tunable(name, (*path, place) if shape.size else path, cast(Unit, unit), max(0, shape.lowest))
