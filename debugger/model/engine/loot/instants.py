"""An instant is one number that places a loot event in the match: its tick, its step, and its rank in that.

Instants compare as the events happened, so "by the cursor" is `<=`. What does not happen is at NEVER.
"""

from enum import IntEnum

import numpy as np

from debugger.model.basics.columns import Array, Ints
from debugger.model.basics.refusals import past_limit
from debugger.model.engine.commands import NEVER

_TICK_SHIFT = 32
_STEP_SHIFT = 28
# More ticks than any match has. It is the tick of NEVER.
ENDLESS = NEVER >> _TICK_SHIFT


class Step(IntEnum):
    """The parts of a tick, in order. From DESTROY on, they are the seven steps of the manual."""

    PREWARM = 0
    REMOVE = 1
    # It has the room of four steps, since each input leaves ranks free for its requests.
    INPUT = 2
    DESTROY = 6
    TAKE = 7
    ORPHAN = 8
    SPAWN = 9
    LOOT = 10
    RECYCLE = 11
    TRIM = 12


def instant(ticks: Array, step: Step, ranks: Array | int) -> Array:
    """The instants of events that are in one step, each on its tick."""
    return np.where(ticks < ENDLESS, (ticks << _TICK_SHIFT) + (step << _STEP_SHIFT) + ranks, NEVER)


def tick_of(instants: Ints) -> Ints:
    """The tick in which each instant lies."""
    return instants >> _TICK_SHIFT


def rank_of(instants: Ints, step: Step) -> Ints:
    """How far into `step` each instant lies. It is negative for one in an earlier step."""
    return instants - (tick_of(instants) << _TICK_SHIFT) - (int(step) << _STEP_SHIFT)


def end_of(ticks: Ints) -> Ints:
    """The last instant of each tick."""
    return ((ticks + 1) << _TICK_SHIFT) - 1


def only(condition: Array, instants: Array) -> Array:
    """These instants where the condition holds, and NEVER elsewhere."""
    return np.where(condition, instants, NEVER)


def count_by(instants: Array, now: int) -> int:
    """How many of these have happened by `now`."""
    return int(np.count_nonzero(instants <= now))


def refuse_past(limit: int, things: str, counts: Array, instants: Array, rate: int) -> None:
    """Refuse a match whose rows count more things than the limit, at the row that passes it."""
    if counts.sum() > limit:
        instant = instants.item(counts.cumsum().searchsorted(limit, "right"))
        raise past_limit(limit, things, tick_of(instant), rate)
