"""Statements about the game's state. Observers, expectations and breakpoints all take these."""

from typing import Annotated, ClassVar, Literal

from debugger.model.basics.tags import MatchType
from debugger.model.document.fields import Name, Number, Saved, Tag, about, role

MAX_CONDITIONS = 20
# The names of quantities, besides counters: `Alive`, `Alive.TEAM` and `Score.NAME`.
ALIVE = "Alive"
SCORE = "Score"
MATCH_TYPES = {"exact": "Exact: this tag alone", "partial": "Partial: its children too"}

Operator = Literal["<", "<=", "==", "!=", ">=", ">"]
OPERATOR_WORDS: dict[Operator, str] = {
    "==": "is",
    "!=": "is not",
    "<": "is under",
    "<=": "is at most",
    ">=": "is at least",
    ">": "is over",
}
PhaseOrAbove = Annotated[Tag, about("Phase", "A phase, or a tag above several.")]
Side = Annotated[Name, role("quantity")] | Number


class Check(Saved, frozen=True, kw_only=True, tag_field="type"):
    """A condition, an expectation or a breakpoint."""

    # What the editor calls this kind of record.
    label: ClassVar[str]


class PhaseIs(Check, frozen=True, tag="phase"):
    label = "A phase"
    tag: PhaseOrAbove
    active: Annotated[
        bool, about("State", "What must be true of it.", words={True: "is active", False: "is not active"})
    ] = True
    match: Annotated[
        MatchType, about("MatchType", "Partial is what IsPhaseActive answers.", words=MATCH_TYPES)
    ] = "partial"


class Compare(Check, frozen=True, tag="compare"):
    label = "A counter, a score or who is alive"
    left: Annotated[Side, about("Left", "A number, a counter, Alive, Alive.TEAM or Score.NAME.")]
    op: Annotated[Operator, about("Is", "How the two sides compare.", words=OPERATOR_WORDS)]
    right: Annotated[Side, about("Right", "A number, a counter, Alive, Alive.TEAM or Score.NAME.")]


StateCondition = PhaseIs | Compare
