"""The match that File > New makes: teams, their players, and a first phase that starts."""

import re

from debugger.editing.phases import USUAL_ROOT
from debugger.model.basics.errors import InputError
from debugger.model.basics.limits import MAX_PLAYERS
from debugger.model.document.document import Document
from debugger.model.document.flow_rules import Phase, PhaseRules, Scoring
from debugger.model.document.inputs import StartPhase
from debugger.model.document.match import Match, normalised
from debugger.model.document.traffic import Traffic
from debugger.model.document.validation import check_tag

# The first is the one proposed.
USUAL_LINE_UPS = ("2 teams of 5", "2 teams of 3", "4 teams of 3", "8 players", "0 players")
_TEAM_NAMES = ("Red", "Blue", "Green", "Gold")
_TEAMS_OF = re.compile(r"(\d{1,9}) ?teams? of (\d{1,9})(?: players?)?")
_VERSUS = re.compile(r"\d{1,9}(?: ?vs? ?\d{1,9})+")
_ALONE = re.compile(r"(\d{1,9})(?: ?players?)?")


def new_document(line_up: str, first_phase: str) -> Document:
    """`line_up` is such as "2 teams of 5", "1v4" or "8 players". A phase with no dot goes under GamePhase."""
    check_tag(first_phase)
    tag = first_phase if "." in first_phase else f"{USUAL_ROOT}.{first_phase}"
    players, teams = _line_up(" ".join(line_up.casefold().split()))
    match = Match(
        players=players,
        phases=PhaseRules(tags=(Phase(tag),)),
        scoring=Scoring(teams=teams),
        traffic=Traffic(version=2),
        inputs=(StartPhase(tag, at=0.0),),
    )
    return Document(normalised(match))


def _line_up(text: str) -> tuple[tuple[str, ...], dict[str, tuple[str, ...]]]:
    """The players, and those of each team."""
    if alone := _ALONE.fullmatch(text):
        return _numbered("Player", _checked(int(alone[1]))), {}
    if even := _TEAMS_OF.fullmatch(text):
        _checked(int(even[1]) * max(1, int(even[2])))
        sizes = [int(even[2])] * int(even[1])
    elif _VERSUS.fullmatch(text):
        sizes = [int(size) for size in re.findall(r"\d+", text)]
        _checked(sum(sizes))
    else:
        raise InputError("write it as '2 teams of 5', '1v4' or '8 players'")
    if 0 in sizes:
        raise InputError("a team needs at least one player")
    names = _TEAM_NAMES if len(sizes) <= len(_TEAM_NAMES) else [f"Team{n + 1}" for n in range(len(sizes))]
    teams = {name: _numbered(name, size) for name, size in zip(names, sizes, strict=False)}
    return tuple(player for members in teams.values() for player in members), teams


def _checked(players: int) -> int:
    if players > MAX_PLAYERS:
        raise InputError(f"{players:,} players are over the limit of {MAX_PLAYERS:,}")
    return players


def _numbered(stem: str, count: int) -> tuple[str, ...]:
    return tuple(f"{stem} {number}" for number in range(1, count + 1))
