"""How long `matchscope` takes to refuse a file that passes a limit, for the slowest such files known."""

import json
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime, timedelta
from functools import partial
from itertools import chain, product
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any, NamedTuple
from zlib import crc32

from benchmarks.figures import Figure
from debugger.formats.importing import MAX_MATCHES
from debugger.formats.tables.sheet import MAX_COLUMNS
from debugger.formats.tables.sources.records import MAX_JSON_RECORDS, MAX_JSON_VALUES
from debugger.formats.tables.sources.workbooks import MAX_WORKBOOK_CELLS
from debugger.formats.tags.declared import MAX_TAGS
from debugger.formats.tags.table_exports import MAX_EXPORTED_VALUES
from debugger.model.basics import limits
from debugger.model.basics.limits import MAX_INPUTS, MAX_OBSERVERS, MAX_PHASES, MAX_PLAYERS
from tests.formats.tables.builders import write_workbook

_BUDGET_MILLISECONDS = 5_000
_EVENTS = "phase and chain events"
_PLAYERS = [f"P{number}" for number in range(MAX_PLAYERS)]
_KILL = {"type": "elimination", "instigator": "P0", "target": "P1"}
_DEATH = {"type": "agent", "agent": 1, "kind": "Grunt"}
_COUNT = {"type": "count", "counter": "N"}
_START = {"type": "start_phase", "tag": "A"}
_STAMP = "[2026.03.09-20.00.00:000][  0]"
_HEADER = "time,killer,victim"
_TOO_LATE = f"{limits.MAX_SECONDS + 2},P0,P5"


class Case(NamedTuple):
    name: str
    file: str
    content: Callable[[], str | bytes]
    # What the refusal must say, so that a file is not timed for the wrong fault.
    words: str
    flags: tuple[str, ...] = ()

    def write(self, path: Path) -> None:
        content = self.content()
        path.write_bytes(content.encode() if isinstance(content, str) else content)


def figures() -> Iterator[Figure]:
    for case in (
        *_runs(),
        *_long_match_files(),
        *_csv_files(),
        *_json_tables(),
        *_workbooks(),
        *_logs(),
        *_tag_files(),
    ):
        with TemporaryDirectory() as folder:
            path = Path(folder, case.file)
            case.write(path)
            taken = _milliseconds_to_refuse(path, case)
        yield Figure(f"Refusing {case.name}", taken, "the budget", _BUDGET_MILLISECONDS, 1)


def _milliseconds_to_refuse(path: Path, case: Case) -> float:
    started = perf_counter()
    command = [sys.executable, "-m", "debugger", "run", str(path), *case.flags]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 2 or case.words not in done.stderr:
        raise SystemExit(f"It was not refused for '{case.words}': status {done.returncode}, {done.stderr}")
    return (perf_counter() - started) * 1000


