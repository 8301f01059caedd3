"""What a kill feed says of its players: who is no one, who is in which team, and who dies too often."""

from collections.abc import Sequence

import numpy as np

from debugger.formats.tables.grid import Places
from debugger.formats.tables.table import Table
from debugger.formats.tables.times import Times
from debugger.model.basics.wording import counted

_WORLD_NUMBERS = ("0", "-1")
_QUICKEST_RESPAWN = 2
_NANOSECOND = 1e-9
# Of all rows.
_MOST_QUICK_DEATHS = 0.2
_MOST_WORLD_KILLS = 0.2


def find_the_world(table: Table) -> None:
    """Feeds that number their players from 1 give the world's kills to 0 or -1."""
    victims = table.names["victim"]
    if not victims.any() or not all(map(str.isdecimal, filter(None, victims))):
        return
    for name in _WORLD_NUMBERS:
        is_killer = table.names["killer"] == name
        if 0 < is_killer.sum() <= _MOST_WORLD_KILLS * len(is_killer) and name not in victims:
            table.names["killer"][is_killer] = None
            table.assumptions.append(f"Killer {name} never dies, and is taken to be the world.")


def without_repeats(table: Table, games: Sequence[Places], times: Times) -> list[Places]:
    """Each game's places, less those of a kill that is listed again, as for each of its assists.

    Only a victim who also kills is surely one player: many a Grunt can die at once.
    """
    killers = table.names["killer"].tolist()
    victims = table.names["victim"].tolist()
    seconds = times.seconds.tolist()
    kept: list[list[int]] = []
    repeated: list[int] = []
    quick = 0
    for game in games:
        players = set(table.names["killer"][game]) - {None}
        died: dict[str | None, int] = {}
        kept.append([])
        for place in times.in_order(game).tolist():
            before = died.get(victims[place]) if victims[place] in players else None
            if before is not None and (seconds[before], killers[before]) == (seconds[place], killers[place]):
                repeated.append(int(table.rows.lines[place]))
                continue
            quick += before is not None and seconds[place] - seconds[before] < _QUICKEST_RESPAWN - _NANOSECOND
            died[victims[place]] = place
            kept[-1].append(place)
    if repeated:
        table.assumptions.append(
            f"Left out, as they list a kill for a second time: {table.places(sorted(repeated))}."
        )
    if quick > max(2, _MOST_QUICK_DEATHS * len(table.rows)):
        table.doubt(
            f"In {counted(quick, 'row')} the victim had died less than {_QUICKEST_RESPAWN} s before, so some "
            "may be hits or knocks. All count as kills. --where COLUMN=VALUE picks the real ones."
        )
    return list(map(np.array, kept))


def read_teams(table: Table) -> None:
    """Add each row's teams to the table's names."""
    for role in ("killer_team", "victim_team"):
        if role in table.columns:
            table.names[role] = table.names_in(table.columns[role])[0]


def teams_of(table: Table, places: Places) -> dict[str, tuple[str, ...]]:
    """One game's teams, as they were before anyone changed sides. `places` are in time order."""
    roles = [role for role in ("killer", "victim") if f"{role}_team" in table.columns]
    pairs = [
        zip(table.names[role][places], table.names[f"{role}_team"][places], strict=True) for role in roles
    ]
    seen = [(player, team) for row in zip(*pairs, strict=True) for player, team in row if player and team]
    players = {player for player, _ in seen}
    team_of: dict[str, str] = {}
    for player, team in seen:
        if team_of.setdefault(player, team) != team:
            is_whole = len(team_of) == len(players)
            outcome = "each stays in their first" if is_whole else "no teams are read"
            table.assumptions.append(f"Where players change teams during a match, {outcome}.")
            team_of = team_of if is_whole else {}
            break
    teams: dict[str, list[str]] = {}
    for player, team in team_of.items():
        # Scores are kept by name, so a team's must not be a player's.
        teams.setdefault(f"Team {team}" if team.isdecimal() or team in players else team, []).append(player)
    # One team for all is a free-for-all.
    is_free_for_all = len(teams) == 1 and len(roles) == 2
    return {} if is_free_for_all else {team: tuple(members) for team, members in teams.items()}
