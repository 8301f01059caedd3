"""Values that a match sets while it runs, as tuning "from this tick on" writes them."""

from typing import NamedTuple

from debugger.model.basics.passes import Gathering
from debugger.model.basics.wording import clock, number
from debugger.model.document.inputs import Input, SetValue
from debugger.model.document.match import Match
from debugger.model.document.tunables import find_tunable

_SETS = Gathering[Input, SetValue]()


class TimedValue(NamedTuple):
    tick: int
    # As the match spells it.
    name: str
    text: str


def timed_values(match: Match) -> list[TimedValue]:
    """The `set` inputs that are not muted, in time order."""
    found = []
    for written in _SETS.of(match.inputs, _as_set):
        tick = match.tick_of(written)
        name = find_tunable(match, written.name).name
        text = f"{name} is {number(written.value, 6)} from {clock(tick, match.tick_rate)} on"
        found.append(TimedValue(tick, name, text))
    return sorted(found, key=lambda timed: timed.tick)


def _as_set(written: Input) -> tuple[SetValue, ...]:
    return (written,) if type(written) is SetValue and not written.muted else ()
