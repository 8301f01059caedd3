"""The saved rules of the loot stage, mirroring MassBattle's LootHostConfig.h."""

from collections.abc import Collection
from typing import Annotated, Literal

from msgspec import Meta

from debugger.model.basics.limits import MAX_DROP_ENTRIES, MAX_PREWARM, MAX_SPAWN_CONTENT
from debugger.model.document.fields import (
    AgentKind,
    Amount,
    Count,
    Name,
    Number,
    Saved,
    Seconds,
    about,
    role,
    tuned_as,
)
from debugger.model.document.geometry import IDENTITY, Transform
from debugger.model.document.inputs import AgentState

DEFAULT_IDLE_LIFE_SPAN = 15.0
# The numbers of an asset that an entry can multiply.
MULTIPLIED = ("lifespan", "flytime", "scale", "value")
Reuse = Literal["newest", "oldest"]
SpawnList = Annotated[tuple[Name, ...], Meta(max_length=MAX_SPAWN_CONTENT)]
_Factor = Annotated[Number, tuned_as("{key}.{number}.Multipliers.{name}", measure="amount")]
_IF_ENABLED = ("enable",)
_REUSE_WORDS = {"newest": "the newest", "oldest": "the oldest"}
_RELEASE_WORDS = {"loot_gone": "when loot is gone", "spawned": "once spawned"}
_ROLL_WORDS = {"on_host": "on a host", "before_host": "before a host"}


class SpawnContent(Saved, frozen=True):
    """FLootSpawnContent."""

    enable: Annotated[bool, about("bEnable", "Whether anything is spawned.")] = False
    actors: Annotated[SpawnList, about("SpawnActor", "Actors to spawn.")] = ()
    fx: Annotated[SpawnList, about("SpawnFx", "Effects to spawn.")] = ()
    sounds: Annotated[SpawnList, about("PlaySound", "Sounds to play.")] = ()


_NOTHING = SpawnContent()


class LootSpawn(Saved, frozen=True):
    """FLootSpawn."""

    on_birth: Annotated[SpawnContent, about("OnBirth", "When the loot appears.")] = _NOTHING
    on_collect_begin: Annotated[SpawnContent, about("OnCollectBegin", "When it is claimed.")] = _NOTHING
    on_collect_end: Annotated[SpawnContent, about("OnCollectEnd", "When it arrives.")] = _NOTHING
    on_destroy: Annotated[SpawnContent, about("OnDestroy", "When it expires or is destroyed.")] = _NOTHING


class LootAsset(Saved, frozen=True):
    life_span: Annotated[
        Seconds | None, tuned_as("{key}.LifeSpan"), about("LifeSpan", "It expires then; none is never.")
    ] = 10.0
    claim_after: Annotated[
        tuple[Seconds, Seconds] | None,
        tuned_as("{key}.ClaimAfterMin", "{key}.ClaimAfterMax"),
        about("ClaimAfter", "It is claimed in this range; none is never."),
    ] = None
    fly_time: Annotated[
        Seconds, tuned_as("{key}.FlyTime"), about("FlyTime", "From its claim to its arrival.")
    ] = 0.5
    scale: Annotated[
        Amount, tuned_as("{key}.Scale", measure="amount"), about("Scale", "Scales the item's transform.")
    ] = 1.0
    value: Annotated[
        Amount, tuned_as("{key}.Value", measure="amount"), about("Value", "What collecting it is worth.")
    ] = 1.0
    spawn: Annotated[LootSpawn, about("Spawn", "What each moment of its life spawns.")] = LootSpawn()


class Inheritance(Saved, frozen=True):
    """FInheritFromSpawner."""

    event_receiver: Annotated[bool, about("bInheritEventReceiver", "Take the owner's receiver.")] = True
    flow_field: Annotated[bool, about("bInheritFlowField", "Take the owner's flow field.")] = True


