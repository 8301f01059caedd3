"""The one pass over a world's entries, which gives each its time and reads its messages."""

from copy import copy
from dataclasses import dataclass, field

from debugger.formats.logs.lines import Message, PhaseLine
from debugger.formats.logs.messages import MessageHistory
from debugger.formats.logs.scanner import Entry
from debugger.model.basics.passes import Passes
from debugger.model.basics.work import Work

# In a log without times, each event is given this long.
INVENTED_MILLISECONDS = 1000
_ENTRIES_PER_SLICE = 500


@dataclass
class Played:
    messages: MessageHistory
    # By line, in order.
    seconds: dict[int, float] = field(default_factory=dict)
    # Where the phase lines are among the entries.
    phase_places: list[int] = field(default_factory=list)
    # The last entry's time.
    milliseconds: int = 0

    def __copy__(self) -> "Played":
        return Played(**{name: copy(part) for name, part in vars(self).items()})


_READING = Passes[Entry, Played, None]()


def playing(
    entries: list[Entry], lead: int | None, is_whole: bool, known_tags: dict[int, str]
) -> Work[Played]:
    """`lead` is added to each time; with None, times are invented. The rest is as for `MessageHistory`."""
    reading = _READING.over(
        entries, Played(MessageHistory(is_whole, known_tags)), (lead, is_whole, known_tags)
    )
    played = reading.state
    for entry in reading:
        place = reading.place
        if lead is not None:
            played.milliseconds = (entry.time or 0) + lead
        elif place == 0 or _takes_time(entry, entries[place - 1]):
            played.milliseconds += INVENTED_MILLISECONDS
        played.seconds[entry.line] = played.milliseconds / 1000
        if isinstance(entry.says, Message):
            played.messages.take(entry.says, entry.line, played.seconds[entry.line])
        else:
            played.phase_places.append(place)
        if place % _ENTRIES_PER_SLICE == 0:
            yield None
    return played


def _takes_time(entry: Entry, before: Entry) -> bool:
    """In a log without times, whether the line is a new event and not the result of the last one."""
    if isinstance(entry.says, Message):
        return entry.says.is_elimination
    is_cancelled = before.says == PhaseLine("ending", entry.says.tag)
    return entry.says.verb == "beginning" or (entry.says.verb == "ended" and not is_cancelled)
