"""A firing: one time that a rule may run its actions, somewhere in a window of the log's time."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from debugger.model.basics.tags import same_tag
from debugger.model.document.conditions import PhaseIs, StateCondition
from debugger.model.document.flow_rules import Observer
from debugger.model.document.inputs import EndPhase, Input, StartPhase
from debugger.model.document.observed import LoggedPhase

# A time, and a count that orders what happens at that time.
Stamp = tuple[float, int]


class FiringRule(NamedTuple):
    """The rule that fires. The script is the rules' own inputs, which stand for the game's code."""

    kind: Literal["timer", "observer", "callback", "script"]
    # An observer's place, or the phase whose timer or callback it is.
    name: int | str = ""


@dataclass(eq=False, kw_only=True)
class Firing:
    origin: FiringRule
    actions: tuple[Input, ...]
    # When it was set off, and when the rules would run it.
    set_at: float
    due: float
    earliest: float
    latest: float = math.inf
    # What must hold as it fires, and from when on that may have been tested.
    guard: tuple[StateCondition, ...] = ()
    tested_from: Stamp = (0.0, 0)
    # The run with which it dies, and the firing without which it does not happen.
    owner: LoggedPhase | None = None
    parent: Firing | None = None
    # It fires if its guard, owner and parent allow. Otherwise it only may.
    is_bound: bool = False
    # It may fire any number of times.
    repeats: bool = False
    # Whether its starts have to wait for one that is under way; None if the log cannot tell.
    waits: bool | None = False
    # By their place in `actions`: the starts that the log has used up, with the run that did; the starts
    # that the log has shown, whichever rule made them; and the counts that are already applied.
    used: dict[int, LoggedPhase] = field(default_factory=dict)
    shown: set[int] = field(default_factory=set)
    applied: set[int] = field(default_factory=set)
    # Whether it fired; None while that is not known.
    happened: bool | None = None

    def places_of(self, kind: type[StartPhase | EndPhase], tag: str) -> list[int]:
        """The places of its actions that start, or that end, this phase."""
        return [
            place
            for place, action in enumerate(self.actions)
            if isinstance(action, kind) and same_tag(action.tag, tag)
        ]


def guard_of(observer: Observer) -> tuple[StateCondition, ...]:
    """Its `during` and its `if`, as one list."""
    return (
        observer.conditions if observer.during is None else (PhaseIs(observer.during), *observer.conditions)
    )
