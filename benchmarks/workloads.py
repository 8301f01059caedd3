"""The matches that the benchmarks run."""

from debugger.model.document.flow_rules import Observer, Phase, PhaseRules
from debugger.model.document.inputs import StartPhase
from debugger.model.document.loot_rules import LootAsset, LootEntry, LootRules
from debugger.model.document.match import Match, normalised
from debugger.model.document.traffic import Fights, Traffic, Waves

_PLAYING = "GamePhase.Playing"


def match_workload(seed: int = 1) -> Match:
    """10 minutes at 30 Hz, 16 players, 400 kills, each of which drops an item."""
    loot = LootRules(assets={"Ammo": LootAsset(20, (3, 25))}, drops={"Player": (LootEntry("Ammo"),)})
    return _match("match", seed, 600, 16, 400, loot, ())


def horde_workload(times: int = 1) -> Match:
    """30 minutes, 64 players, 5,000 kills, 100,000 drops, about 2,000 hosts; `times` as long and as many."""
    loot = LootRules(
        assets={"Coin": LootAsset(45, (10, 70)), "Gem": LootAsset(45, (10, 70), value=10)},
        drops={"Grunt": (LootEntry("Coin"), LootEntry("Gem", delay=0.5, spawn_probability=(0, 1, 200, 0.6)))},
    )
    waves = Waves(count=100 * times, every=17.5, size=500, life=(2, 20))
    return _match("horde", 1, 1800 * times, 64, 5000 * times, loot, (waves,))


def _match(
    name: str, seed: int, seconds: int, players: int, kills: int, loot: LootRules, waves: tuple[Waves, ...]
) -> Match:
    phases = (
        Phase("GamePhase.Warmup", 10, _PLAYING),
        Phase(_PLAYING, seconds - 20, "GamePhase.PostGame"),
        Phase(f"{_PLAYING}.Standard", seconds - 80, f"{_PLAYING}.SuddenDeath"),
        Phase(f"{_PLAYING}.SuddenDeath"),
        Phase("GamePhase.PostGame"),
    )
    match = Match(
        name=name,
        seed=seed,
        duration=seconds,
        players=tuple(f"Player {number}" for number in range(1, players + 1)),
        phases=PhaseRules(tags=phases),
        observers=(Observer(when="phase_start", tag=_PLAYING, do=(StartPhase(f"{_PLAYING}.Standard"),)),),
        loot=loot,
        traffic=Traffic(fights=Fights(10, seconds - 10, kills * 60 / (seconds - 20)), waves=waves),
        inputs=(StartPhase("GamePhase.Warmup", at=0),),
    )
    return normalised(match)
