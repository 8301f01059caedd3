"""The sample project. `python -m tests.unreal.sample_project` writes it to resources/samples/Skirmish."""

from pathlib import Path

from debugger.formats.bundled import resources_folder
from tests.unreal.graphs import SYSTEM, TEAMS
from tests.unreal.packages import Map, Obj, Single, Tag, Tags, Text
from tests.unreal.projects import ACCOLADE_ROW, CHAIN_PROCESSOR, STREAK_PROCESSOR, Game

FOLDER = resources_folder() / "samples" / "Skirmish"
CHAINS = {2: "Double", 3: "Triple", 4: "Quad"}
STREAKS = {5: "Rampage", 10: "Legend"}
_SCORE = Tag("Score.Eliminations")
_PHASES = ("Warmup", "Playing", "Round", "Break", "PostGame")


def skirmish(folder: Path, version=1012, chain_time_limit=4.0, time_limit=300.0) -> Game:
    """A deathmatch with a time and a score limit, and a mode of three rounds."""
    game = Game(folder, version, "Skirmish")
    post_game = game.phase("PostGame", variables={"ResultsTime": 10.0})
    graph = post_game.events
    (
        graph.event("K2_ActivateAbility")
        >> graph.delay(graph.get("ResultsTime"))
        >> graph.call("PlayNextGame", "/Script/LyraGame.LyraSystemStatics")
    )
    accolades = _accolades(game, chain_time_limit)
    game.experience("Modes/B_Deathmatch", _deathmatch(game, post_game, time_limit), action_sets=[accolades])
    spawning = "/Script/Skirmish.SpawnDirector"
    game.experience("Modes/B_Rounds", _rounds(game, post_game), spawning, action_sets=[accolades])
    rows = "".join(f'+GameplayTagList=(Tag="GamePhase.{name}",DevComment="")\n' for name in _PHASES)
    game.write("Config/DefaultGameplayTags.ini", f"[/Script/GameplayTags.GameplayTagsSettings]\n{rows}")
    return game


def _deathmatch(game, post_game, time_limit):
    playing = game.phase("Playing")
    warmup = game.phase("Warmup", variables={"WarmupTime": 15.0})
    graph = warmup.events
    graph.event("K2_ActivateAbility") >> graph.delay(graph.get("WarmupTime")) >> graph.start(playing)

    variables = {"TimeLimit": time_limit, "TargetScore": 0, "Clock": None}
    scoring = game.blueprint("Modes/B_DeathmatchScoring", variables=variables)
    graph = scoring.events
    began = graph.custom("MatchBegan")
    time_up = graph.custom("TimeUp")
    kills = graph.listen("Lyra.Elimination.Message")
    graph.when_ready() >> kills >> graph.start(warmup, PhaseEnded=began)
    players = graph.pure("GetNumPlayerStates", "int", "/Script/Engine.GameplayStatics")
    target = graph.set("TargetScore", graph.pure("Multiply_IntInt", "int", A=players, B=5))
    clock = graph.timer(time_up, graph.get("TimeLimit"))
    began >> target >> clock >> graph.set("Clock", clock)
    time_up >> graph.call("EndMatch")
    score = graph.pure("GetTeamTagStackCount", "int", TEAMS, Tag=_SCORE)
    scored = kills["OnMessageReceived"] >> graph.call("AddTeamTagStack", TEAMS, Tag=_SCORE, StackCount=1)
    scored >> graph.at_least(score, graph.get("TargetScore")) >> graph.call("EndMatch")
    graph.custom("TeamForfeits") >> graph.call("EndMatch")

    graph = scoring.function("EndMatch")
    stop = graph.call("K2_ClearAndInvalidateTimerHandle", SYSTEM, Handle=graph.get("Clock"))
    is_playing = graph.pure(
        "IsPhaseActive", "bool", "/Script/LyraGame.LyraGamePhaseSubsystem", PhaseTag=Tag("GamePhase.Playing")
    )
    graph.entry() >> graph.branch(is_playing) >> stop >> graph.start(post_game)
    return scoring


def _rounds(game, post_game):
    director = game.blueprint("Modes/B_RoundDirector", variables={"Rounds": 3, "RoundsPlayed": 0})
    fight = game.phase("Round", variables={"RoundTime": 60.0})
    rest = game.phase("Break", variables={"BreakTime": 8.0})
    graph = fight.events
    next_round = graph.call("FinishRound", director.class_path, self=Obj(director.class_path))
    graph.event("K2_ActivateAbility") >> graph.delay(graph.get("RoundTime")) >> next_round
    graph = rest.events
    graph.event("K2_ActivateAbility") >> graph.delay(graph.get("BreakTime")) >> graph.start(fight)

    graph = director.events
    graph.when_ready() >> graph.start(rest)
    is_last = graph.at_least(graph.get("RoundsPlayed"), graph.get("Rounds"))
    graph.custom("FinishRound") >> graph.add("RoundsPlayed") >> is_last >> graph.start(post_game)
    is_last["else"] >> graph.start(rest)
    return director


def _accolades(game, chain_time_limit):
    rows = {}
    maps = {}
    for family, steps in (("Chain", CHAINS), ("Streak", STREAKS)):
        maps[family] = Map({count: Tag(f"Accolade.{family}.{name}") for count, name in steps.items()})
        for name in steps.values():
            rows[f"Accolade.{family}.{name}"] = {
                "DisplayName": Text(f"{name}!"),
                "DisplayDuration": Single(2.2 if family == "Chain" else 3.0),
                "AccoladeTags": Tags([f"Accolade.{family}"]),
                "CancelAccoladesWithTag": Tags([f"Accolade.{family}"]),
            }
    game.table("Accolades/DT_Accolades", ACCOLADE_ROW, rows)
    limit = Single(chain_time_limit)
    chains = game.blueprint(
        "Accolades/B_Chains", CHAIN_PROCESSOR, ElimChainTags=maps["Chain"], ChainTimeLimit=limit
    )
    streaks = game.blueprint("Accolades/B_Streaks", STREAK_PROCESSOR, ElimStreakTags=maps["Streak"])
    return game.action_set("Accolades/AS_Accolades", chains, streaks)


if __name__ == "__main__":
    skirmish(FOLDER).save()
