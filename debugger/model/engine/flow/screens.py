"""The accolades at one location of a player's screen: the one that is shown, and those that wait."""

from __future__ import annotations

from collections.abc import Iterator, Set
from dataclasses import dataclass, field

from msgspec import Struct


class Showing(Struct, frozen=True, gc=False):
    """An accolade's turn on a player's screen, from `start` up to but not including `end`."""

    tag: str
    start: int
    end: int
    location: str | None = None


def place_of(player: str, location: str | None) -> str:
    """The name of one queue. It is text, so that a snapshot can be JSON. A location has no comma."""
    return f"{location or ''},{player}"


def showings_of(screens: dict[str, AccoladeQueue], player: str) -> list[Showing]:
    """The turns in all of the player's queues, by their starts. Some may be over."""
    showings: list[Showing] = []
    for place, queue in screens.items():
        location, _, owner = place.partition(",")
        if owner == player:
            showings += queue.showings(location or None)
    return sorted(showings, key=lambda showing: showing.start)


class _Turn(Struct, frozen=True, gc=False):
    tag: str
    group: str
    ticks: int


@dataclass(slots=True)
class AccoladeQueue:
    """Each turn starts when the one before it ends, so a change never has to go through the others.

    It is changed in place. Copies of a state share it until one of them asks for its `own`.
    """

    # When the first turn starts, and when the last one ends.
    start: int = 0
    end: int = 0
    # By number, in order.
    turns: dict[int, _Turn] = field(default_factory=dict)
    # The turns' numbers, by group. Whatever removes one accolade of a group removes them all.
    numbers: dict[str, tuple[int, ...]] = field(default_factory=dict)
    added: int = 0
    # No turn has a lower number.
    lowest: int = 0
    is_shared: bool = field(default=False, compare=False)

    def own(self, tick: int) -> AccoladeQueue:
        """The queue without the turns that are over by `tick`, as one that may be changed."""
        if self.end <= tick:
            return AccoladeQueue(tick, tick, {}, {})
        queue = self
        if self.is_shared:
            queue = AccoladeQueue(
                self.start, self.end, self.turns.copy(), self.numbers.copy(), self.added, self.lowest
            )
        queue._pass_to(tick)
        return queue

    def showings(self, location: str | None) -> Iterator[Showing]:
        """Each turn with its ticks. The first few may be over."""
        start = self.start
        for turn in self.turns.values():
            yield Showing(turn.tag, start, start + turn.ticks, location)
            start += turn.ticks

    def _pass_to(self, tick: int) -> None:
        while self.start + (turn := self.turns[first := self._first()]).ticks <= tick:
            del self.turns[first]
            self.start += turn.ticks
            if later := self.numbers.pop(turn.group)[1:]:
                self.numbers[turn.group] = later

    def remove(self, groups: Set[str], tick: int) -> tuple[str, ...]:
        """Take out the turns of these groups, and return their tags. The others close up."""
        if not self.turns:
            return ()
        numbers: list[int] = []
        for group in self.numbers.keys() & groups:
            numbers += self.numbers.pop(group)
        if not numbers:
            return ()
        numbers.sort()
        if numbers[0] == self._first():
            # The next one is shown at once, and for its whole time.
            self.end += tick - self.start
            self.start = tick
        removed = []
        for number in numbers:
            turn = self.turns.pop(number)
            self.end -= turn.ticks
            removed.append(turn.tag)
        return tuple(removed)

    def add(self, tag: str, group: str, ticks: int) -> None:
        """Put an accolade at the back."""
        self.added += 1
        self.turns[self.added] = _Turn(tag, group, ticks)
        self.numbers[group] = (*self.numbers.get(group, ()), self.added)
        self.end += ticks

    def _first(self) -> int:
        # A dict is slow to find its first key after many deletions.
        while self.lowest not in self.turns:
            self.lowest += 1
        return self.lowest