class LootEntry(Saved, frozen=True):
    """FLootConfig. `needs` lists the fields that must be on for another to be editable."""

    asset: Annotated[
        str, role("asset"), about("LootConfigDataAsset", "The asset to spawn.", needs=_IF_ENABLED)
    ] = ""
    enable: Annotated[bool, about("bEnable", "Whether the entry makes requests.")] = True
    multipliers: Annotated[
        dict[Annotated[Name, role("multiplier")], _Factor],
        about("Multipliers", "LifeSpan, FlyTime, Scale and Value multiply the asset's."),
    ] = {}
    transform: Annotated[Transform, about("Transform", "The offset from the spawn origin.")] = IDENTITY
    spawn_origin: Annotated[
        Literal["AtSelf", "AtTarget"], about("SpawnOrigin", "The agent, or the agent's target.")
    ] = "AtSelf"
    attached: Annotated[bool, about("bAttached", "The loot follows its owner until claimed.")] = False
    despawn_when_no_parent: Annotated[
        bool, about("bDespawnWhenNoParent", "It goes when its owner goes.", needs=("enable", "attached"))
    ] = True
    delay: Annotated[
        Seconds,
        tuned_as("{key}.{number}.Delay"),
        about("Delay", "From the request to the spawn.", needs=_IF_ENABLED),
    ] = 0.0
    spawn_probability: Annotated[
        tuple[Number, Number, Number, Number],
        tuned_as(
            "{key}.{number}.AgentCountMin",
            "{key}.{number}.ChanceAtMin",
            "{key}.{number}.AgentCountMax",
            "{key}.{number}.ChanceAtMax",
            measure=("amount", "chance", "amount", "chance"),
        ),
        about("SpawnProbability", "The chance is Y at X agents in the state, W at Z, and linear between."),
    ] = (0.0, 1.0, 10000.0, 1.0)
    agent_behavior_state: Annotated[
        AgentState, about("AgentBehaviorState", "The state whose agents SpawnProbability counts.")
    ] = "Dying"
    trigger: Annotated[AgentState, about("Trigger", "Assumed: entering this state makes the request.")] = (
        "Dying"
    )
    inherit_from_spawner: Annotated[
        Inheritance, about("InheritFromSpawner", "What the loot takes from its owner.", needs=_IF_ENABLED)
    ] = Inheritance()
    unknown_fields: Annotated[
        dict[Name, str], about("Other fields", "Pasted from Unreal, not modelled, and copied back untouched.")
    ] = {}


def entry_name(kind: str, place: int) -> str:
    """Such as Grunt.1 for a kind's first entry. The names of its tunable numbers begin with this."""
    return f"{kind}.{place + 1}"


class PoolRules(Saved, frozen=True):
    idle_life_span: Annotated[
        Seconds,
        tuned_as("PoolIdleLifeSpan"),
        about("PoolIdleLifeSpan", "How long an idle host waits to be reused."),
    ] = DEFAULT_IDLE_LIFE_SPAN
    minimum: Annotated[
        Count,
        tuned_as("PoolMinimum", measure="count"),
        about("Pool minimum", "The pool is never trimmed below this."),
    ] = 0
    reuse: Annotated[
        Reuse, about("Reuse", "Assumed: which idle host a request takes.", words=_REUSE_WORDS)
    ] = "newest"
    release: Annotated[
        Literal["loot_gone", "spawned"],
        about("Release", "Assumed: when an unattached host returns.", words=_RELEASE_WORDS),
    ] = "loot_gone"
    roll: Annotated[
        Literal["on_host", "before_host"],
        about("Roll", "Assumed: whether a failed roll takes a host.", words=_ROLL_WORDS),
    ] = "on_host"
    sort_commands: Annotated[
        bool, about("Sort FLootOptCommand", "Off, requests run in arrival order and peers can desync.")
    ] = True
    prewarm: Annotated[
        int,
        Meta(ge=0, le=MAX_PREWARM),
        tuned_as("PoolPrewarm", measure="count"),
        about("Prewarm", "Hosts made and pooled at tick 0, before anything else. It needs game code."),
    ] = 0


Entries = Annotated[tuple[LootEntry, ...], Meta(max_length=MAX_DROP_ENTRIES)]


class LootRules(Saved, frozen=True):
    pool: Annotated[PoolRules, about("Pool", "The host pool.")] = PoolRules()
    dying_time: Annotated[
        Seconds, tuned_as("DyingTime"), about("DyingTime", "How long a Dying agent stays.")
    ] = 1.0
    assets: Annotated[
        dict[Annotated[Name, role("asset")], LootAsset], about("Assets", "Loot data assets, by name.")
    ] = {}
    drops: Annotated[dict[AgentKind, Entries], about("Drops", "Each agent kind's loot entries.")] = {}

    def asset_named(self, name: str) -> LootAsset | None:
        """The asset that an entry with this LootConfigDataAsset spawns, if there is one."""
        return self.assets.get(spelling_among(self.assets, name))

    def entries_of(self, kind: str) -> tuple[LootEntry, ...]:
        """The loot entries of an agent of this kind."""
        return self.drops.get(spelling_among(self.drops, kind), ())


def spelling_among(names: Collection[str], name: str) -> str:
    """Unreal's names ignore case: with no exact match, `name` means the first that differs in case alone."""
    if name in names:
        return name
    folded = name.casefold()
    return next((other for other in names if other.casefold() == folded), name)


def multiplier_name(name: str) -> str:
    """LifeSpan, life_span, "life span" and LifeSpanMult are one name."""
    return name.casefold().replace("_", "").replace(" ", "").removesuffix("mult")
