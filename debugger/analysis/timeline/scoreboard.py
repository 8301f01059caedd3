"""Teams, scores, lives and counters at a cursor, and the history that they are counted from."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from debugger.model.document.match import Match
from debugger.model.engine.flow.conditions import score_of
from debugger.model.engine.flow.events import CounterChanged, Eliminated, PlayerDied, PlayerRespawned
from debugger.model.engine.flow.state import FlowState
from debugger.model.recording.recording import Moment, Recording, reads_flow_only


class Death(NamedTuple):
    """From `start` until the respawn, or the match's last tick."""

    start: int
    end: int


class PlayerStanding(NamedTuple):
    name: str
    kills: int
    deaths: int
    # None in a team, which shares one score.
    score: int | None
    is_dead: bool
    # Seconds until their respawn timer fires, if they have one.
    back_in: float | None


class TeamStanding(NamedTuple):
    # None for the players who have no team.
    name: str | None
    score: int | None
    players: list[PlayerStanding]


@reads_flow_only
class Tallies:
    def __init__(self, recording: Recording) -> None:
        """Use `recording.derived(Tallies)`. Places are places in the flow's events."""
        self._events = recording.flow.events
        self._kills: dict[str, list[int]] = defaultdict(list)
        self._eliminated: dict[str, list[int]] = defaultdict(list)
        self._counts: dict[str, list[int]] = defaultdict(list)
        for place in np.flatnonzero(recording.flow.are(Eliminated, CounterChanged)).tolist():
            match event := self._events[place]:
                case CounterChanged():
                    self._counts[event.counter].append(place)
                case Eliminated(kill=kill):
                    if kill.instigator is not None and kill.instigator != kill.target:
                        self._kills[kill.instigator].append(place)
                    if kill.target is not None:
                        self._eliminated[kill.target].append(place)

    def kills(self, player: str, moment: Moment) -> int:
        """How many others the player has eliminated so far."""
        return bisect_left(self._kills.get(player, ()), moment.flow.event_count)

    def deaths(self, player: str, moment: Moment) -> int:
        """How often the player has been eliminated so far."""
        return bisect_left(self._eliminated.get(player, ()), moment.flow.event_count)

    def last_change(self, counter: str, moment: Moment) -> CounterChanged | None:
        """The counter's latest change so far."""
        places = self._counts.get(counter, [])
        done = bisect_left(places, moment.flow.event_count)
        event = self._events[places[done - 1]] if done else None
        return event if isinstance(event, CounterChanged) else None


@reads_flow_only
class Deaths:
    def __init__(self, recording: Recording) -> None:
        """When each player is dead. Use `recording.derived(Deaths)`."""
        self._deaths: dict[str, list[Death]] = defaultdict(list)
        since: dict[str, int] = {}
        changes: list[PlayerDied | PlayerRespawned] = recording.flow_events(PlayerDied, PlayerRespawned)
        for change in changes:
            if isinstance(change, PlayerDied):
                since.setdefault(change.player, change.tick)
            else:
                self._deaths[change.player].append(Death(since.pop(change.player), change.tick))
        for player, start in since.items():
            self._deaths[player].append(Death(start, recording.last_tick))

    def between(self, player: str, first: float, last: float) -> list[Death]:
        """Those that overlap a range of ticks."""
        deaths = self._deaths.get(player, [])
        start = bisect_left(deaths, first, key=attrgetter("end"))
        return deaths[start : bisect_right(deaths, last, key=attrgetter("start"))]


def teams_by_player(match: Match) -> dict[str, str]:
    """The team of each player who has one."""
    return {player: team for team, members in match.scoring.teams.items() for player in members}


def respawn_wait(state: FlowState, player: str, rate: int) -> float | None:
    """Seconds until a dead player's timer brings them back; None if they have no timer."""
    number = state.dead.get(player)
    timer = None if number is None else state.timers.get(number)
    return None if timer is None else (timer.due - state.tick) / rate


def standings(recording: Recording, moment: Moment) -> list[TeamStanding]:
    """Each team in the file's order, and then those who have none, the highest score first."""
    match = recording.match
    state = moment.flow
    tallies = recording.derived(Tallies)
    teams = teams_by_player(match)

    def standing(name: str) -> PlayerStanding:
        return PlayerStanding(
            name,
            tallies.kills(name, moment),
            tallies.deaths(name, moment),
            None if name in teams else state.scores.get(name, 0),
            name in state.dead,
            respawn_wait(state, name, match.tick_rate),
        )

    found = [
        TeamStanding(team, score_of(team, match, state), list(map(standing, members)))
        for team, members in match.scoring.teams.items()
    ]
    if alone := [standing(name) for name in match.players if name not in teams]:
        found.append(TeamStanding(None, None, sorted(alone, key=lambda player: -(player.score or 0))))
    return found
