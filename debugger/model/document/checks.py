"""Breakpoints and expectations, as data."""

from typing import Annotated, Literal

from msgspec import Meta

from debugger.model.basics.tags import MatchType, tag_fault
from debugger.model.document.fields import Count, Name, Saved, Seconds, Tag

MAX_CHECKS = 1_000
MAX_ORDER_STEPS = 100

PhaseMoment = Literal["starts", "ends", "finishes", "cancelled"]
HostMoment = Literal["created", "trimmed", "destroyed"]
PoolFigure = Literal["busy", "idle", "created", "reused", "trimmed", "destroyed"]


class _Check(Saved, frozen=True, kw_only=True, tag_field="type"):
    def __post_init__(self) -> None:
        # A check on a tag that cannot exist would pass, or never stop, without a word.
        for name in ("tag", "during"):
            tag = getattr(self, name, None)
            if tag is not None and (fault := tag_fault(tag)):
                raise ValueError(f"'{name}' must be a valid tag ({fault})")


class _Breakpoint(_Check, frozen=True, kw_only=True):
    enabled: bool = True


class PhaseBreak(_Breakpoint, frozen=True, tag="phase"):
    tag: Tag
    when: PhaseMoment = "starts"
    match: MatchType = "exact"


class AccoladeBreak(_Breakpoint, frozen=True, tag="accolade"):
    """None is any accolade, or any player."""

    tag: Tag | None = None
    player: Name | None = None


class BrokenChainBreak(_Breakpoint, frozen=True, tag="broken_chain"):
    player: Name | None = None


class HostBreak(_Breakpoint, frozen=True, tag="host"):
    when: HostMoment


class PoolBreak(_Breakpoint, frozen=True, tag="pool"):
    figure: Literal["busy", "idle"]
    above: Count


class ProblemBreak(_Breakpoint, frozen=True, tag="problem"):
    code: Name | None = None


Breakpoint = PhaseBreak | AccoladeBreak | BrokenChainBreak | HostBreak | PoolBreak | ProblemBreak


class PhaseIs(_Check, frozen=True, tag="phase"):
    tag: Tag
    active: bool = True
    # Partial is what IsPhaseActive answers.
    match: MatchType = "partial"


class Bounded(_Check, frozen=True, kw_only=True):
    at_least: Count | None = None
    at_most: Count | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.at_least is None and self.at_most is None:
            raise ValueError("a count needs 'at_least', 'at_most' or both")
        if self.at_most is not None and (self.at_least or 0) > self.at_most:
            raise ValueError("'at_least' must be no more than 'at_most'")


class AccoladeCount(Bounded, frozen=True, tag="accolades"):
    """How many have been awarded so far. None is any accolade, or any player."""

    tag: Tag | None = None
    player: Name | None = None


class PoolCount(Bounded, frozen=True, tag="pool"):
    figure: PoolFigure


Condition = PhaseIs | AccoladeCount | PoolCount


class ExpectAt(_Check, frozen=True, tag="at"):
    that: Condition
    # None is the end of the match.
    at: Seconds | None = None


class ExpectAlways(_Check, frozen=True, tag="always"):
    that: Condition
    during: Tag | None = None


class ExpectNever(_Check, frozen=True, tag="never"):
    that: Condition
    during: Tag | None = None


class ExpectOrder(_Check, frozen=True, tag="order"):
    steps: Annotated[tuple[Condition, ...], Meta(min_length=2, max_length=MAX_ORDER_STEPS)]


Expectation = ExpectAt | ExpectAlways | ExpectNever | ExpectOrder


class Checks(Saved, frozen=True):
    breakpoints: Annotated[tuple[Breakpoint, ...], Meta(max_length=MAX_CHECKS)] = ()
    expectations: Annotated[tuple[Expectation, ...], Meta(max_length=MAX_CHECKS)] = ()


def conditions_of(expectation: Expectation) -> tuple[Condition, ...]:
    return expectation.steps if isinstance(expectation, ExpectOrder) else (expectation.that,)