def _runs() -> Iterator[Case]:
    """Small files, which only running them shows to be too much."""
    yield _looping("a phase that restarts on every tick")
    yield _looping("100 drops a tick", "drops", duration=700, observers=[_on_start(_DEATH)], loot=_loot(100))
    yield _looping("100 drops a tick for a week", observers=[_on_start(_DEATH)], loot=_loot(100))
    content = _loot(100, spawn={"on_birth": {"enable": True, "actors": ["A"] * limits.MAX_SPAWN_CONTENT}})
    yield _looping(
        "spawned content in a loop", "actors", duration=600, observers=[_on_start(_DEATH)], loot=content
    )
    waves = {"waves": [{"count": 1, "size": limits.MAX_GENERATED_AGENTS}]}
    yield _looping("990,000 agents and a loop", traffic=waves, loot=_loot(2))
    hearing = {"when": "agent_death", "kind": "Grunt", "do": _COUNT}
    waves = {"waves": [{"count": 1, "size": limits.MAX_HEARD_DEATHS}]}
    yield _looping("200,000 deaths that observers hear", traffic=waves, observers=[hearing] * 3, inputs=[])
    yield _looping("90 loot actions a tick", observers=[_on_start([_DEATH] * 90)])
    setting = {"type": "set", "name": "A.Duration", "value": 0.001}
    idle = [{"tag": f"P.N{number}", "duration": 1} for number in range(MAX_PHASES - 1)]
    phases = {"tags": [{"tag": "A", "duration": 0.001, "next": "A"}, *idle]}
    yield _looping(
        "a `set` a tick among 20,000 phases", "values set", phases=phases, observers=[_on_start(setting)]
    )
    flipping = [_on_condition([_equals("N", old)], _COUNT | {"to": 1 - old}) for old in (0, 1)]
    yield _looping("condition observers that flip each other", observers=flipping)
    watching = _on_condition([_equals("Score.P999", 0)] * 19 + [_equals("Alive", 0)], _COUNT)
    yield _looping("1,000 observers of 20 conditions", players=_PLAYERS, observers=[watching] * MAX_OBSERVERS)
    delaying = _on_start([_START] * 2, after=0.01, with_phase=True)
    yield _looping("`with_phase` delays that multiply", phases={}, observers=[delaying] * 5)
    yield _looping("100 rolls a tick", observers=[_on_start(_COUNT, chance=0.0001)] * 100)
    queuing = {"tags": {"1": "Kill"}}
    yield _looping(
        "accolades that queue without end",
        streaks=queuing,
        chains={"accolades": [{"tag": "Kill", "tags": ["Other"]}]},
        observers=[_on_start([_KILL, _KILL | {"instigator": "P1", "target": "P0"}] * 20)],
    )
    yield _queuing("a queue of 1,000 accolade families", lambda number: {"family": f"F{number}"})
    yield _queuing(
        "a queue of 500 accolade families, and one of 500 accolades",
        lambda number: {"family": f"F{number % 2 * number}"},
    )
    labels = [f"L{number}" for number in range(limits.MAX_ACCOLADE_TAGS)]
    yield _queuing(
        "a queue of 1,000 accolades of 200 tags",
        lambda number: {
            "family": f"F{number}",
            "tags": [f"Own{number}.{label}" for label in labels],
            "cancel_tags": labels,
        },
    )
    yield _queuing(
        "1,000 accolades that cancel each other by 100 tags",
        lambda _: {"tags": labels, "cancel_tags": labels},
    )
    yield _queuing("accolades in 1,000 locations", lambda number: {"location": f"L{number}"})
    fights = {"end": 6_000, "kills_per_minute": limits.MAX_GENERATED_KILLS / 100}
    for version, respawn in ((1, 1), (2, 60)):
        yield _looping(
            f"200,000 fights of version {version} among 1,000 players",
            players=_PLAYERS,
            lives={"respawn_after": respawn},
            traffic={"version": version, "fights": fights},
            inputs=[],
        )


def _looping(name: str, words: str = _EVENTS, **fields: Any) -> Case:
    """A week in which phase A starts again on every tick, except as `fields` say otherwise."""
    match = {
        "format": 2,
        "duration": limits.MAX_SECONDS,
        "phases": {"tags": [{"tag": "A", "duration": 0.001, "next": "A"}]},
        "counters": {"N": 0},
        "inputs": [_START | {"at": 0}],
    }
    return Case(name, "a.match.json", lambda: json.dumps(match | fields), words)


