"""Kill feeds that are refused. In each, the fault comes last."""

import json
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from zlib import crc32

from benchmarks.refusals.case import Case, lines
from debugger.formats.importing import MAX_MATCHES
from debugger.formats.tables.sheet import MAX_COLUMNS
from debugger.formats.tables.sources.records import MAX_JSON_RECORDS, MAX_JSON_VALUES
from debugger.formats.tables.sources.workbooks import MAX_WORKBOOK_CELLS
from debugger.model.basics import limits
from debugger.model.basics.limits import MAX_INPUTS
from tests.formats.tables.builders import write_workbook

_HEADER = "time,killer,victim"
_TOO_LATE = f"{limits.MAX_SECONDS + 2},P0,P5"


def cases() -> Iterator[Case]:
    yield from _csv_files()
    yield from _json_tables()
    yield from _workbooks()


def _csv_files() -> Iterator[Case]:
    yield Case(
        "2,000,001 rows of CSV", "a.csv", lambda: _HEADER + "\n1,A,B" * (MAX_INPUTS + 1), "2,000,000 rows"
    )
    yield _feed("the last time wrong", _kill, "soon,A,B", "'soon'")
    yield _feed("the last time too late", _kill, _TOO_LATE, "past the limit")
    yield _feed(
        "in no order, the last time too late",
        lambda row: _kill(crc32(str(row).encode()) % MAX_INPUTS),
        _TOO_LATE,
        "past the limit",
    )
    yield _feed(
        "the last date wrong",
        lambda row: f"{_date(row)},{_pair(row)}",
        "2026-02-31 20:00:00.000,A,B",
        "not a date",
    )
    yield _feed(
        "the last date too late",
        lambda row: f"{_date(row)},{_pair(row)}",
        "2027-02-01 20:00:00.000,A,B",
        "past the limit",
    )
    yield _feed(
        "the last m:ss wrong",
        lambda row: f"{row // 600}:{row % 600 / 10:04},{_pair(row)}",
        "1:75,A,B",
        "not written like",
    )
    yield _feed(
        "epoch times, the last too late",
        lambda row: f"{1_767_225_600_000 + row * 100},{_pair(row)}",
        "1867225600000,A,B",
        "past the limit",
    )
    yield _feed(
        "a player too many", lambda row: f"{row / 10},P{row % 1_000},P0", "200000,A,P0", "1,000 players"
    )
    yield _feed("each with a new player", lambda row: f"{row / 10},P{row},P0", "200000,A,P0", "1,000 players")
    yield _feed("a clock that restarts every 20", lambda row: _kill(row % 20), _kill(19), "10,000 matches")
    yield _feed(
        "in 10,000 matches, the last time too late",
        lambda row: f"{_kill(row % 200)},{row // 200}",
        f"{_TOO_LATE},9999",
        "past the limit",
        f"{_HEADER},match",
    )
    yield _feed(
        "knocks among them, the last time wrong",
        lambda row: f"{_kill(row)},{'kill' if row % 9 else 'knock'}",
        "soon,A,B,kill",
        "'soon'",
        f"{_HEADER},type",
    )
    yield _feed(
        "each with a new agent",
        lambda row: f"{row / 10},Grunt_{row}",
        "200000,Imp",
        "1,000,000 agents",
        "time,agent",
    )
    yield _feed(
        "11 columns that all matter, the last time too late",
        _detailed_kill,
        f"{_TOO_LATE},999,Dust,19,kill,Axe,1,2,false",
        "past the limit",
        f"{_HEADER},match,map,round,type,weapon,attacker_team,victim_team,is_knock",
    )
    sound = _feed("all in one match", _kill, "200000,A,B", "split it")
    yield sound
    for flag, value, words in (
        ("--column", "time=when", "no column"),
        ("--where", "time=noon", "no row has"),
        ("--match", "2", "no match 2"),
    ):
        yield sound._replace(name=f"2,000,000 rows of CSV, a wrong {flag}", words=words, flags=(flag, value))
    western = _feed(
        "in Windows-1252, the last time wrong", lambda row: f"{row / 10},José,Zoë", "soon,A,B", "'soon'"
    )
    yield western._replace(content=lambda: str(western.content()).encode("cp1252"))
    # Some of its bytes pass for UTF-8, so each line must be looked at.
    eastern = _feed(
        "in Shift JIS, the last time wrong", lambda row: f"{row / 10},たろう,ﾃｽﾄ", "soon,A,B", "'soon'"
    )
    yield eastern._replace(content=lambda: str(eastern.content()).encode("cp932"))
    yield _feed(
        "a space before each quote, the last time too late",
        lambda row: f'{row / 10},A, "B ""C"""',
        _TOO_LATE,
        "past the limit",
    )
    for how, cell in (("250 MB", ",123.45"), ("250 MB with quotes", ',"1,23"')):
        yield _feed(
            f"{how}, the last time too late",
            partial(_padded, cell * 16),
            _TOO_LATE,
            "past the limit",
            _HEADER + ",more" * 16,
        )
    wide = ",x" * (MAX_COLUMNS - 2)
    yield Case(
        "50,000 rows of 1,001 columns", "a.csv", lambda: _HEADER + wide + f"\n1,A,B{wide}" * 50_000, "columns"
    )
    games = (f"{second},A,B,{game}" for game in range(MAX_MATCHES + 1) for second in range(1, 21))
    yield Case(
        "a table of 10,001 matches of 20 kills", "a.csv", lines(f"{_HEADER},match", games), "10,000 matches"
    )


