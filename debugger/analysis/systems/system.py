"""What a system declares, so that the window, the checks and the lab need no case of their own for it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import Any, ClassVar, Generic, Literal, NamedTuple, Protocol, TypeVar

import numpy as np

from debugger.analysis.describe import Spell
from debugger.model.document.match import Match
from debugger.model.engine.events import Event, Kind
from debugger.model.engine.flow.state import FlowState
from debugger.model.recording.recording import Moment, Recording
from debugger.model.recording.tracks import Array

E = TypeVar("E", bound=Event)
B = TypeVar("B")
T = TypeVar("T")

Colour = Literal["text", "muted", "green", "red", "orange", "blue", "pink"]
# In place of an event's key: the end of the tick.
TICK_END = 0


class Look(NamedTuple):
    """The name of a glyph, and of one of the theme's colours."""

    glyph: str = "dash"
    colour: Colour = "muted"


class About(NamedTuple):
    """What else lights up when an event is selected."""

    phase: str | None = None
    player: str | None = None


class LaneMark(NamedTuple):
    """A badge on a player's lane, at an event."""

    event: Event
    player: str
    text: str
    look: Look


class Stops(NamedTuple):
    """Where a breakpoint is hit. In time order, and in columns, since a horde creates very many hosts."""

    ticks: Array
    keys: Array

    @classmethod
    def at(cls, events: Iterable[Event]) -> "Stops":
        table = np.array([(event.tick, event.key) for event in events], np.int64).reshape(-1, 2)
        return cls(table[:, 0], table[:, 1])


class EventSource(Protocol):
    def __call__(self, *types: type[E]) -> list[E]: ...


@dataclass(frozen=True)
class FlowRun:
    """A finished flow, with or without a recording."""

    match: Match
    last_tick: int
    final: FlowState
    # The events of some classes, in order.
    events: EventSource
    _known: dict[object, Any] = field(default_factory=dict)

    def derived(self, compute: "Callable[[FlowRun], T]") -> T:
        """`compute(self)`, worked out once for all the figures that need it."""
        if compute not in self._known:
            self._known[compute] = compute(self)
        result: T = self._known[compute]
        return result


# A time is in seconds. A flag is 100 or 0 in one match, so its mean over many is a percentage.
Form = Literal["number", "time", "flag"]


class Figure(NamedTuple):
    """A number that was/now shows, and that sweeps can plot."""

    # Its name in JSON and CSV.
    key: str
    title: str
    read: Callable[[FlowRun], float]
    # Over many matches it is a share of their kills, not a mean a match.
    is_rate: bool = False
    decimals: int = 0
    # It tells of the course of the mode.
    is_pacing: bool = False
    # Was/now shows it only when it has changed.
    is_detail: bool = False
    form: Form = "number"


class System(ABC, Generic[E, B]):
    """`E` is the union of its events and `B` of its breakpoints. Each method matches on all of one union."""

    # What the Events panel calls it.
    name: ClassVar[str]
    events: ClassVar[Any]
    # The kinds that the Events panel lists unasked.
    main_kinds: ClassVar[tuple[Kind, ...]]
    breakpoints: ClassVar[Any] = ()

    @abstractmethod
    def line(self, recording: Recording, event: E) -> str:
        """The event in a few words."""

    @abstractmethod
    def why(self, recording: Recording, event: E) -> list[str]:
        """Sentences from the facts that the event carries."""

    @abstractmethod
    def look(self, event: E) -> Look: ...

    @abstractmethod
    def about(self, recording: Recording, event: E) -> About: ...

    @abstractmethod
    def breakpoint_line(self, point: B, spell: Spell) -> str: ...

    @abstractmethod
    def stops(self, point: B, recording: Recording) -> Stops: ...

    def lane_marks(self, recording: Recording) -> Iterable[LaneMark]:
        """In time order."""
        return ()

    def player_facts(self, recording: Recording, moment: Moment, player: str) -> Iterable[str]:
        """Sentences on how a player stands at the cursor."""
        return ()

    def figures(self, match: Match) -> Iterable[Figure]:
        return ()


def flow_run_of(recording: Recording) -> FlowRun:
    return FlowRun(recording.match, recording.last_tick, recording.flow.final, cache(recording.flow_events))
