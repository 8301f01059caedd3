"""Breakpoints and expectations, as data. Their dialogs are made from these labels and fields."""

from typing import Annotated, Literal

from msgspec import Meta, field

from debugger.model.basics.tags import MatchType
from debugger.model.document.conditions import (
    MATCH_TYPES,
    MAX_CONDITIONS,
    Check,
    Compare,
    PhaseIs,
    PhaseOrAbove,
    StateCondition,
)
from debugger.model.document.fields import Count, Name, Saved, Seconds, Tag, about, role

MAX_CHECKS = 1_000
MAX_ORDER_STEPS = 100

Severity = Literal["error", "warning", "note"]
PhaseMoment = Literal["starts", "ends", "finishes", "cancelled"]
HostMoment = Literal["created", "trimmed", "destroyed"]
PoolFigure = Literal["busy", "idle", "created", "reused", "trimmed", "destroyed"]

_PHASE_MOMENTS = {
    "starts": "Starts",
    "finishes": "Finishes",
    "cancelled": "Is cancelled",
    "ends": "Ends either way",
}

_AnyAccolade = Annotated[
    Tag | None, about("Accolade", "This accolade, or any under it.", absent="any accolade", names="accolade")
]
_AnyPlayer = Annotated[Name | None, about("Player", "Only this player's.", absent="anyone", role="player")]
_During = Annotated[Tag | None, about("During", "Only while this phase is active.", absent="the whole match")]


class _Breakpoint(Check, frozen=True, kw_only=True):
    enabled: Annotated[bool, about("Enabled", "Off, it stays in the file and stops nothing.")] = True


class PhaseBreak(_Breakpoint, frozen=True, tag="phase"):
    label = "A phase"
    tag: PhaseOrAbove
    when: Annotated[PhaseMoment, about("When it", "The moment to stop at.", words=_PHASE_MOMENTS)] = "starts"
    match: Annotated[MatchType, about("MatchType", "Which tags count.", words=MATCH_TYPES)] = "exact"


class AccoladeBreak(_Breakpoint, frozen=True, tag="accolade"):
    label = "An accolade"
    tag: _AnyAccolade = None
    player: _AnyPlayer = None


class BrokenChainBreak(_Breakpoint, frozen=True, tag="broken_chain"):
    label = "A broken chain"
    player: _AnyPlayer = None


class StreakBreak(_Breakpoint, frozen=True, tag="streak_end"):
    label = "The end of a streak"
    player: _AnyPlayer = None
    at_least: Annotated[Count, about("At least", "Shorter streaks do not stop.")] = 1


class ConditionBreak(_Breakpoint, frozen=True, tag="condition"):
    label = "A condition turning true"
    conditions: Annotated[
        tuple[StateCondition, ...],
        Meta(min_length=1, max_length=MAX_CONDITIONS),
        about("If", "Stop when these all come to hold.", noun="condition"),
    ] = field(name="if")


class HostBreak(_Breakpoint, frozen=True, tag="host"):
    label = "A host"
    when: Annotated[HostMoment, about("When it is", "The moment to stop at.")]


class PoolBreak(_Breakpoint, frozen=True, tag="pool"):
    label = "The pool passing a number"
    figure: Annotated[Literal["busy", "idle"], about("Hosts", "The hosts to count.")]
    above: Annotated[Count, about("More than", "Stop when their number rises past this.", first=10)]


class ProblemBreak(_Breakpoint, frozen=True, tag="problem"):
    label = "A problem"
    code: Annotated[
        Name | None, about("Code", "The kind of problem.", absent="any problem", role="problem")
    ] = None


Breakpoint = (
    PhaseBreak
    | AccoladeBreak
    | BrokenChainBreak
    | StreakBreak
    | ConditionBreak
    | HostBreak
    | PoolBreak
    | ProblemBreak
)


class Bounded(Check, frozen=True, kw_only=True):
    at_least: Annotated[
        Count | None, about("At least", "The lowest count that will do.", absent="no minimum", first=1)
    ] = None
    at_most: Annotated[
        Count | None, about("At most", "The highest count that will do.", absent="no maximum")
    ] = None

    def __post_init__(self) -> None:
        if self.at_least is None and self.at_most is None:
            raise ValueError("a count needs 'at_least', 'at_most' or both")
        if self.at_most is not None and (self.at_least or 0) > self.at_most:
            raise ValueError("'at_least' must be no more than 'at_most'")


class AccoladeCount(Bounded, frozen=True, tag="accolades"):
    label = "Accolades so far"
    tag: _AnyAccolade = None
    player: _AnyPlayer = None


class PoolCount(Bounded, frozen=True, tag="pool"):
    label = "A pool figure"
    figure: Annotated[PoolFigure, about("Hosts", "The hosts to count.")]


Condition = PhaseIs | Compare | AccoladeCount | PoolCount
_That = Annotated[Condition, about("About", "What the statement is about.")]


class ExpectAt(Check, frozen=True, tag="at"):
    label = "At a time"
    that: _That
    at: Annotated[Seconds | None, about("Time", "When it must hold.", absent="the end of the match")] = None


class ExpectAlways(Check, frozen=True, tag="always"):
    label = "Always"
    that: _That
    during: _During = None


class ExpectNever(Check, frozen=True, tag="never"):
    label = "Never"
    that: _That
    during: _During = None


class ExpectOrder(Check, frozen=True, tag="order"):
    label = "In this order"
    steps: Annotated[
        tuple[Condition, ...],
        Meta(min_length=2, max_length=MAX_ORDER_STEPS),
        about("Steps", "Each must come true after the one before it.", noun="step"),
    ]


class ExpectTimes(Check, frozen=True, tag="times"):
    label = "At most so many times"
    that: _That
    at_most: Annotated[Count, about("At most", "How often it may happen in a match.")] = 1


class ExpectWithin(Check, frozen=True, tag="within"):
    label = "Soon after something"
    that: _That
    seconds: Annotated[Seconds, about("Within", "The longest wait for it.", first=5)]
    of: Annotated[Condition, about("Of", "Each time that this happens, the wait begins.")]


class ExpectNeverAfter(Check, frozen=True, tag="never_after"):
    label = "Never after something"
    that: _That
    after: Annotated[Condition, about("After", "From the first time that this happens.")]


Expectation = (
    ExpectAt | ExpectAlways | ExpectNever | ExpectOrder | ExpectTimes | ExpectWithin | ExpectNeverAfter
)


class Checks(Saved, frozen=True):
    breakpoints: Annotated[tuple[Breakpoint, ...], Meta(max_length=MAX_CHECKS)] = ()
    expectations: Annotated[tuple[Expectation, ...], Meta(max_length=MAX_CHECKS)] = ()
    slack: Annotated[
        Seconds, about("Slack", "A logged start may be this much earlier or later than the rules say.")
    ] = 1.0
    severities: Annotated[
        dict[Annotated[Name, role("problem")], Severity],
        Meta(max_length=MAX_CHECKS),
        about("Severities", "How grave each of these problems is for this game.", noun="severity"),
    ] = {}


def conditions_of(expectation: Expectation) -> tuple[Condition, ...]:
    """Every condition that an expectation is about."""
    match expectation:
        case ExpectOrder():
            return expectation.steps
        case ExpectWithin():
            return expectation.that, expectation.of
        case ExpectNeverAfter():
            return expectation.that, expectation.after
        case _:
            return (expectation.that,)
