"""Parts a table's rows into the games that they come from, so that no two are laid over each other."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from msgspec import Struct

from debugger.formats.importing import MAX_MATCHES
from debugger.formats.tables.headers import words_of
from debugger.formats.tables.table import Table
from debugger.formats.tables.times import Times
from debugger.model.basics.errors import InputError
from debugger.model.basics.wording import listed

# Shares of the time that a game's rows span. A smaller step back is a row that was written late.
_SMALLEST_FALL = 0.02
_LARGEST_DISORDER = 0.2
_SURE_RESTART = 0.4
_FEWEST_ROWS_A_GAME = 3
_LONG_RUN = 10
_SORTING_WORDS = {"weapon", "gun", "cause", "type", "kind", "headshot"}


class Game(Struct, frozen=True):
    name: str
    # Its rows' places in the table, in the file's order.
    places: list[int]

    def part(self, name: str, places: list[int]) -> "Game":
        return Game(f"{self.name}, {name}".removeprefix(", "), places)


def parted_by_clock(table: Table, games: list[Game], times: Times) -> list[Game]:
    """The games, parted by any column whose values overlap in time, and then where the clock restarts."""
    if table.options.columns.get("match") == "":
        return games
    seconds = list(map(float, times.seconds))
    for column in table.candidates.get("match", []) + table.candidates.get("game", []):
        if column != table.columns.get("match"):
            games = _parted(table, games, column, [_overlapping(table, g, column, seconds) for g in games])
    if not times.are_absolute:
        for column in table.candidates.get("round", []):
            games = _parted(table, games, column, [_rounds(table, g, column, seconds) for g in games])
        games = _by_restarts(table, games, seconds)
    check_match_count(len(games))
    return games


def check_match_count(count: int) -> None:
    """Refuse a table of too many matches."""
    if count > MAX_MATCHES:
        raise InputError(f"the table is over the limit of {MAX_MATCHES:,} matches")


def games_named(table: Table) -> list[Game]:
    """One for each name in the match column, or with no such column one for the whole table."""
    places: dict[str | None, list[int]] = {}
    for place, name in enumerate(table.names["match"]):
        places.setdefault(name, []).append(place)
    if None in places and len(places) > 1:
        raise InputError(
            "the row names no match, though others do", f"line {table.rows[places[None][0]].line:,}"
        )
    check_match_count(len(places))
    return [Game(name or "", own) for name, own in places.items()]


def _parted(table: Table, games: list[Game], column: int, parts: list[list[Game]]) -> list[Game]:
    parted = [part for game in parts for part in game]
    if len(parted) > len(games):
        table.assumptions.append(
            f"The clock starts again for each value of {table.title(column)}, so each is read as a match "
            "of its own. --column match= keeps the whole table as one."
        )
    return parted


def _by_value(table: Table, game: Game, column: int) -> list[Game]:
    places: dict[str, list[int]] = {}
    for place in game.places:
        places.setdefault(table.rows[place].cell(column), []).append(place)
    return [game.part(f"{table.titles[column]} {value}", own) for value, own in places.items()]


def _overlaps(parts: Sequence[Game], seconds: Sequence[float]) -> int:
    """How many parts begin before the one before them is over."""
    own_times = ([seconds[place] for place in part.places] for part in parts)
    spans = sorted((min(times), max(times)) for times in own_times)
    return sum(later[0] < earlier[1] for earlier, later in pairwise(spans))


def _overlapping(table: Table, game: Game, column: int, seconds: Sequence[float]) -> list[Game]:
    parts = _by_value(table, game, column)
    return parts if _overlaps(parts, seconds) else [game]


def _rounds(table: Table, game: Game, column: int, seconds: Sequence[float]) -> list[Game]:
    """The game's rounds if each has its own clock, and otherwise the game."""
    rounds = _by_value(table, game, column)
    runs = [list(run) for _, run in groupby(game.places, lambda place: table.rows[place].cell(column))]
    if len(rounds) < 2 or 3 * _overlaps(rounds, seconds) < len(rounds) - 1:
        return [game]
    if len(runs) == len(rounds) or 2 * len(runs) > len(game.places):
        return rounds
    # Round numbers come round again, so there are several games. Each may yet have one clock.
    if 2 * sum(seconds[after[0]] < seconds[before[-1]] for before, after in pairwise(runs)) < len(runs) - 1:
        return [game]
    return [game.part(f"{table.titles[column]} {table.rows[run[0]].cell(column)}", run) for run in runs]


