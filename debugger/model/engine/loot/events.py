"""The loot stage's events. Each has a host number (0 for none) and one record of facts."""

from typing import ClassVar, Literal

from msgspec import Struct

from debugger.model.document.inputs import ClaimLoot, FlagHost
from debugger.model.engine.events import Event, Kind
from debugger.model.engine.loot.records import Agent, Drop, Request

Occasion = Literal["OnBirth", "OnCollectBegin", "OnCollectEnd", "OnDestroy"]


class Change(Struct, frozen=True, gc=False):
    name: str
    old: float
    new: float


class Content(Struct, frozen=True, gc=False):
    drop: Drop
    occasion: Occasion
    category: Literal["actor", "FX", "sound"]
    name: str
    event_receiver: str | None


class LootEvent(Event, frozen=True):
    host: int


class AgentEvent(LootEvent, frozen=True):
    agent: Agent


class AgentChanged(AgentEvent, frozen=True):
    kind: ClassVar[Kind] = Kind.AGENT


class AgentRemoved(AgentEvent, frozen=True):
    kind: ClassVar[Kind] = Kind.AGENT_REMOVED


class LootValueSet(LootEvent, frozen=True):
    kind: ClassVar[Kind] = Kind.LOOT_VALUE_SET
    change: Change


class OrderEvent(LootEvent, frozen=True):
    order: ClaimLoot | FlagHost


class OrderGiven(OrderEvent, frozen=True):
    kind: ClassVar[Kind] = Kind.LOOT_ORDER


class OrderMissed(OrderEvent, frozen=True):
    """The drop had no item to claim, or no host to flag."""

    kind: ClassVar[Kind] = Kind.ORDER_MISSED


class LootRequested(LootEvent, frozen=True):
    kind: ClassVar[Kind] = Kind.REQUEST
    request: Request


class ContentSpawned(LootEvent, frozen=True):
    kind: ClassVar[Kind] = Kind.CONTENT
    content: Content


class DropEvent(LootEvent, frozen=True):
    drop: Drop


class HostCreated(DropEvent, frozen=True):
    kind: ClassVar[Kind] = Kind.HOST_CREATED


class HostReused(DropEvent, frozen=True):
    kind: ClassVar[Kind] = Kind.HOST_REUSED


class DropSkipped(DropEvent, frozen=True):
    kind: ClassVar[Kind] = Kind.SKIPPED


class HostOrphaned(DropEvent, frozen=True):
    kind: ClassVar[Kind] = Kind.HOST_ORPHANED


class HostFlagged(DropEvent, frozen=True):
    kind: ClassVar[Kind] = Kind.HOST_FLAGGED


class LootBorn(DropEvent, frozen=True):
    kind: ClassVar[Kind] = Kind.BORN


class LootClaimed(DropEvent, frozen=True):
    kind: ClassVar[Kind] = Kind.CLAIMED


class LootCollected(DropEvent, frozen=True):
    kind: ClassVar[Kind] = Kind.COLLECTED


class LootExpired(DropEvent, frozen=True):
    kind: ClassVar[Kind] = Kind.EXPIRED


class LootDestroyed(DropEvent, frozen=True):
    kind: ClassVar[Kind] = Kind.LOOT_DESTROYED


class HostPooled(DropEvent, frozen=True):
    kind: ClassVar[Kind] = Kind.HOST_POOLED


class HostTrimmed(DropEvent, frozen=True):
    kind: ClassVar[Kind] = Kind.HOST_TRIMMED


class HostDestroyed(DropEvent, frozen=True):
    kind: ClassVar[Kind] = Kind.HOST_DESTROYED


def _event_types(base: type[LootEvent]) -> list[type[LootEvent]]:
    return [leaf for child in base.__subclasses__() for leaf in _event_types(child) or [child]]


LOOT_EVENT_TYPES = {int(event_type.kind): event_type for event_type in _event_types(LootEvent)}

# A drop's events are keyed by its request's key plus one of these steps, so a key stays the same whether
# the host was created or reused, and whichever way the loot went or the host was flagged.
TAKEN, SKIPPED, FLAGGED, BORN, CLAIMED, GONE, POOLED, TRIMMED, DESTROYED, FIRST_CONTENT = range(1, 11)
