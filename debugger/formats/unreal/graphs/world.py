"""The state of an imagined match while its graphs are followed, and the record that it leaves."""

import math
from copy import copy
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal

from msgspec import Struct

from debugger.formats.unreal.classes import Blueprint
from debugger.formats.unreal.graphs.nodes import Node, Wire
from debugger.formats.unreal.graphs.values import Delegate, Reaches
from debugger.model.basics.tags import MatchType


class Anchor(Struct, frozen=True):
    """Something that rules can listen for. A callback is a start's PhaseEnded pin."""

    kind: Literal["match", "phase_start", "phase_end", "callback", "message", "class"]
    name: str = ""


class State(Struct, frozen=True):
    """All that a rule's conditions could test."""

    active: frozenset[str]
    # How often each anchor has occurred; and for a "class" anchor, which class last ran under that tag.
    counts: frozenset[tuple[Anchor, int]]


class Occurrence(Struct, frozen=True):
    anchor: Anchor
    time: float
    state: State
    # The instance of the phase that started.
    run: int | None = None


class Deed(Struct, frozen=True):
    """A phase is started or ended. Deeds are equal whichever node did them."""

    kind: Literal["start", "end"]
    phase: Blueprint
    # From 1, among the classes that share its tag.
    number: int = 0
    # The event on a start's PhaseEnded pin.
    callback: str = ""

    @property
    def tag(self) -> str:
        return self.phase.phase_tag or ""


class Effect(Struct, frozen=True):
    deed: Deed
    time: float
    # The place of the occurrence from which its time is counted.
    cause: int
    node: Node
    # The instance whose graph did it, and how the flow came to the node.
    actor: int
    route: "Route"


class Route(Struct, frozen=True):
    event: str
    # The waits on the way, and the branches that they polled.
    via: tuple[Node, ...] = ()
    # The unknown conditions that were supposed to hold.
    given: tuple[str, ...] = ()
    limit: Reaches | None = None


@dataclass(slots=True)
class Instance:
    """A component, or one run of a phase."""

    blueprint: Blueprint
    variables: dict[str, Any] = field(default_factory=dict)
    # For each variable, the place of the occurrence that last changed it.
    causes: dict[str, int] = field(default_factory=dict)
    # The outputs of its event graph's nodes, and what its latches remember.
    values: dict[Any, Any] = field(default_factory=dict)
    ended_at: float = math.inf
    is_ending: bool = False
    callback: Delegate | None = None


class Task(Struct, frozen=True):
    """A place to go on from, in one instance."""

    instance: int
    wire: Wire
    route: Route


class GraphTimer(Struct, frozen=True):
    task: Task
    cause: int
    due: float
    period: float
    loops: bool
    # It loops, or it is a Delay in a loop.
    polls: bool
    # The world's version when it last fired to no purpose. It need not fire until that changes.
    idle_at: int = -1


class Stimulus(Struct, frozen=True):
    """Something outside the graphs that they wait for. It becomes a message."""

    name: str
    task: Task
    # What it stands for, to follow "It stands for".
    meaning: str
    # A message tag or dispatcher by which the graphs may set it off themselves.
    channel: str = ""
    # For a choice that could not be made: its node, the values there, and the timer that will make it again.
    gate: Node | None = None
    values: dict[Any, Any] | None = None
    poller: object = None


class Watcher(Struct, frozen=True):
    on_start: bool
    tag: str
    match: MatchType
    delegate: Delegate


@dataclass(slots=True)
class GraphWorld:
    now: float = 0.0
    instances: list[Instance] = field(default_factory=list)
    # The instances of the phases that run.
    active: list[int] = field(default_factory=list)
    timers: dict[object, GraphTimer] = field(default_factory=dict)
    stimuli: dict[object, Stimulus] = field(default_factory=dict)
    watchers: list[Watcher] = field(default_factory=list)
    counts: dict[Anchor, int] = field(default_factory=dict)
    # Rises with each change that a graph could notice.
    version: int = 0
    occurrences: list[Occurrence] = field(default_factory=list)
    effects: list[Effect] = field(default_factory=list)
    # When a graph or a travel cleared a timer, and the event that it would have called.
    cleared: list[tuple[float, str]] = field(default_factory=list)
    history: list[tuple[float, State]] = field(default_factory=list)
    # Nothing is known of it from this time on, since it was not followed further.
    cut_at: float = math.inf
    has_travelled: bool = False

    def forked(self) -> "GraphWorld":
        """A copy that can go its own way."""
        fork = GraphWorld(**{each.name: copy(getattr(self, each.name)) for each in fields(self)})
        fork.instances = [
            each
            if each.ended_at < math.inf
            else replace(each, variables={**each.variables}, causes={**each.causes}, values={**each.values})
            for each in self.instances
        ]
        return fork

    def tag_of(self, instance: int) -> str:
        return self.instances[instance].blueprint.phase_tag or ""

    def is_alive(self, instance: int) -> bool:
        return self.instances[instance].ended_at == math.inf and not self.has_travelled

    def state(self) -> State:
        return State(frozenset(map(self.tag_of, self.active)), frozenset(self.counts.items()))

    def occur(self, anchor: Anchor, run: int | None = None) -> int:
        """Count and record an occurrence, and give its place."""
        self.counts[anchor] = self.counts.get(anchor, 0) + 1
        state = self.state()
        self.occurrences.append(Occurrence(anchor, self.now, state, run))
        self.history.append((self.now, state))
        return len(self.occurrences) - 1