def _queuing(name: str, definition: Callable[[int], dict[str, Any]]) -> Case:
    """One player earns every accolade in each chain, and none of them is ever over."""
    tags = [f"Kill{number}" for number in range(limits.MAX_ACCOLADES)]
    accolades = [
        {"tag": tag, "display_time": limits.MAX_SECONDS} | definition(number)
        for number, tag in enumerate(tags)
    ]
    chains = {"chain_time_limit": 0.001, "tags": dict(enumerate(tags, 2)), "accolades": accolades}
    kills = [_KILL | {"at": 1 + number // (len(tags) + 1)} for number in range(201_000)]
    return _looping(name, chains=chains, inputs=kills)


def _on_start(do: object, **more: object) -> dict[str, object]:
    return {"when": "phase_start", "tag": "A", "do": do, **more}


def _on_condition(conditions: list[Any], do: object) -> dict[str, object]:
    return {"when": "condition", "if": conditions, "do": do}


def _equals(left: str, right: int) -> dict[str, object]:
    return {"type": "compare", "left": left, "op": "==", "right": right}


def _loot(entries: int, **asset: object) -> dict[str, object]:
    return {"assets": {"Coin": asset}, "drops": {"Grunt": [{"asset": "Coin"}] * entries}}


def _long_match_files() -> Iterator[Case]:
    """In each, the fault comes last."""
    kill = json.dumps(_KILL | {"at": 1})

    def ending_in(last: str, before: int = MAX_INPUTS - 1) -> Callable[[], str]:
        return lambda: f'{{"format": 2, "inputs": [{f"{kill}," * before}{last}]}}'

    yield Case("2,000,001 inputs", "a.match.json", ending_in(kill, MAX_INPUTS), "2,000,000 inputs")
    yield Case("2,000,000 inputs, cut short", "a.match.json", ending_in('{"at'), "not valid JSON")
    late = json.dumps(_KILL | {"at": limits.MAX_SECONDS + 1})
    yield Case("2,000,000 inputs, one too late", "a.match.json", ending_in(late), "at most")
    long_tag = json.dumps(_START | {"at": 1, "tag": "A" * (limits.MAX_NAME_LENGTH + 1)})
    yield Case("2,000,000 inputs, one tag too long", "a.match.json", ending_in(long_tag), "not a valid tag")
    junk = '{"a":[1,2]},'
    yield Case(
        "90 MB of JSON under an unknown key",
        "a.match.json",
        lambda: f'{{"format": 2, "junk": [{junk * 7_500_000}1]}}',
        "unknown key",
    )
    yield Case(
        "90 MB of JSON that is a list", "a.match.json", lambda: f"[{junk * 7_500_000}1]", "not a match file"
    )
    for key in ("seed", "observers", "notes"):
        yield Case(f"90 MB of JSON under `{key}`", "a.match.json", _under(key, junk, 7_500_000, "1]}"), key)
    yield Case(
        "90 MB of JSON, cut short", "a.match.json", _under("notes", junk, 7_500_000, '{"a'), "not valid JSON"
    )
    twice = '{"at": 1, "at": 2, "type": "elimination"}'
    yield Case("2,000,000 inputs, one with a key twice", "a.match.json", ending_in(twice), "given twice")
    unknown = '{"at": NaN, "type": "elimination"}'
    yield Case("2,000,000 inputs, one at NaN", "a.match.json", ending_in(unknown), "not valid JSON")
    cast = (json.dumps(_KILL | {"at": 1, "target": f"P{number}"}) + "," for number in range(MAX_INPUTS - 1))
    yield Case(
        "2,000,000 inputs, each with a new player",
        "a.match.json",
        _lines('{"format": 2, "inputs": [', chain(cast, [kill, "]}"])),
        "1,000 players",
    )
    phases = {"tags": [{"tag": f"{'Phase.' * 20}N{number}", "duration": 1} for number in range(MAX_PHASES)]}
    misspelt = {"at": 1, "type": "set", "name": f"{'Phase.' * 20}N.Duration", "value": 1}
    yield _looping("a misspelt name among 20,000", "did you mean", phases=phases, inputs=[misspelt])


def _under(key: str, item: str, count: int, end: str) -> Callable[[], str]:
    return lambda: f'{{"format": 2, "{key}": [{item * count}{end}'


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
    sound = _feed("", _kill, "200000,A,B", "")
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
        "a table of 10,001 matches of 20 kills", "a.csv", _lines(f"{_HEADER},match", games), "10,000 matches"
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


def _logs() -> Iterator[Case]:
    world = f"{_STAMP}LogWorld: Bringing World /Game/L.L up for play (max tick rate 30) at now"
    begin = f"{_STAMP}LogLyraGamePhase: Beginning Phase 'P.Round' (Phase_C_0)"
    yield Case("a log of 2,000 phases that never end", "a.log", _lines(world, [begin] * 2_000), "never end")
    kill = (
        f"{_STAMP}LogGameplayMessageSubsystem: BroadcastMessage(Server, Lyra.Elimination.Message, "
        "(Instigator=LyraPlayerState'/Game/L.L:PersistentLevel.P0',"
        "Target=LyraPlayerState'/Game/L.L:PersistentLevel.P1'))"
    )
    rows = MAX_INPUTS + 1
    for what, line in (("phase lines", begin), ("eliminations", kill)):
        yield Case(f"a log of 2,000,001 {what}", "a.log", _lines(world, [line] * rows), "2,000,000 events")
    unlike = (begin.replace("Phase_C", _letters(number)) for number in range(rows))
    yield Case(
        "a log of 2,000,001 phase lines, no two alike", "a.log", _lines(world, unlike), "2,000,000 events"
    )
    yield Case(
        "a log of 10,001 matches", "a.log", _lines(world, [begin, world] * MAX_MATCHES), "10,000 matches"
    )
    for what, text in (
        ("chatter", "LogNet: Verbose: sent a bunch to a client"),
        ("warnings", "LogNet: Warning: a bunch came in too late"),
        ("other messages", "LogGame: BroadcastMessage(Server, Lyra.Damage.Message, (Magnitude=1))"),
    ):
        yield Case(
            f"a log of 250 MB of {what}",
            "a.log",
            _lines(world, _stamped(text)),
            "no phase and no elimination",
        )
    yield Case(
        "250 MB of another program's log",
        "a.log",
        lambda: "12:00:01 INFO a request was served\n" * 7_000_000,
        "does not look like",
    )
    kills = _lines(world, [kill] * 1_000_000)
    yield Case(
        "a log of 1,000,000 eliminations, a wrong --match", "a.log", kills, "no match 2", ("--match", "2")
    )
    late = begin.replace("2026", "2027")
    yield Case(
        "a log of 1,000,000 eliminations that lasts too long",
        "a.log",
        _lines(world, [kill] * 1_000_000 + [late]),
        "lasts longer",
    )
    cast = (kill.replace("P1", f"P{number // 999}") for number in range(1_000_000))
    yield Case(
        "a log of 1,000,000 eliminations with a player too many",
        "a.log",
        _lines(world, cast),
        "1,000 players",
    )


def _stamped(text: str) -> Iterator[str]:
    """250 MB of lines, one in each frame."""
    for frame in range(250_000_000 // len(f"{_STAMP}{text}\n")):
        moment = datetime(2026, 3, 9, 20) + timedelta(seconds=frame / 30)
        yield f"[{moment:%Y.%m.%d-%H.%M.%S}:{moment.microsecond // 1000:03}][{frame % 1000:3}]{text}"


def _letters(number: int) -> str:
    return str(number).translate(str.maketrans("0123456789", "abcdefghij"))


def _tag_files() -> Iterator[Case]:
    # For each file: its start, a row and its end.
    forms = {
        "a.ini": ("[/Script/GameplayTags.GameplayTagsList]", '+GameplayTagList=(Tag="%s",DevComment="")', ""),
        "a.csv": ("Name,Tag,DevComment", "0,%s,", ""),
        "a.cpp": ("#include <Tags.h>", 'UE_DEFINE_GAMEPLAY_TAG(TAG, "%s");', ""),
    }
    faults = (
        (MAX_TAGS + 1, "Phase", "500,000 tags"),
        (MAX_TAGS, "Phase", "20,000 phases"),
        (MAX_TAGS, "Item", "looks like a phase"),
    )
    for (file, (start, row, end)), (count, root, words) in product(forms.items(), faults):
        rows = map((row % f"{root}.N%d").__mod__, range(count))
        yield Case(f"{count:,} tags under {root} in {file}", file, _lines(start, chain(rows, [end])), words)
    exported = [
        {"Name": "0", "Tag": f"Phase.N{n}", "DevComment": ""} for n in range(MAX_EXPORTED_VALUES // 4)
    ]
    yield Case("250,000 tags under Phase in a.json", "a.json", lambda: json.dumps(exported), "20,000 phases")


def _lines(first: str, rest: Iterable[str]) -> Callable[[], str]:
    return lambda: "\n".join([first, *rest, ""])