def _feed(fault: str, row: Callable[[int], str], last: str, words: str, header: str = _HEADER) -> Case:
    def content() -> str:
        return "\n".join([header, *map(row, range(MAX_INPUTS - 1)), last])

    return Case(f"2,000,000 rows of CSV, {fault}", "a.csv", content, words)


def _kill(row: int) -> str:
    return f"{row / 10},{_pair(row)}"


def _detailed_kill(row: int) -> str:
    match, place = divmod(row, 2_000)
    return f"{_kill(place)},{match},Dust,{place // 100},kill,Gun{row % 5},{row % 2},{1 - row % 2},false"


def _pair(row: int) -> str:
    return f"P{row % 16},P{(row + 5) % 16}"


def _padded(padding: str, row: int) -> str:
    return _kill(row) + padding


def _date(row: int) -> str:
    return (datetime(2026, 3, 9) + timedelta(seconds=row / 10)).isoformat(" ", "milliseconds")


def _json_tables() -> Iterator[Case]:
    def kills(count: int) -> list[dict[str, object]]:
        early = [{"time": row / 10, "killer": f"P{row % 16}", "victim": "A"} for row in range(count - 1)]
        return [*early, {"time": limits.MAX_SECONDS + 2, "killer": "A", "victim": "B"}]

    def padded(count: int) -> str:
        """With as many values as a file may have."""
        padding = {f"more{number}": 1234.5 for number in range(MAX_JSON_VALUES // count - 5)}
        return json.dumps([kill | padding for kill in kills(count)])

    most = MAX_JSON_RECORDS
    yield Case("2,000,000 JSON records", "a.json", lambda: json.dumps(kills(MAX_INPUTS)), "JSON values")
    yield Case(
        "300,000 JSON records, the last time too late", "a.json", lambda: padded(most), "past the limit"
    )
    yield Case("300,000 JSON records, cut short", "a.json", lambda: padded(most)[:-9], "not valid JSON")
    yield Case(
        "300,000 JSON records of no feed",
        "a.json",
        lambda: padded(most).replace("killer", "who"),
        "no column",
    )
    yield Case(
        "300,000 JSON lines, the last time too late",
        "a.jsonl",
        lambda: padded(most)[1:-1].replace("}, ", "}\n"),
        "past the limit",
    )
    yield Case(
        "50 MB of nested JSON events, the last time wrong",
        "a.json",
        lambda: json.dumps([*map(_event, range(96_000)), _event(0) | {"time": "soon"}]),
        "'soon'",
    )


def _event(number: int) -> dict[str, object]:
    """As in a battle royale's telemetry: of 400 kinds, each with a field of its own."""
    place = dict.fromkeys("xyz", number + 0.7890625)
    player = {"name": f"P{number % 100}", "teamId": 7, "health": 73.5, "location": place, "ranking": 0}
    player |= {"accountId": f"account.{number % 100:032}", "isInBlueZone": False, "isInRedZone": False}
    kind = "LogPlayerTakeDamage" if number % 100 else "LogPlayerKill"
    return {"time": _date(number), "type": kind, "attacker": player, "victim": player, f"f{number % 400}": 1}


def _workbooks() -> Iterator[Case]:
    def kills(count: int, width: int) -> bytes:
        padding = [1234.5] * (width - 3)
        rows = [(row / 10, f"P{row % 16}", "A", *padding) for row in range(count - 2)]
        with TemporaryDirectory() as folder:
            sheet = [_HEADER.split(",") + ["more"] * len(padding), *rows, (limits.MAX_SECONDS + 2, "A", "B")]
            return bytes(write_workbook(Path(folder, "a.xlsx"), Kills=sheet).read_bytes())

    for width in (3, 20):
        count = MAX_WORKBOOK_CELLS // width
        yield Case(
            f"a workbook of {count:,} rows by {width}, the last time too late",
            "a.xlsx",
            partial(kills, count, width),
            "past the limit",
        )
    yield Case(
        "a workbook with a row too many", "a.xlsx", partial(kills, MAX_WORKBOOK_CELLS // 3 + 1, 3), "cells"
    )
