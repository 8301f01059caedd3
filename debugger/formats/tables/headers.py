"""What a column's header says that it holds."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import product

KILL_ROLES = ("time", "killer", "victim", "match")
AGENT_ROLES = ("time", "agent", "kind", "state", "match")
POSITION_ROLES = ("x", "y", "z")
KILLER_POSITION_ROLES = ("killer_x", "killer_y", "killer_z")
# `x`, `y` and `z` are where the victim or the agent is.
KILL_DETAILS = ("killer_team", "victim_team", *POSITION_ROLES, *KILLER_POSITION_ROLES)
ROLES = tuple(dict.fromkeys(KILL_ROLES + AGENT_ROLES + KILL_DETAILS))
# Lower is better.
Rank = tuple[int, int]

# In every list the best comes first. A time may add its unit.
_TIMES = (
    *("time", "gametime", "matchtime", "killtime", "deathtime", "eventtime", "elapsed", "elapsedtime"),
    *("timematch", "killtimematch", "timesincegamestart", "timesincematchstart", "timesincestart"),
    *("timestamp", "datetime", "t", "ts", "at", "clock", "when", "", "timeofdeath", "timeofkill"),
    *("eventtimestamp", "killtimestamp", "timeelapsed", "secondselapsed", "worldtime", "servertime"),
    *("gameclock", "roundtime", "timeround", "killtimeround", "timesinceroundstart", "clocktime"),
    *("timeleft", "timeremaining", "remainingtime", "occurredat", "createdat", "d", "date"),
)
_TIMES_WITH_UNIT = (*_TIMES, "game", "match", "server", "demo", "kill", "death", "round")
_UNIT_WORDS = {
    "s": ("s", "sec", "secs", "second", "seconds"),
    "ms": ("ms", "msec", "millis", "millisecond", "milliseconds"),
    "us": ("us", "μs", "micros", "microseconds"),
    "min": ("min", "mins", "minute", "minutes"),
    "frames": ("frame", "frames", "tick", "ticks"),
}
_KILLERS = ("killer", "instigator", "attacker", "killedby", "eliminator", "shooter", "att")
# Counter-Strike calls the one who dies the user.
_VICTIMS = ("victim", "target", "killed", "eliminated", "vic", "defender", "deceased", "dead", "user")
# An id tells apart players who share a name, but people read names.
_ENDINGS = ("", "name", "playername", "player", "id", "playerid", "number", "no")
_PLAYER_ENDINGS = (
    *("", "name", "playername", "displayname", "username", "nickname", "nick", "gamertag", "player", "id"),
    *("playerid", "steamid", "steamid64", "puuid", "accountid", "xuid", "guid", "uid", "participantid"),
    *("number", "no", "slot", "index", "champion", "hero", "character"),
)
_TEAMS = ("teamclanname", "clanname", "team", "teamname", "teamid", "teamnum", "squad", "side")
_PLACES = ("", "pos", "position", "location", "loc", "worldlocation", "deathlocation", "deathposition")
_LONGEST_HEADER = 120
_FILLER = ("in", "utc", "unix", "epoch", "number", "num")


def _joined(*parts: Iterable[str]) -> list[str]:
    return ["".join(chosen) for chosen in product(*parts)]


def _positions(owners: Iterable[str], axis: str) -> list[str]:
    return _joined(owners, [*_joined(_PLACES, axis), *_joined(axis, _PLACES[1:])])


_NAMES = {
    "killer": _joined(_KILLERS, _PLAYER_ENDINGS),
    "victim": _joined(_VICTIMS, _PLAYER_ENDINGS),
    "match": _joined(("match", "game", "session"), (*_ENDINGS, "guid", "uuid", "hash", "url", "num")),
    "agent": _joined(("agent", "uid", "agentuid", "uniqueid", "owneruniqueid", "entity"), _ENDINGS),
    "kind": _joined(("kind", "agentkind", "agenttype", "type", "class", "archetype"), _ENDINGS),
    "state": _joined(
        ("state", "agentstate", "behaviorstate", "behaviourstate", "agentbehaviorstate"), _ENDINGS
    ),
    "killer_team": _joined((*_KILLERS, ""), _TEAMS),
    "victim_team": _joined(_VICTIMS, _TEAMS),
    **{axis: _positions((*_VICTIMS, "agent", ""), axis) for axis in POSITION_ROLES},
    **{role: _positions(_KILLERS, role[-1]) for role in KILLER_POSITION_ROLES},
    # The rest are not roles to choose, but evidence. `party` may be the killer or the victim.
    "party": [
        "playersplayerslot",
        *_joined(("player", "actor", "source", "players"), _PLAYER_ENDINGS),
        "key",
    ],
    "rate": ["tickrate", "ticksasecond", "tickspersecond"],
    "game": _joined(
        ("demo", "replay", "file", "address", "url", "series", "map", "lobby", "server", "playtest", "run"),
        (*_ENDINGS, "num", "file", "path"),
    ),
    "round": [*_joined(("round", "half", "period"), (*_ENDINGS, "num", "index")), "totalroundsplayed"],
}
_RANKED = {
    name: (role, rank) for role, names in _NAMES.items() for rank, name in reversed(list(enumerate(names)))
}
# In one letter case, `TimeMs` has lost the mark between its words.
_RUN_TOGETHER = {
    stem + word: (stem, unit)
    for stem in _TIMES_WITH_UNIT
    if len(stem) > 2
    for unit, words in _UNIT_WORDS.items()
    for word in words
}


def candidates(headers: Iterable[str]) -> dict[str, list[int]]:
    """For each role that some header names, the columns that may hold it, best first."""
    ranked = sorted((*found, column) for column, cell in enumerate(headers) if (found := role_of(cell)))
    columns: dict[str, list[int]] = {}
    for role, _, column in ranked:
        columns.setdefault(role, []).append(column)
    return columns


@lru_cache(maxsize=4_096)
def role_of(header: str) -> tuple[str, Rank] | None:
    """The role that a header names, and how well. A dotted name may have parents that say nothing."""
    if not header or len(header) > _LONGEST_HEADER or header[0].isdigit():
        return None
    for parents, tail in enumerate(_tails(header)):
        if known := _RANKED.get("".join(words_of(tail))):
            return known[0], (parents, known[1])
        stem, unit = _split_unit(tail)
        if stem in _TIMES_WITH_UNIT if unit else stem and stem in _TIMES:
            return "time", (parents, _TIMES_WITH_UNIT.index(stem))
    return None


def unit_of(header: str) -> str | None:
    """The unit that a time column's header names."""
    return _split_unit(header)[1] or _split_unit(header.rpartition(".")[2])[1]


def words_of(text: str) -> list[str]:
    """In lower case, whether spaces, signs or capitals part them."""
    plain = unicodedata.normalize("NFKC", text)
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", plain).lower())


def _tails(header: str) -> Iterator[str]:
    parts = header.split(".")
    return (".".join(parts[start:]) for start in range(len(parts)))


def _split_unit(header: str) -> tuple[str, str | None]:
    words = [word for word in words_of(header) if word not in _FILLER]
    for unit, spellings in _UNIT_WORDS.items():
        if words and words[-1] in spellings:
            return "".join(words[:-1]), unit
    joined = "".join(words)
    return _RUN_TOGETHER.get(joined, (joined, None))
