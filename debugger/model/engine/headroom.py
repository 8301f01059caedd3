"""Refuses at once a match whose written inputs alone are sure to pass the limit on events."""

from collections.abc import Generator

from debugger.model.basics.errors import InputError
from debugger.model.basics.limits import MAX_FLOW_EVENTS
from debugger.model.basics.ticks import length_in_ticks
from debugger.model.basics.work import in_slices
from debugger.model.document.inputs import (
    ChangeCounter,
    Elimination,
    EndPhase,
    Input,
    SendMessage,
    StartPhase,
)
from debugger.model.document.match import Match

# A start is asked for and begins. An elimination happens and reaches the chains, and most also score.
_SURE_EVENTS: dict[type, int] = {StartPhase: 2, Elimination: 2, EndPhase: 1, SendMessage: 1, ChangeCounter: 1}
_MOST_SURE_EVENTS = 3


def sure_events(written: Input) -> int:
    """How many of the flow's events an input leaves, whatever the rules."""
    scores = type(written) is Elimination and written.instigator not in (None, written.target)
    return _SURE_EVENTS.get(type(written), 0) + scores


def checking_headroom(match: Match) -> Generator[None, None, None]:
    """Raise InputError if running the match could only end in a refusal."""
    if len(match.inputs) * _MOST_SURE_EVENTS <= MAX_FLOW_EVENTS:
        return
    # Any input up to this time lands on a tick that is run.
    end = float("inf")
    if match.duration is not None:
        end = length_in_ticks(match.duration, match.tick_rate) / match.tick_rate
    events = 0
    for part in in_slices(match.inputs):
        running = [each for each in part if type(each) in _SURE_EVENTS and not each.muted]
        events += sum([sure_events(each) for each in running if (each.at or 0.0) <= end])
        if events > MAX_FLOW_EVENTS:
            raise InputError(
                f"the match's {len(match.inputs):,} inputs pass the limit of {MAX_FLOW_EVENTS:,} phase and "
                "chain events, since one may leave several; split it into shorter matches",
                "inputs",
            )
        yield
