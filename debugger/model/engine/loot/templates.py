"""Loot entries resolved against their assets, with every length already in ticks."""

import math
from fractions import Fraction
from typing import Literal, get_args

from msgspec import Struct

from debugger.model.basics.columns import Ints
from debugger.model.basics.randomness import FRACTION_STEPS
from debugger.model.basics.ticks import exact, length_in_ticks
from debugger.model.document.loot_rules import (
    MULTIPLIED,
    LootAsset,
    LootEntry,
    LootRules,
    LootSpawn,
    multiplier_name,
)

Occasion = Literal["OnBirth", "OnCollectBegin", "OnCollectEnd", "OnDestroy"]
Category = Literal["actor", "FX", "sound"]


class Template(Struct, frozen=True, gc=False):
    """TemplateData: the asset with the entry's multipliers applied."""

    life_ticks: int | None
    fly_ticks: int
    # The claim comes (first + per_step * draw) / divisor ticks after birth, in whole numbers to stay exact.
    claim_line: tuple[int, int, int] | None
    scale: float
    value: float
    spawn: LootSpawn


class ResolvedEntry(Struct, frozen=True, gc=False):
    config: LootEntry
    asset: LootAsset | None
    template: Template | None
    delay_ticks: int


def spawn_chance(curve: tuple[float, float, float, float], agents: float) -> float:
    """SpawnProbability's clamped linear map from a number of agents to a chance."""
    low, at_low, high, at_high = curve
    if low == high:
        chance = at_high if agents >= low else at_low
    else:
        share = (agents - low) / (high - low)
        chance = at_low if share <= 0 else at_high if share >= 1 else at_low + (at_high - at_low) * share
    return min(max(chance, 0.0), 1.0)


def claim_ticks(line: tuple[Ints, Ints, Ints], stream_state: Ints) -> Ints:
    """The ticks from birth to claim that the draw which led to this state picks on a `claim_line`."""
    first, per_step, divisor = line
    return -(-(first + per_step * (stream_state >> 9)) // divisor)


def contents_of(entry: ResolvedEntry, occasion: Occasion) -> list[tuple[Category, str]]:
    """What the entry's loot spawns on this occasion, in order."""
    spawn = LootSpawn() if entry.template is None else entry.template.spawn
    tables = spawn.on_birth, spawn.on_collect_begin, spawn.on_collect_end, spawn.on_destroy
    content = tables[get_args(Occasion).index(occasion)]
    lists = zip(get_args(Category), (content.actors, content.fx, content.sounds), strict=True)
    return [(category, name) for category, names in lists for name in names if content.enable]


def resolve(entry: LootEntry, rules: LootRules, rate: int) -> ResolvedEntry:
    """The entry with its asset and template, if the asset is defined."""
    asset = rules.asset_named(entry.asset)
    template = None if asset is None else _template(asset, entry.multipliers, rate)
    return ResolvedEntry(entry, asset, template, length_in_ticks(entry.delay, rate))


def _template(asset: LootAsset, multipliers: dict[str, float], rate: int) -> Template:
    factors = {multiplier_name(name): exact(factor) for name, factor in multipliers.items()}
    life, fly, scale, value = (factors.get(name, Fraction(1)) for name in MULTIPLIED)
    return Template(
        None if asset.life_span is None else math.ceil(exact(asset.life_span) * life * rate),
        math.ceil(exact(asset.fly_time) * fly * rate),
        None if asset.claim_after is None else _claim_line(*asset.claim_after, rate),
        float(exact(asset.scale) * scale),
        float(exact(asset.value) * value),
        asset.spawn,
    )


def _claim_line(earliest: float, latest: float, rate: int) -> tuple[int, int, int]:
    first = exact(earliest) * rate
    per_step = (exact(latest) * rate - first) / FRACTION_STEPS
    divisor = math.lcm(first.denominator, per_step.denominator)
    return int(first * divisor), int(per_step * divisor), divisor
