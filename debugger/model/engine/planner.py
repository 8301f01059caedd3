"""What must run again after a match has changed. The window, the sliders and the lab all ask here.

A function named `..._reads` gives what one stage reads of a match. Where two matches give equal values, that
stage is sure to run alike.
"""

from collections.abc import Collection
from typing import Literal, NamedTuple

from msgspec.structs import replace

from debugger.model.basics.passes import shared_length
from debugger.model.document.inputs import SetValue
from debugger.model.document.loot_rules import LootRules
from debugger.model.document.match import Match, same_cast
from debugger.model.document.tunables import CHAIN_TIME_LIMIT, POOL_TUNABLES, with_values
from debugger.model.engine.commands import NEVER, Command
from debugger.model.engine.flow.chains import ChainProcessor
from debugger.model.engine.flow.observers import hears
from debugger.model.engine.flow.processors import accolade_channels
from debugger.model.engine.schedule import Schedule
from debugger.model.engine.waves import GeneratedAgents

# "processors" sends the recorded eliminations through the processors again, and keeps all other events.
FlowRerun = Literal["nothing", "processors", "everything"]
# "pool" gives the recorded drops other hosts.
LootRerun = Literal["nothing", "pool", "everything"]


class LootSources(NamedTuple):
    """All that the loot stage is given."""

    match: Match
    # Written inputs, and what the flow passed on.
    given: list[Command]
    generated: GeneratedAgents
    last_tick: int

    @classmethod
    def of(cls, schedule: Schedule, passed_on: list[Command], last_tick: int) -> "LootSources":
        """Those of a schedule whose flow passed these commands on."""
        return cls(schedule.match, schedule.loot_with(passed_on), schedule.agents, last_tick)


def fight_reads(match: Match) -> object:
    """What the generated eliminations follow from. Version 2 aims them later, in the flow."""
    return match.traffic.fights, match.players, match.seed, match.tick_rate


def wave_reads(match: Match) -> object:
    """What the generated agents follow from."""
    return match.traffic.waves, match.seed, match.tick_rate


def same_commands(old: Match, new: Match) -> bool:
    """Whether all inputs, written and generated, are sure to be the same, without looking at each."""
    return same_cast(old, new) and fight_reads(old) == fight_reads(new) and wave_reads(old) == wave_reads(new)


def flow_reads(match: Match) -> Match:
    """What phases, observers and processors read."""
    return replace(match, name="", loot=LootRules())


def chain_curve_reads(match: Match) -> Match:
    """What the accolades at every ChainTimeLimit follow from."""
    return flow_reads(with_values(match, {CHAIN_TIME_LIMIT: 0}))


def drop_reads(match: Match) -> Match:
    """What decides which loot drops and when, and so what is asked of the pool."""
    unread = POOL_TUNABLES if limit_feeds_back(match) else (*POOL_TUNABLES, CHAIN_TIME_LIMIT)
    return replace(with_values(match, dict.fromkeys(unread, 0)), name="")


def limit_feeds_back(match: Match) -> bool:
    """Whether an observer hears chain accolades, so that ChainTimeLimit can change what happens next."""
    return _is_heard(match, ChainProcessor.channels(match))


def flow_rerun(old: Schedule, new: Schedule) -> FlowRerun:
    """How much of the flow must run again."""
    if _flow_rules(old) != _flow_rules(new):
        return "everything"
    if old.flow == new.flow:
        if old.match.chains == new.match.chains:
            return "nothing"
    elif not _differ_only_in_limits(old.flow, new.flow):
        return "everything"
    return "everything" if _is_heard(new.match, accolade_channels(new.match)) else "processors"


def loot_rerun(old: LootSources, new: LootSources) -> LootRerun:
    """How much of the loot must run again."""
    if not _drop_alike(old, new) or old.last_tick != new.last_tick or old.given != new.given:
        return "everything"
    return "nothing" if old.match.loot == new.match.loot else "pool"


def shared_loot_ticks(old: LootSources, new: LootSources) -> int:
    """For how many ticks from the start the loot of both is sure to run alike."""
    if old.match.loot != new.match.loot or not _drop_alike(old, new):
        return 0
    return min(old.last_tick + 1, new.last_tick + 1, parting_tick(old.given, new.given))


def parting_tick(old: list[Command], new: list[Command]) -> int:
    """The first tick on which two lists of commands differ, or NEVER."""
    shared = shared_length(old, new)
    return min((each[shared].tick for each in (old, new) if shared < len(each)), default=NEVER)


def _is_heard(match: Match, channels: Collection[str]) -> bool:
    return any(hears(observer, "message", tag) for observer in match.observers for tag in channels)


def _flow_rules(schedule: Schedule) -> object:
    """All that the flow reads, apart from its commands and ChainTimeLimit."""
    match = schedule.match
    rules = replace(flow_reads(match), inputs=(), chains=replace(match.chains, chain_time_limit=0.0))
    return rules, schedule.spellings, schedule.last_input if match.duration is None else None


def _differ_only_in_limits(old: list[Command], new: list[Command]) -> bool:
    return len(old) == len(new) and all(
        _without_limit(one) == _without_limit(other)
        for one, other in zip(old, new, strict=True)
        if one is not other
    )


def _without_limit(command: Command) -> object:
    if type(command.action) is SetValue and command.action.name.casefold() == CHAIN_TIME_LIMIT.casefold():
        return command.tick, command.slot, command.key
    return command


def _drop_rules(match: Match) -> LootRules:
    loot = with_values(match, dict.fromkeys(POOL_TUNABLES, 0)).loot
    return replace(loot, pool=replace(loot.pool, reuse="newest"))


def _drop_alike(old: LootSources, new: LootSources) -> bool:
    """Whether the same given inputs would drop the same loot in both."""
    before, after = (
        (_drop_rules(match), match.seed, match.tick_rate, match.players, match.frame_rate)
        for match in (old.match, new.match)
    )
    return before == after and old.generated is new.generated
