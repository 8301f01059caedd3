"""Match files that are refused, as they are read or as they run."""

import json
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any

from benchmarks.refusals.case import Case, lines
from debugger.model.basics import limits
from debugger.model.basics.limits import MAX_INPUTS, MAX_OBSERVERS, MAX_PHASES, MAX_PLAYERS

_EVENTS = "phase and chain events"
_PLAYERS = [f"P{number}" for number in range(MAX_PLAYERS)]
_KILL = {"type": "elimination", "instigator": "P0", "target": "P1"}
_DEATH = {"type": "agent", "agent": 1, "kind": "Grunt"}
_COUNT = {"type": "count", "counter": "N"}
_START = {"type": "start_phase", "tag": "A"}


def cases() -> Iterator[Case]:
    yield from _runs()
    yield from _long_runs()
    yield from _long_match_files()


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
        "a queue of 1,000 accolades of 40 tags",
        lambda number: {
            "family": f"F{number}",
            "tags": [f"Own{number}.{label}" for label in labels],
            "cancel_tags": labels,
        },
    )
    yield _queuing(
        "1,000 accolades that cancel each other by 20 tags",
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
    waves = {"waves": [{"count": 1, "size": limits.MAX_GENERATED_AGENTS}]}
    drops = {"Grunt": [{"asset": "Plain"}], "Imp": [{"asset": "Coin"}] * 6}
    yield _looping(
        "990,000 agents, then a loop of nearly 1,000,000 events, then too much content",
        "actors",
        duration=4_700,
        traffic=waves,
        observers=[_on_start(_DEATH | {"kind": "Imp"})],
        loot={"assets": {"Plain": {}, "Coin": content["assets"]["Coin"]}, "drops": drops},
    )


def _long_runs() -> Iterator[Case]:
    """Long files that are sound to read, and too much to run."""

    def of(name: str, words: str, count: int, written: dict[str, Any], **fields: Any) -> Case:
        def content() -> str:
            inputs = [written | {"at": number / 10} for number in range(count - 1)]
            return str(_looping(name, inputs=[_START | {"at": 0}, *inputs], **fields).content())

        return Case(name, "a.match.json", content, words)

    yield of("2,000,000 written eliminations", "split it", MAX_INPUTS, _KILL, phases={})
    yield of("333,000 written eliminations and a loop", _EVENTS, 333_000, _KILL)
    yield of("2,000,000 written agents and a loop", _EVENTS, MAX_INPUTS, _DEATH)
    yield of("2,000,000 written agents of two drops", "drops", MAX_INPUTS, _DEATH, phases={}, loot=_loot(2))
    setting = {"type": "set", "name": "ChainTimeLimit", "value": 3}
    yield of("2,000,000 written `set` inputs", "values set", MAX_INPUTS, setting, phases={})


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


def _loot(entries: int, **asset: object) -> dict[str, Any]:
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
        lines('{"format": 2, "inputs": [', chain(cast, [kill, "]}"])),
        "1,000 players",
    )
    starts = (json.dumps(_START | {"at": 1, "tag": f"A.N{number}"}) + "," for number in range(MAX_INPUTS - 1))
    yield Case(
        "2,000,000 inputs, each with a new tag",
        "a.match.json",
        lines('{"format": 2, "inputs": [', chain(starts, [kill, "]}"])),
        "split it",
    )
    phases = {"tags": [{"tag": f"{'Phase.' * 20}N{number}", "duration": 1} for number in range(MAX_PHASES)]}
    misspelt = {"at": 1, "type": "set", "name": f"{'Phase.' * 20}N.Duration", "value": 1}
    yield _looping("a misspelt name among 20,000", "did you mean", phases=phases, inputs=[misspelt])


def _under(key: str, item: str, count: int, end: str) -> Callable[[], str]:
    return lambda: f'{{"format": 2, "{key}": [{item * count}{end}'
