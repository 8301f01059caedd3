"""Completes a log that was saved in format 1, so that it can be held to rules like any other.

That format kept only the lines of phases and messages. Their prefixes give back the log's clock, its frame
numbers and its stalls. Whatever else cannot be told from them counts for the game.
"""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from debugger.formats.logs.backdrop import with_stalls
from debugger.formats.logs.lines import Message, meaning_of
from debugger.formats.logs.messages import MessageHistory
from debugger.formats.logs.stalls import Pace, StallFinder
from debugger.formats.logs.stamps import PREFIX_REACH, Stamp, describe_stamp, stamp_of
from debugger.model.basics.limits import MAX_SECONDS
from debugger.model.document.match import Match
from debugger.model.document.observed import LoggedKill, Observed, Stall

_RANGE = re.compile(r"Used from lines (\d{1,3}(?:,\d{3}){0,2}) to (\d{1,3}(?:,\d{3}){0,2}):")
# A phase that finished this near the end of the match is taken to have ended with the world.
_TEARDOWN_SECONDS = 1.0


def completed(observed: Observed, match: Match) -> Observed:
    """With all that its kept lines tell. What a table gave is returned as it is."""
    said = {line: meaning_of(text) for line, text in sorted(observed.lines.items())}
    messages = {line: each for line, each in said.items() if isinstance(each, Message)}
    if observed.is_log or not (observed.phases or observed.accolades or messages):
        return observed
    stamps = {line: stamp for line, text in observed.lines.items() if (stamp := _stamp_in(text))}
    frames: dict[int | None, int | None] = {line: stamp.frame for line, stamp in stamps.items()}
    times = _times_of(observed, match)
    zero = _zero_of(stamps, times)
    end = max([match.duration or 0.0, *times.values()])
    teardown = _teardown_line(observed, times, end)
    is_whole = match.name != observed.source and all(kill.previous is not None for kill in observed.kills)
    first_line, last_line = _range_of(observed, times)
    observed = replace(
        observed,
        phases=tuple(
            replace(run, frame=frames.get(run.line), end_frame=frames.get(run.end_line))
            for run in observed.phases
        ),
        kills=observed.kills or (_kills_in(messages, stamps, zero, is_whole) if zero else ()),
        started_at=describe_stamp(zero) if zero else "",
        first_line=first_line,
        last_line=last_line,
        end_at=end,
        is_whole=is_whole,
        is_editor=True,
        teardown_line=teardown,
        teardown_at=None if teardown is None else times[teardown],
        is_from_format_1=True,
        stalls=tuple(_stalls_in(observed, zero, match.frame_rate, end)) if zero else (),
    )
    return replace(observed, kills=with_stalls(list(observed.kills), observed))


def _stamp_in(text: str) -> Stamp | None:
    """Format 1 read no timecodes, and gave such lines invented times."""
    stamp = stamp_of(text)
    return None if stamp is None or stamp.clock == "timecode" else stamp


def _times_of(observed: Observed, match: Match) -> dict[int, float]:
    """The seconds of each line. An input may have been moved, so it speaks only where nothing else does."""
    times = {each.line: each.at or 0.0 for each in match.inputs if each.line}
    times |= {each.line: each.at for each in observed.kills}
    times |= {each.line: each.at for each in observed.accolades}
    times |= {run.line: run.at for run in observed.phases}
    return times | {run.end_line: run.end_at or 0.0 for run in observed.phases if run.end_line}


def _zero_of(stamps: dict[int, Stamp], times: dict[int, float]) -> Stamp | None:
    """The log's clock at the match's time zero."""
    line = min(stamps.keys() & times.keys(), default=None)
    if line is None:
        return None
    return Stamp(stamps[line].milliseconds - round(times[line] * 1000), None, stamps[line].clock)


def _teardown_line(observed: Observed, times: dict[int, float], end: float) -> int | None:
    """The first of the ends with which the match closes, if it closes with any."""
    finishes = {run.end_line for run in observed.phases if not run.cancelled_by}
    first = None
    for line in sorted(times, reverse=True):
        if line not in finishes or times[line] < end - _TEARDOWN_SECONDS:
            break
        first = line
    return first


def _range_of(observed: Observed, times: dict[int, float]) -> tuple[int, int]:
    """The match's first and last line. A repro has no summary to name them."""
    if found := _RANGE.match("".join(observed.summary[:1])):
        first, last = (int(number.replace(",", "")) for number in found.groups())
        return max(1, first), last
    return max(1, min(times, default=1)), max(times, default=1)


def _stalls_in(observed: Observed, zero: Stamp, frame_rate: int | None, end: float) -> Iterator[Stall]:
    """Those that the frame numbers of the kept lines show."""
    finder = StallFinder()
    for line, text in sorted(observed.lines.items()):
        block = f"{text[:PREFIX_REACH]}\n".encode("latin-1", "replace")
        for gap in finder.gaps(block, 0, len(block), Pace(frame_rate, is_editor=False)):
            at = gap.before.since(zero) / 1000
            end_at = gap.after.stamp.since(zero) / 1000
            if 0 <= at < end_at <= end:
                yield Stall(line, at, end_at, gap.frames, min(gap.lost / 1000, end_at - at))


def _kills_in(
    messages: dict[int, Message], stamps: dict[int, Stamp], zero: Stamp, is_whole: bool
) -> tuple[LoggedKill, ...]:
    """Format 1 listed the eliminations only if the game had awarded a chain."""
    history = MessageHistory(is_whole, {})
    at = 0.0
    for line, message in messages.items():
        if line in stamps and stamps[line].clock == zero.clock:
            at = max(at, stamps[line].since(zero) / 1000)
        history.take(message, line, min(at, MAX_SECONDS))
    return tuple(history.kills)
