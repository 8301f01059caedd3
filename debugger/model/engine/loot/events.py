"""The loot stage's events. Each has a host number (0 for none) and one record of facts."""

from enum import IntEnum, auto
from typing import ClassVar

from msgspec import Struct

from debugger.model.document.inputs import ClaimLoot, FlagHost
from debugger.model.engine.events import Event, Kind
from debugger.model.engine.loot.records import Agent, Drop
from debugger.model.engine.loot.templates import Category, Occasion


class Change(Struct, frozen=True, gc=False):
    name: str
    old: float
    new: float


class Content(Struct, frozen=True, gc=False):
    drop: Drop
    occasion: Occasion
    category: Category
    name: str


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


class ContentSpawned(LootEvent, frozen=True):
    kind: ClassVar[Kind] = Kind.CONTENT
    content: Content


class DropEvent(LootEvent, frozen=True):
    drop: Drop


class LootRequested(DropEvent, frozen=True):
    kind: ClassVar[Kind] = Kind.REQUEST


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


class StayEvent(LootEvent, frozen=True):
    # The one that the host served last, or None for a prewarmed host that was never taken.
    drop: Drop | None


class HostPrewarmed(StayEvent, frozen=True):
    kind: ClassVar[Kind] = Kind.HOST_PREWARMED


class HostTrimmed(StayEvent, frozen=True):
    kind: ClassVar[Kind] = Kind.HOST_TRIMMED


class HostDestroyed(DropEvent, frozen=True):
    kind: ClassVar[Kind] = Kind.HOST_DESTROYED


class DropKey(IntEnum):
    """A drop's events are keyed by its request's key plus one of these.

    So a key stays the same whether the host was created or reused, and whichever way the loot went.
    """

    TAKEN = auto()
    SKIPPED = auto()
    FLAGGED = auto()
    BORN = auto()
    CLAIMED = auto()
    GONE = auto()
    POOLED = auto()
    TRIMMED = auto()
    DESTROYED = auto()