def _by_restarts(table: Table, games: list[Game], seconds: Sequence[float]) -> list[Game]:
    parted: list[Game] = []
    restarts: list[int] = []
    sorted_otherwise: list[int] = []
    is_chosen = "match" in table.options.columns
    for game in games:
        runs = _runs(game.places, seconds)
        own = _joined(table, runs)
        starts = {run[0] for run in own}
        restarts += [table.rows[run[0]].line for run in own[1:]]
        sorted_otherwise += [table.rows[run[0]].line for run in runs if run[0] not in starts]
        if len(own) == 1 or is_chosen:
            parted.append(game)
        else:
            parted += [game.part(f"game {number}", run) for number, run in enumerate(own, 1)]
        if len(runs) == 1 and _falls(game.places, seconds) and "match" not in table.columns:
            table.assumptions.append(
                "The rows are not in time order, and are taken to be one game. If they are several, name the "
                "column that tells them apart with --column match=HEADER."
            )
    if sorted_otherwise:
        table.assumptions.append(
            "Where time steps back, the rows are taken to be one game's, listed by team, player or weapon. "
            "If they are several games', name the column that tells them apart with --column match=HEADER."
        )
    if restarts and is_chosen:
        table.doubt(
            f"The clock starts again inside a match, at {table.places(restarts)}, which may invent chains. "
            "Leave out --column match to part the games there."
        )
    elif restarts:
        table.doubt(
            f"The clock starts again at {table.sheet.noun} {listed(restarts)}, so a new match begins there. "
            "--column match=HEADER names a column that tells games apart; --column match= keeps them as one."
        )
    return parted


def _falls(places: Sequence[int], seconds: Sequence[float]) -> dict[int, float]:
    """Where time goes against its usual direction, which may be backwards, and by what share of its span."""
    times = [seconds[place] for place in places]
    if times == sorted(times):
        return {}
    span = max(times) - min(times) or 1.0
    steps = [(later - earlier) / span for earlier, later in pairwise(times)]
    direction = -1 if sum(step < 0 for step in steps) > sum(step > 0 for step in steps) else 1
    return {at: -direction * step for at, step in enumerate(steps, 1) if -direction * step > _SMALLEST_FALL}


def _runs(places: list[int], seconds: Sequence[float]) -> list[list[int]]:
    """Stretches of rows between which the clock goes back to its start."""
    falls = _falls(places, seconds)
    times = [seconds[place] for place in places]
    returns = {at for start, at in pairwise([0, *falls]) if _is_return(times, start, at)}
    large = {at for at, size in falls.items() if size > _LARGEST_DISORDER}
    has_disorder = len(returns | large) < len(falls)
    if has_disorder and any(falls[at] < _SURE_RESTART for at in large - returns):
        return [places]
    cuts = [at for at in sorted(returns | large) if not _is_stray(times, at)]
    runs = [places[start:end] for start, end in pairwise([0, *cuts, len(places)])]
    lengths = sorted(map(len, runs))
    # A few rows out of place are no game.
    return runs if lengths[(len(runs) - 1) // 2] >= _FEWEST_ROWS_A_GAME else [places]


def _is_return(times: list[float], start: int, at: int) -> bool:
    """Whether a long run from `start` is mostly undone at `at`. So a short game ends, among longer ones."""
    return at - start >= _LONG_RUN and abs(times[at] - times[at - 1]) > 0.5 * abs(
        times[at - 1] - times[start]
    )


def _is_stray(times: list[float], at: int) -> bool:
    """Whether the step at `at` comes of a single row that is out of place."""
    fall = times[at - 1] - times[at]
    without_earlier = times[max(0, at - 2)] - times[at]
    without_later = times[at - 1] - times[min(at + 1, len(times) - 1)]
    return without_earlier * fall < 0 or without_later * fall < 0


def _joined(table: Table, runs: list[list[int]]) -> list[list[int]]:
    """Runs that are one game listed side by side become one."""
    if len(runs) == 1 or _is_sorted_by_column(table, runs):
        return [[place for run in runs for place in run]]
    games: list[list[int]] = []
    # The killers of the game so far, if it is made of sides.
    seen: set[str] | None = None
    for run in runs:
        side = _side(table, run)
        if side and seen and not side & seen:
            games[-1] += run
            seen |= side
        else:
            games.append(list(run))
            seen = side
    return games


def _side(table: Table, run: list[int]) -> set[str] | None:
    """The run's killers, if they hardly ever kill each other, as with one player or one team."""
    killers = table.names["killer"]
    victims = table.names["victim"]
    side = {killer for place in run if (killer := killers[place])}
    within = sum(victims[place] in side and killers[place] not in (None, victims[place]) for place in run)
    return side if 10 * within <= len(run) else None


def _is_sorted_by_column(table: Table, runs: list[list[int]]) -> bool:
    """Whether each step back comes with a new victim, agent or weapon, never seen before."""
    columns = [table.columns[role] for role in ("victim", "kind", "agent") if role in table.columns]
    columns += [column for column, title in enumerate(table.titles) if _SORTING_WORDS & set(words_of(title))]
    for column in columns:
        values = [[table.rows[place].cell(column) for place in run] for run in runs]
        blocks = [value for run in values for value, _ in groupby(run)]
        if len(set(blocks)) == len(blocks) <= sum(map(len, runs)) / 2:
            return True
    return False
