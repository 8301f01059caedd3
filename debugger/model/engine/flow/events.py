"""The flow stage's events, each with the facts of its decision. A run is named by its start's key."""

from typing import ClassVar, Literal

from debugger.model.document.flow_rules import EndReason
from debugger.model.document.inputs import Elimination, Input
from debugger.model.engine.events import Event, Kind
from debugger.model.engine.flow.messages import VerbMessage

Ruling = Literal["kept", "cancelled", "uncancellable"]
ScoreOutcome = Literal["counted", "outside_phase", "team_kill"]
CallbackMoment = Literal["ending", "start_waits", "already_ended"]


class StartRequested(Event, frozen=True):
    kind: ClassVar[Kind] = Kind.START
    tag: str


class StartWaits(Event, frozen=True):
    """A start that was asked for while the start `behind` was under way."""

    kind: ClassVar[Kind] = Kind.START_WAITS
    tag: str
    run: int
    behind: int


class PhaseChecked(Event, frozen=True):
    kind: ClassVar[Kind] = Kind.CHECK
    tag: str
    run: int
    incoming: str
    verdict: Ruling
    # The start that cancels it is the one that its own timer asked for.
    timed_out: bool = False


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
    # Its own timer ended it: by finishing it, or by starting a `next` that cancelled it.
    timed_out: bool = False


class PhaseEndedAgain(Event, frozen=True):
    """An end that goes on after its own callback has ended the run from inside. It began first."""

    kind: ClassVar[Kind] = Kind.ENDED_AGAIN
    tag: str
    run: int
    reason: EndReason
    # It is a log's second `Ended` line, and so is the end that began last.
    is_logged: bool = False


class CallbackRan(Event, frozen=True):
    """The PhaseEndedCallback of a start."""

    kind: ClassVar[Kind] = Kind.CALLBACK
    tag: str
    run: int
    moment: CallbackMoment
    actions: tuple[Input, ...]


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


class ObserverRegistered(Event, frozen=True):
    kind: ClassVar[Kind] = Kind.REGISTERED
    observer: int


class ObserverHeard(Event, frozen=True):
    kind: ClassVar[Kind] = Kind.OBSERVER
    observer: int
    outcome: Literal["ran", "delayed", "skipped", "unlucky"]
    # If it has a chance: what it rolled, and what that had to be under.
    roll: float | None = None
    chance: float | None = None


class AgentDied(Event, frozen=True):
    """The death of an agent whose kind some observer listens for."""

    kind: ClassVar[Kind] = Kind.AGENT_DIED
    agent_kind: str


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


class AccoladeAwarded(Event, frozen=True):
    """Any processor's accolade. Each processor has its own kind of it."""

    message: VerbMessage


class AccoladeRelayed(Event, frozen=True):
    kind: ClassVar[Kind] = Kind.RELAY
    player: str
    tag: str
    shown_from: int
    shown_until: int
    # The shown and waiting accolades that its cancel tags removed.
    removed: tuple[str, ...]


class Scored(Event, frozen=True):
    kind: ClassVar[Kind] = Kind.SCORE
    player: str
    team: str | None
    score: int
    outcome: ScoreOutcome


class ScoresReset(Event, frozen=True):
    kind: ClassVar[Kind] = Kind.SCORE_RESET


class MessageSent(Event, frozen=True):
    kind: ClassVar[Kind] = Kind.MESSAGE
    tag: str


class CounterChanged(Event, frozen=True):
    kind: ClassVar[Kind] = Kind.COUNTER
    counter: str
    old: int
    new: int


class PlayerDied(Event, frozen=True):
    kind: ClassVar[Kind] = Kind.DIED
    player: str
    # The tick of the respawn timer, if there is one.
    until: int | None


class PlayerRespawned(Event, frozen=True):
    kind: ClassVar[Kind] = Kind.RESPAWNED
    player: str
    # The phase whose start brought them back; None for their timer.
    phase: str | None
