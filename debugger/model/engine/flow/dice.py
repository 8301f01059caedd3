"""The rolls behind an observer's chance and its random delay.

A roll follows from the seed, from which observer it is, and from how often that one has rolled. So the
third round rolls the same whenever it begins, and whatever other observers are added, moved or deleted.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

import msgspec

from debugger.model.basics.randomness import RandomStream, mixed_seed
from debugger.model.document.flow_rules import Observer
from debugger.model.engine.flow.state import FlowState

# Keeps these streams apart from the generator's.
_OBSERVERS = -5


class Rolls(NamedTuple):
    """Each from 0 up to 1."""

    chance: float
    delay: float


class Dice:
    def __init__(self, observers: Sequence[Observer], seed: int) -> None:
        self._seed = seed
        # By place: what the observer is known by, and how many like it come before it.
        self._identities: dict[int, tuple[int, int]] = {}
        seen = Counter[int]()
        for place, observer in enumerate(observers):
            if observer.is_random:
                identity = _identity(observer)
                self._identities[place] = (identity, seen[identity])
                seen[identity] += 1

    def roll(self, place: int, state: FlowState) -> Rolls:
        """The observer's next rolls. It always makes both, so that giving it a chance moves no delay."""
        count = state.rolls.get(place, 0)
        state.rolls[place] = count + 1
        stream = RandomStream(mixed_seed(self._seed, _OBSERVERS, *self._identities[place], count))
        return Rolls(stream.fraction(), stream.fraction())


def _identity(observer: Observer) -> int:
    """Its name; with none, what it hears and does. No number that can be tuned is part of it."""
    known_by = observer.name or (observer.when, observer.tag, observer.kind, observer.do)
    return crc32(msgspec.msgpack.encode(known_by))
