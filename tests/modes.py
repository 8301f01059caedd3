"""Short ways to write a mode with rounds, lives and counters in a test."""

from debugger.formats.bundled import resources_folder
from debugger.formats.opening import read_matches
from debugger.model.engine.flow.events import Eliminated
from debugger.model.recording.recorder import simulate
from tests.builders import match, start, starting

TEAMS = {"Red": ["Ada", "Bo", "Cy"], "Blue": ["Di", "Ed", "Flo"]}


def mode(*inputs, **fields):
    return match(*inputs, **{"format": 2, "tick_rate": 10, **fields})


def play(*inputs, **fields):
    return simulate(mode(*inputs, **fields))


def compare(left, op, right):
    return {"type": "compare", "left": left, "op": op, "right": right}


def count(counter, **how):
    return {"type": "count", "counter": counter, **how}


def send(tag):
    return {"type": "message", "tag": tag}


def on_condition(*conditions, do, **more):
    return {"when": "condition", "if": list(conditions), "do": do, **more}


def on_start(tag, do, **more):
    return {"when": "phase_start", "tag": tag, "do": do, **more}


def rounds(**changes):
    """First to 3 rounds, each won by wiping out the other team."""
    won = [
        on_condition(compare(f"Alive.{loser}", "==", 0), during="G.Live", do=[count(wins), starting("G.Buy")])
        for loser, wins in (("Blue", "RedWins"), ("Red", "BlueWins"))
    ]
    over = [on_condition(compare(wins, ">=", 3), do=starting("G.Over")) for wins in ("RedWins", "BlueWins")]
    fields = {
        "players": [*TEAMS["Red"], *TEAMS["Blue"]],
        "scoring": {"teams": TEAMS},
        "counters": {"RedWins": 0, "BlueWins": 0},
        "lives": {"respawn_after": None, "respawn_on": "G.Buy"},
        "phases": {
            "tags": [
                {"tag": "G.Buy", "duration": 10, "next": "G.Live"},
                {"tag": "G.Live", "duration": 60, "next": "G.Buy"},
                {"tag": "G.Over"},
            ]
        },
        "observers": won + over,
        "traffic": {"version": 2, "fights": {"end": 900, "kills_per_minute": 20, "during": "G.Live"}},
    }
    return mode(start(0, "G.Buy"), **(fields | changes))


def kills_of(recording):
    return [
        (event.tick, event.kill.instigator, event.kill.target) for event in recording.flow_events(Eliminated)
    ]


def unfair_kills(recording, during):
    """Those outside the phase, within a team, or by or of the dead, judged from the events alone."""
    teams = {name: team for team, members in recording.match.scoring.teams.items() for name in members}
    dead = set()
    active = {}
    unfair = []
    for event in recording.flow.events:
        match type(event).__name__:
            case "PhaseBegan":
                active[event.run] = event.tag
            case "PhaseEnded":
                del active[event.run]
            case "PlayerDied":
                dead.add(event.player)
            case "PlayerRespawned":
                dead.remove(event.player)
            case "Eliminated":
                pair = {event.kill.instigator, event.kill.target}
                is_in_phase = any(tag.startswith(during) for tag in active.values())
                if pair & dead or len({teams[name] for name in pair}) < 2 or not is_in_phase:
                    unfair.append(event)
    return unfair


def template(name):
    return read_matches(resources_folder() / "templates" / f"{name}.match.json")[0].document
