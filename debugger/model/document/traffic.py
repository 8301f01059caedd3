"""The few saved settings from which a match's generated inputs follow."""

from typing import Annotated, Literal

from msgspec import Meta

from debugger.model.basics.limits import MAX_WAVE_SETS
from debugger.model.document.fields import AgentKind, Amount, Count, Name, Saved, Seconds, Share, Tag, about
from debugger.model.document.inputs import AgentState

# The states that each agent of a wave enters, in order.
WAVE_STATES: tuple[AgentState, ...] = ("Appearing", "Attacking", "Dying")
_VERSIONS = {1: "1: anyone eliminates anyone", 2: "2: only living enemies fight"}


class Fights(Saved, frozen=True):
    start: Annotated[Seconds, about("Start", "No elimination comes before this.")] = 0.0
    end: Annotated[Seconds, about("End", "No elimination comes after this.")] = 300.0
    kills_per_minute: Annotated[Amount, about("Kills a minute", "Over all players together.")] = 30.0
    burstiness: Annotated[Share, about("Burstiness", "The chance that a kill leads to another.")] = 0.35
    burst_gap: Annotated[Seconds, about("Burst gap", "The mean gap between the kills of a burst.")] = 3.5
    skill_spread: Annotated[Share, about("Skill spread", "0 makes all players equal.")] = 0.6
    during: Annotated[
        Tag | None, about("During", "Players fight only in this phase. It needs version 2.")
    ] = None


class Waves(Saved, frozen=True):
    kind: Annotated[AgentKind, about("Kind", "Selects the agents' loot entries.")] = "Grunt"
    start: Annotated[Seconds, about("Start", "When the first wave appears.")] = 0.0
    count: Annotated[Count, about("Waves", "How many waves come.")] = 10
    every: Annotated[Seconds, about("Every", "From one wave to the next.")] = 30.0
    size: Annotated[Count, about("Size", "Agents in the first wave.")] = 20
    growth: Annotated[Count, about("Growth", "Agents added with each wave.")] = 0
    life: Annotated[tuple[Seconds, Seconds], about("Life", "An agent dies within this range.")] = (5.0, 20.0)
    speed: Annotated[Amount, about("Speed", "How fast agents move.", unit="cm/s")] = 300.0
    event_receiver: Annotated[Name | None, about("EventReceiver", "Loot can inherit it.")] = None
    flow_field: Annotated[Name | None, about("FlowField", "Loot can inherit it.")] = None


class Traffic(Saved, frozen=True):
    version: Annotated[
        Literal[1, 2], about("Generator", "A released version's output never changes.", words=_VERSIONS)
    ] = 1
    fights: Annotated[Fights | None, about("Fights", "Players who eliminate each other in bursts.")] = None
    waves: Annotated[
        tuple[Waves, ...], Meta(max_length=MAX_WAVE_SETS), about("Waves", "Agents that appear, move and die.")
    ] = ()

    @property
    def is_empty(self) -> bool:
        return self.fights is None and not self.waves

    @property
    def follows_state(self) -> bool:
        """Whether phases, lives and teams decide which of the drawn fights take place."""
        return self.version == 2 and self.fights is not None


def kill_count(fights: Fights) -> int:
    """How many eliminations are drawn. Version 2 drops those that the game's state rules out."""
    return int(fights.kills_per_minute * max(0.0, fights.end - fights.start) / 60 + 0.5)


def agent_count(waves: Waves) -> int:
    """How many agents all the waves of a set have."""
    return waves.count * waves.size + waves.growth * waves.count * (waves.count - 1) // 2
