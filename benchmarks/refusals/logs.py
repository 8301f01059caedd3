"""Logs that are refused."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from benchmarks.refusals.case import Case, lines
from debugger.formats.importing import MAX_MATCHES
from debugger.model.basics.limits import MAX_INPUTS

_STAMP = "[2026.03.09-20.00.00:000][  0]"


def cases() -> Iterator[Case]:
    world = f"{_STAMP}LogWorld: Bringing World /Game/L.L up for play (max tick rate 30) at now"
    begin = f"{_STAMP}LogLyraGamePhase: Beginning Phase 'P.Round' (Phase_C_0)"
    yield Case("a log of 2,000 phases that never end", "a.log", lines(world, [begin] * 2_000), "never end")
    kill = (
        f"{_STAMP}LogGameplayMessageSubsystem: BroadcastMessage(Server, Lyra.Elimination.Message, "
        "(Instigator=LyraPlayerState'/Game/L.L:PersistentLevel.P0',"
        "Target=LyraPlayerState'/Game/L.L:PersistentLevel.P1'))"
    )
    rows = MAX_INPUTS + 1
    for what, line in (("phase lines", begin), ("eliminations", kill)):
        yield Case(f"a log of 2,000,001 {what}", "a.log", lines(world, [line] * rows), "2,000,000 events")
    unlike = (begin.replace("Phase_C", _letters(number)) for number in range(rows))
    yield Case(
        "a log of 2,000,001 phase lines, no two alike", "a.log", lines(world, unlike), "2,000,000 events"
    )
    yield Case(
        "a log of 10,001 matches", "a.log", lines(world, [begin, world] * MAX_MATCHES), "10,000 matches"
    )
    for what, text in (
        ("chatter", "LogNet: Verbose: sent a bunch to a client"),
        ("warnings", "LogNet: Warning: a bunch came in too late"),
        ("other messages", "LogGame: BroadcastMessage(Server, Lyra.Damage.Message, (Magnitude=1))"),
    ):
        yield Case(
            f"a log of 250 MB of {what}",
            "a.log",
            lines(world, _stamped(text)),
            "no phase and no elimination",
        )
    yield Case(
        "250 MB of another program's log",
        "a.log",
        lambda: "12:00:01 INFO a request was served\n" * 7_000_000,
        "does not look like",
    )
    kills = lines(world, [kill] * 1_000_000)
    yield Case(
        "a log of 1,000,000 eliminations, a wrong --match", "a.log", kills, "no match 2", ("--match", "2")
    )
    yield Case(
        "a log of 340,000 eliminations in one match", "a.log", lines(world, [kill] * 340_000), "split it"
    )
    late = begin.replace("2026", "2027")
    yield Case(
        "a log of 1,000,000 eliminations that lasts too long",
        "a.log",
        lines(world, [kill] * 1_000_000 + [late]),
        "lasts longer",
    )
    cast = (kill.replace("P1", f"P{number // 999}") for number in range(1_000_000))
    yield Case(
        "a log of 1,000,000 eliminations with a player too many",
        "a.log",
        lines(world, cast),
        "1,000 players",
    )


def _stamped(text: str) -> Iterator[str]:
    """250 MB of lines, one in each frame."""
    for frame in range(250_000_000 // len(f"{_STAMP}{text}\n")):
        moment = datetime(2026, 3, 9, 20) + timedelta(seconds=frame / 30)
        yield f"[{moment:%Y.%m.%d-%H.%M.%S}:{moment.microsecond // 1000:03}][{frame % 1000:3}]{text}"


def _letters(number: int) -> str:
    return str(number).translate(str.maketrans("0123456789", "abcdefghij"))
