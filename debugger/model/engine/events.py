"""What every recorded event has: a kind, a tick, a stable key and the key of its cause."""

from enum import IntEnum, auto
from functools import cache
from typing import ClassVar

from msgspec import Struct

from debugger.model.basics.columns import Ints


class Kind(IntEnum):
    """The flow's kinds, then the loot's from AGENT on. `child_key` has room for 63."""

    START = auto()
    CHECK = auto()
    PHASE_BEGAN = auto()
    PHASE_ENDED = auto()
    END = auto()
    START_WAITS = auto()
    CALLBACK = auto()
    ENDED_AGAIN = auto()
    REGISTERED = auto()
    TIMER_SET = auto()
    TIMER_FIRED = auto()
    OBSERVER = auto()
    LIMIT = auto()
    VALUE_SET = auto()
    ELIMINATION = auto()
    CHAIN = auto()
    ACCOLADE = auto()
    RELAY = auto()
    STREAK = auto()
    STREAK_ACCOLADE = auto()
    STREAK_ENDED = auto()
    MESSAGE = auto()
    COUNTER = auto()
    DIED = auto()
    RESPAWNED = auto()
    SCORE = auto()
    SCORE_RESET = auto()
    AGENT_DIED = auto()

    AGENT = auto()
    AGENT_REMOVED = auto()
    LOOT_VALUE_SET = auto()
    LOOT_ORDER = auto()
    ORDER_MISSED = auto()
    REQUEST = auto()
    HOST_CREATED = auto()
    HOST_REUSED = auto()
    SKIPPED = auto()
    HOST_ORPHANED = auto()
    HOST_FLAGGED = auto()
    BORN = auto()
    CLAIMED = auto()
    COLLECTED = auto()
    EXPIRED = auto()
    LOOT_DESTROYED = auto()
    CONTENT = auto()
    HOST_POOLED = auto()
    HOST_TRIMMED = auto()
    HOST_DESTROYED = auto()
    HOST_PREWARMED = auto()


FLOW_KINDS = frozenset(kind for kind in Kind if kind < Kind.AGENT)
LOOT_KINDS = frozenset(Kind) - FLOW_KINDS

# Steps of `child_key` as plain numbers, for kinds that have no class of event at hand.
AGENT_STEP = int(Kind.AGENT)
ACCOLADE_STEP = int(Kind.ACCOLADE)
START_STEP = int(Kind.START)
REQUEST_STEP = int(Kind.REQUEST)
REMOVAL_STEP = int(Kind.AGENT_REMOVED)
_KEY_MASK = (1 << 60) - 1


class Event(Struct, frozen=True, gc=False):
    kind: ClassVar[Kind]
    tick: int
    key: int
    cause: int | None


@cache
def event_types(base: type[Event]) -> tuple[type[Event], ...]:
    """The classes at and under `base` that have a kind of their own."""
    under = (found for child in base.__subclasses__() for found in event_types(child))
    return (base, *under) if "kind" in vars(base) else tuple(under)


def child_key(parent: Ints, step: Ints | int) -> Ints:
    """The key of the event that `parent` causes by `step`, a kind plus 64 times its place among its like.

    A root event's key is its input's id, so a key is a hash of the root and the path of causes. The path
    itself would grow without bound along a chain of timers.

    Where speed matters, give the kind as `TimerSet.kind`: Python 3.11 is slow to look up `Kind.TIMER_SET`.
    """
    value = (parent * 0x1F3D5B79A1C3E587 + (step * 0x16A09E667F3BCC91 & _KEY_MASK)) & _KEY_MASK
    return value ^ value >> 29


class EventReached(Exception):
    """Raised through a stage to leave it in the state after one event in the middle of a tick."""
