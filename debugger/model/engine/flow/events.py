"""The flow stage's events, each with the facts of its decision. A run is named by its start's key."""

from typing import ClassVar, Literal

from debugger.model.document.flow_rules import EndReason
from debugger.model.document.inputs import Elimination
from debugger.model.engine.events import Event, Kind
from debugger.model.engine.flow.messages import VerbMessage

Ruling = Literal["kept", "cancelled", "uncancellable"]
ChainOutcome = Literal["first", "after_tick_zero", "continued", "broken", "self", "world", "outside_phase"]


class StartRequested(Event, frozen=True):
    kind: ClassVar[Kind] = Kind.START
    tag: str


class PhaseChecked(Event, frozen=True):
    kind: ClassVar[Kind] = Kind.CHECK
    tag: str
    run: int
    incoming: str
    verdict: Ruling


class PhaseBegan(Event, frozen=True):
    kind: ClassVar[Kind] = Kind.PHASE_BEGAN
    tag: str
    run: int


class PhaseEnded(Event, frozen=True):
    kind: ClassVar[Kind] = Kind.PHASE_ENDED
    tag: str
    run: int
    reason: EndReason
    # The start that cancelled it.
    by: int | None


class EndRequested(Event, frozen=True):
    kind: ClassVar[Kind] = Kind.END
    tag: str
    active_runs: int


class TimerSet(Event, frozen=True):
    """A phase's own timer when `observer` is None, else a world timer."""

    kind: ClassVar[Kind] = Kind.TIMER_SET
    due: int
    tag: str | None
    observer: int | None


class TimerFired(Event, frozen=True):
    kind: ClassVar[Kind] = Kind.TIMER_FIRED
    # The phase whose duration it is, or whose start the observer heard.
    tag: str | None
    observer: int | None
    set_at: int
    # That run of the phase has ended.
    outlived: bool
    skipped: bool


class ObserverHeard(Event, frozen=True):
    kind: ClassVar[Kind] = Kind.OBSERVER
    observer: int
    outcome: Literal["ran", "delayed", "skipped"]


class LimitReached(Event, frozen=True):
    kind: ClassVar[Kind] = Kind.LIMIT
    limit: Literal["actions", "timers"]


class ValueSet(Event, frozen=True):
    kind: ClassVar[Kind] = Kind.VALUE_SET
    name: str
    old: float
    new: float


class Eliminated(Event, frozen=True):
    kind: ClassVar[Kind] = Kind.ELIMINATION
    kill: Elimination


class ChainStepped(Event, frozen=True):
    kind: ClassVar[Kind] = Kind.CHAIN
    player: str | None
    outcome: ChainOutcome
    # Ticks since the player's previous counted elimination.
    gap: int | None
    limit: float
    counter_before: int
    # 0 when the processor ignored the elimination.
    counter: int


class AccoladeAwarded(Event, frozen=True):
    kind: ClassVar[Kind] = Kind.ACCOLADE
    message: VerbMessage


class AccoladeRelayed(Event, frozen=True):
    kind: ClassVar[Kind] = Kind.RELAY
    player: str
    tag: str
    shown_from: int
    shown_until: int
    replaced: str | None


class Scored(Event, frozen=True):
    kind: ClassVar[Kind] = Kind.SCORE
    player: str
    team: str | None
    score: int
    counted: bool


class ScoresReset(Event, frozen=True):
    kind: ClassVar[Kind] = Kind.SCORE_RESET
