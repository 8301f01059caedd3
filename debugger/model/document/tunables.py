"""The numbers of a match that `--set`, `--vary`, the `set` input and the sliders can change, by name."""

from collections import deque
from collections.abc import Iterator
from operator import is_
from typing import Literal, Protocol

from msgspec import Struct

from debugger.model.basics.errors import InputError, suggestion
from debugger.model.basics.limits import MAX_NUMBER, MAX_SECONDS, MAX_TUNING_CHANGES
from debugger.model.document.loot_rules import MULTIPLIED, multiplier_name
from debugger.model.document.match import FieldPath, Match, value_at, with_value_at

CHAIN_TIME_LIMIT = "ChainTimeLimit"
POOL_IDLE_LIFE_SPAN = "PoolIdleLifeSpan"
POOL_MINIMUM = "PoolMinimum"
POOL_TUNABLES = (POOL_IDLE_LIFE_SPAN, POOL_MINIMUM)
ALWAYS_PINNED = (CHAIN_TIME_LIMIT, *POOL_TUNABLES)

Unit = Literal["seconds", "count", "chance", "amount"]
_HIGHEST: dict[Unit, float] = {"seconds": MAX_SECONDS, "count": MAX_NUMBER, "chance": 1, "amount": MAX_NUMBER}


class Tunable(Struct, frozen=True):
    name: str
    path: FieldPath
    unit: Unit = "seconds"
    lowest: float = 0

    @property
    def highest(self) -> float:
        return _HIGHEST[self.unit]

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
        _indexes.appendleft((_named_parts(changed), _index_of(match)))
        return changed


# By name without case.
_Index = dict[str, list[Tunable]]
# Those of the latest few rules, since a match may have 20,000 numbers and set one on every tick.
_indexes: deque[tuple[tuple[object, ...], _Index]] = deque(maxlen=8)


def tunables(match: Match) -> list[Tunable]:
    return list(_tunables(match))


def find_tunable(match: Match, name: str) -> Tunable:
    found = _index_of(match).get(name.casefold())
    if not found:
        hint = suggestion(name, (tunable.name for tunable in _tunables(match)))
        raise InputError(f"this match has no number named '{name}'{hint}")
    # Two assets may differ in case alone.
    return next((tunable for tunable in found if tunable.name == name), found[0])


def with_values(match: Match, values: dict[str, float]) -> Match:
    """The match with these starting values. `engine.tuned` also holds its length."""
    for name, value in values.items():
        match = find_tunable(match, name).applied(match, value)
    return match


class TunedState(Protocol):
    tick: int
    values: dict[str, float]
    value_changes: int


def note_change(rules: Match, state: TunedState, tunable: Tunable, value: float) -> Match:
    """Keep a `set` input's value in a stage's state, and return the rules from then on."""
    state.value_changes += 1
    if state.value_changes > MAX_TUNING_CHANGES:
        raise InputError(
            f"values are set more than the limit of {MAX_TUNING_CHANGES:,} times", f"tick {state.tick:,}"
        )
    state.values[tunable.name] = value
    return tunable.applied(rules, value)


def _index_of(match: Match) -> _Index:
    parts = _named_parts(match)
    for known, index in tuple(_indexes):
        if all(map(is_, known, parts)):
            return index
    index = {}
    for tunable in _tunables(match):
        index.setdefault(tunable.name.casefold(), []).append(tunable)
    _indexes.appendleft((parts, index))
    return index


def _named_parts(match: Match) -> tuple[object, ...]:
    return match.phases.tags, match.observers, match.chains.accolades, match.loot.assets, match.loot.drops


def _tunables(match: Match) -> Iterator[Tunable]:
    yield Tunable(CHAIN_TIME_LIMIT, ("chains", "chain_time_limit"))
    yield Tunable(POOL_IDLE_LIFE_SPAN, ("loot", "pool", "idle_life_span"))
    yield Tunable(POOL_MINIMUM, ("loot", "pool", "minimum"), "count")
    yield Tunable("DyingTime", ("loot", "dying_time"))
    yield from _flow_tunables(match)
    yield from _loot_tunables(match)


def _flow_tunables(match: Match) -> Iterator[Tunable]:
    for place, phase in enumerate(match.phases.tags):
        if phase.duration is not None:
            yield Tunable(f"{phase.tag}.Duration", ("phases", "tags", place, "duration"))
    for place, observer in enumerate(match.observers):
        yield Tunable(f"Observer.{place + 1}.After", ("observers", place, "after"))
        if observer.count is not None:
            yield Tunable(f"Observer.{place + 1}.Count", ("observers", place, "count"), "count", lowest=1)
    for place, accolade in enumerate(match.chains.accolades):
        yield Tunable(f"{accolade.tag}.DisplayDuration", ("chains", "accolades", place, "display_time"))


def _loot_tunables(match: Match) -> Iterator[Tunable]:
    for name, asset in match.loot.assets.items():
        path: FieldPath = ("loot", "assets", name)
        if asset.life_span is not None:
            yield Tunable(f"{name}.LifeSpan", (*path, "life_span"))
        if asset.claim_after is not None:
            yield Tunable(f"{name}.ClaimAfterMin", (*path, "claim_after", 0))
            yield Tunable(f"{name}.ClaimAfterMax", (*path, "claim_after", 1))
        yield Tunable(f"{name}.FlyTime", (*path, "fly_time"))
        yield Tunable(f"{name}.Scale", (*path, "scale"), "amount")
        yield Tunable(f"{name}.Value", (*path, "value"), "amount")
    for kind, entries in match.loot.drops.items():
        for place, entry in enumerate(entries):
            prefix, path = f"{kind}.{place + 1}", ("loot", "drops", kind, place)
            yield Tunable(f"{prefix}.Delay", (*path, "delay"))
            yield Tunable(f"{prefix}.AgentCountMin", (*path, "spawn_probability", 0), "amount")
            yield Tunable(f"{prefix}.ChanceAtMin", (*path, "spawn_probability", 1), "chance")
            yield Tunable(f"{prefix}.AgentCountMax", (*path, "spawn_probability", 2), "amount")
            yield Tunable(f"{prefix}.ChanceAtMax", (*path, "spawn_probability", 3), "chance")
            for name in entry.multipliers:
                if multiplier_name(name) in MULTIPLIED:
                    yield Tunable(f"{prefix}.Multipliers.{name}", (*path, "multipliers", name), "amount")
