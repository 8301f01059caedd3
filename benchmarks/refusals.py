"""How long `matchscope` takes to refuse a file that passes a limit, for the slowest such files known."""

import json
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any, NamedTuple

from benchmarks.figures import Figure
from debugger.formats.importing import MAX_MATCHES
from debugger.formats.tables.sheet import MAX_COLUMNS
from debugger.formats.tags.declared import MAX_TAGS
from debugger.model.basics import limits
from debugger.model.basics.limits import MAX_INPUTS, MAX_OBSERVERS, MAX_PHASES, MAX_PLAYERS

_BUDGET_MILLISECONDS = 5_000
_EVENTS = "phase and chain events"
_PLAYERS = [f"P{number}" for number in range(MAX_PLAYERS)]
_KILL = {"type": "elimination", "instigator": "P0", "target": "P1"}
_DEATH = {"type": "agent", "agent": 1, "kind": "Grunt"}
_COUNT = {"type": "count", "counter": "N"}
_START = {"type": "start_phase", "tag": "A"}
_STAMP = "[2026.03.09-20.00.00:000][  0]"


class Case(NamedTuple):
    name: str
    file: str
    text: Callable[[], str]
    # What the refusal must say, so that a file is not timed for the wrong fault.
    words: str


def figures() -> Iterator[Figure]:
    for case in (*_runs(), *_long_match_files(), *_other_files()):
        with TemporaryDirectory() as folder:
            path = Path(folder, case.file)
            path.write_text(case.text(), encoding="utf-8")
            taken = _milliseconds_to_refuse(path, case.words)
        yield Figure(f"Refusing {case.name}", taken, "the budget", _BUDGET_MILLISECONDS, 1)


def _milliseconds_to_refuse(path: Path, words: str) -> float:
    started = perf_counter()
    done = subprocess.run([sys.executable, "-m", "debugger", "run", path], capture_output=True, text=True)
    if done.returncode != 2 or words not in done.stderr:
        raise SystemExit(f"The file was not refused for '{words}': status {done.returncode}, {done.stderr}")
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
    phases = {"tags": [{"tag": f"{'Phase.' * 20}N{number}", "duration": 1} for number in range(MAX_PHASES)]}
    misspelt = {"at": 1, "type": "set", "name": f"{'Phase.' * 20}N.Duration", "value": 1}
    yield _looping("a misspelt name among 20,000", "did you mean", phases=phases, inputs=[misspelt])


def _other_files() -> Iterator[Case]:
    header = "time,killer,victim"
    record = '{"time": 1, "killer": "A", "victim": "B"}'
    rows = MAX_INPUTS + 1
    yield Case("2,000,001 rows of CSV", "a.csv", lambda: header + "\n1,A,B" * rows, "2,000,000 rows")
    kills = (f"{row / 10},P{row % 16},P{(row + 5) % 16}" for row in range(MAX_INPUTS - 1))
    yield Case(
        "2,000,000 rows of CSV, the last time wrong",
        "a.csv",
        _lines(header, chain(kills, ["soon,A,B"])),
        "'soon'",
    )
    yield Case("2,000,001 JSON lines", "a.jsonl", lambda: f"{record}\n" * rows, "2,000,000 rows")
    yield Case("2,000,001 JSON records", "a.json", lambda: f"[{','.join([record] * rows)}]", "2,000,000 rows")
    wide = ",x" * (MAX_COLUMNS - 2)
    yield Case(
        "50,000 rows of 1,001 columns", "a.csv", lambda: header + wide + f"\n1,A,B{wide}" * 50_000, "columns"
    )
    games = (f"{second},A,B,{game}" for game in range(MAX_MATCHES + 1) for second in range(1, 21))
    yield Case(
        "a table of 10,001 matches of 20 kills", "a.csv", _lines(f"{header},match", games), "10,000 matches"
    )
    world = f"{_STAMP}LogWorld: Bringing World /Game/L.L up for play (max tick rate 30) at now"
    begin = f"{_STAMP}LogLyraGamePhase: Beginning Phase 'P.Round' (Phase_C_0)"
    yield Case("a log of 2,000 phases that never end", "a.log", _lines(world, [begin] * 2_000), "never end")
    kill = (
        f"{_STAMP}LogGameplayMessageSubsystem: BroadcastMessage(Server, Lyra.Elimination.Message, "
        "(Instigator=LyraPlayerState'/Game/L.L:PersistentLevel.P0',"
        "Target=LyraPlayerState'/Game/L.L:PersistentLevel.P1'))"
    )
    for what, line in (("phase lines", begin), ("eliminations", kill)):
        yield Case(f"a log of 2,000,001 {what}", "a.log", _lines(world, [line] * rows), "2,000,000 events")
    yield Case(
        "a log of 10,001 matches", "a.log", _lines(world, [begin, world] * MAX_MATCHES), "10,000 matches"
    )
    tags = (f'+GameplayTagList=(Tag="Phase.N{number}",DevComment="")' for number in range(MAX_TAGS + 1))
    section = "[/Script/GameplayTags.GameplayTagsSettings]"
    yield Case("500,001 tags", "a.ini", _lines(section, tags), "500,000 tags")


def _lines(first: str, rest: Iterable[str]) -> Callable[[], str]:
    return lambda: "\n".join([first, *rest, ""])
