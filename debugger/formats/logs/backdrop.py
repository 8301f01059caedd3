"""What a log says of a match apart from its phases and messages: its marks, stalls, build and end."""

import re
from bisect import bisect_right

from msgspec.structs import replace

from debugger.formats.logs.scanner import World
from debugger.formats.logs.stamps import describe_stamp
from debugger.model.basics.passes import Passes
from debugger.model.document.observed import LoggedKill, LoggedMark, Observed, Stall

# Without the world's start, time zero is unknown; and a kill on tick 0 could begin no chain.
LEAD_MILLISECONDS = 1000
_STALLING = Passes[LoggedKill, dict[int, float], LoggedKill]()


def backdrop_of(world: World, source: str, seconds: dict[int, float], duration: float) -> Observed:
    """`seconds` is the time of each phase line and message, in the order of the lines."""
    lead = 0 if world.path else LEAD_MILLISECONDS
    lines = list(seconds)

    def time_at(line: int, milliseconds: int | None) -> float:
        if milliseconds is not None and world.zero is not None:
            return min(duration, (milliseconds + lead) / 1000)
        place = bisect_right(lines, line)
        return seconds[lines[place - 1]] if place else 0.0

    marks = tuple(
        LoggedMark(
            mark.line,
            time_at(mark.line, mark.time),
            mark.kind,
            mark.text,
            mark.category,
            mark.frame,
            tuple(mark.detail),
        )
        for mark in world.marks.kept
    )
    stalls = tuple(
        Stall(each.line, time_at(0, each.start), time_at(0, each.end), each.frames, each.lost / 1000)
        for each in world.stalls
    )
    zero = world.zero and replace(world.zero, milliseconds=world.zero.milliseconds - lead)
    teardown_at = None
    if world.teardown_line is not None:
        teardown_at = time_at(world.teardown_line, world.teardown_time)
    return Observed(
        source,
        lines={mark.line: mark.written for mark in world.marks.kept},
        marks=marks,
        stalls=stalls,
        level=re.sub(r"UEDPIE_\d+_", "", re.split(r"[./]", world.path)[-1]),
        experience=world.experience,
        build=world.build,
        engine=world.engine.written if world.engine else "",
        started_at=describe_stamp(zero) if zero else "",
        first_line=world.first_line,
        last_line=world.last_line,
        end_at=duration,
        is_whole=bool(world.path),
        is_editor=world.pace.is_editor,
        teardown_line=world.teardown_line,
        teardown_at=teardown_at,
        garbled_lines=world.garbled_count,
        is_still_running=not (world.is_torn_down or world.is_left or world.marks.crash),
    )


def with_stalls(kills: list[LoggedKill], observed: Observed) -> tuple[LoggedKill, ...]:
    """The kills, each knowing how much of the gap since its player's last one was stalled."""
    return tuple(_stalled(kills, observed) if observed.stalls else kills)


def _stalled(kills: list[LoggedKill], observed: Observed) -> list[LoggedKill]:
    stalling = _STALLING.over(kills, {}, reads_to=lambda kill: observed.stalls_before(kill.at))
    times = stalling.state
    for kill in stalling:
        times[kill.line] = kill.at
        stalled = round(observed.stalled_between(times.get(kill.previous or 0, kill.at), kill.at), 3)
        stalling.results.append(replace(kill, stalled=stalled) if stalled else kill)
    return stalling.results
