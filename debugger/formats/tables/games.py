"""Parts a table's rows into the games that they come from, so that no two are laid over each other."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from msgspec import Struct

from debugger.formats.importing import MAX_MATCHES
from debugger.formats.tables.grid import Column, Mask, Places
from debugger.formats.tables.headers import words_of
from debugger.formats.tables.table import Table
from debugger.formats.tables.times import Seconds, Times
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
    places: Places

    def part(self, name: str, places: Places) -> "Game":
        return Game(f"{self.name}, {name}".removeprefix(", "), places)


def parted_by_clock(table: Table, games: list[Game], times: Times) -> list[Game]:
    """The games, parted by any column whose values overlap in time, and then where the clock restarts."""
    if table.options.columns.get("match") == "":
        return games
    seconds = times.seconds
    for column in table.candidates.get("match", []) + table.candidates.get("game", []):
        if column != table.columns.get("match"):
            games = _parted(table, games, column, (_overlapping(table, g, column, seconds) for g in games))
    if not times.are_absolute:
        for column in table.candidates.get("round", []):
            games = _parted(table, games, column, (_rounds(table, g, column, seconds) for g in games))
        games = _by_restarts(table, games, seconds)
    return games


def check_match_count(count: int) -> None:
    """Refuse a table of too many matches."""
    if count > MAX_MATCHES:
        raise InputError(f"the table is over the limit of {MAX_MATCHES:,} matches")


def games_named(table: Table) -> list[Game]:
    """One for each name in the match column, or with no such column one for the whole table."""
    names = table.names["match"]
    everything = np.arange(len(names))
    is_named = names.astype(bool)
    if not is_named.any():
        return [Game("", everything)]
    if not is_named.all():
        raise InputError(
            "the row names no match, though others do", f"line {table.rows.lines[~is_named][0]:,}"
        )
    return [Game(names[own[0]], own) for own in _groups(everything, Column.of(names.tolist()).codes)]


def _groups(places: Places, codes: Places) -> list[Places]:
    """The places that share a code, in the order of their first rows."""
    order = codes.argsort(kind="stable")
    return sorted(_cut(places[order], _changes(codes[order])), key=lambda own: int(own[0]))


def _changes(codes: Places) -> Places:
    """Where a code is not the one before."""
    return np.flatnonzero(np.diff(codes)) + 1


def _cut(places: Places, cuts: Places) -> list[Places]:
    """Each part is to be a match, so too many are refused before any is made."""
    check_match_count(len(cuts) + 1)
    return np.split(places, cuts)


def _parted(table: Table, games: list[Game], column: int, parts: Iterable[list[Game]]) -> list[Game]:
    parted: list[Game] = []
    for own in parts:
        parted += own
        check_match_count(len(parted))
    if len(parted) > len(games):
        table.assumptions.append(
            f"The clock starts again for each value of {table.title(column)}, so each is read as a match "
            "of its own. --column match= keeps the whole table as one."
        )
    return parted


def _parts(table: Table, game: Game, column: int, parts: list[Places]) -> list[Game]:
    """Each is named after what its rows hold in the column."""
    cells = table.column(column)
    return [game.part(f"{table.titles[column]} {cells.values[cells.codes[own[0]]]}", own) for own in parts]


def _overlaps(codes: Places, times: Seconds) -> Mask:
    """For each value of a column but the earliest, whether it begins before the one before it is over."""
    order = codes.argsort(kind="stable")
    starts = np.append(0, _changes(codes[order]))
    firsts = np.minimum.reduceat(times[order], starts)
    lasts = np.maximum.reduceat(times[order], starts)
    by_time = np.lexsort((lasts, firsts))
    return firsts[by_time][1:] < lasts[by_time][:-1]


def _overlapping(table: Table, game: Game, column: int, seconds: Seconds) -> list[Game]:
    codes = table.column(column).codes[game.places]
    if (codes == codes[0]).all() or not _overlaps(codes, seconds[game.places]).any():
        return [game]
    return _parts(table, game, column, _groups(game.places, codes))


def _rounds(table: Table, game: Game, column: int, seconds: Seconds) -> list[Game]:
    """The game's rounds if each has its own clock, and otherwise the game."""
    codes = table.column(column).codes[game.places]
    times = seconds[game.places]
    overlaps = _overlaps(codes, times)
    if not len(overlaps) or 3 * overlaps.sum() < len(overlaps):
        return [game]
    changes = _changes(codes)
    if len(changes) == len(overlaps) or 2 * (len(changes) + 1) > len(codes):
        return _parts(table, game, column, _groups(game.places, codes))
    # Round numbers come round again, so there are several games. Each may yet have one clock.
    if 2 * (times[changes] < times[changes - 1]).sum() < len(changes):
        return [game]
    return _parts(table, game, column, _cut(game.places, changes))


def _by_restarts(table: Table, games: list[Game], seconds: Seconds) -> list[Game]:
    parted: list[Game] = []
    restarts: list[int] = []
    is_sorted_otherwise = False
    is_chosen = "match" in table.options.columns
    for game in games:
        falls, sizes = _falls(seconds[game.places])
        cuts = _cuts(seconds[game.places], falls, sizes) if len(falls) else falls
        starts = _new_games(table, game.places, cuts)
        restarts += table.rows.lines[game.places[starts]].tolist()
        is_sorted_otherwise |= len(starts) < len(cuts)
        if not len(starts) or is_chosen:
            parted.append(game)
        else:
            parted += [
                game.part(f"game {number}", run) for number, run in enumerate(_cut(game.places, starts), 1)
            ]
        check_match_count(len(parted))
        if len(falls) and not len(cuts) and "match" not in table.columns:
            table.assumptions.append(
                "The rows are not in time order, and are taken to be one game. If they are several, name the "
                "column that tells them apart with --column match=HEADER."
            )
    if is_sorted_otherwise:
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


def _falls(times: Seconds) -> tuple[Places, Seconds]:
    """Where time goes against its usual direction, which may be backwards, and by what share of its span."""
    steps = np.diff(times) / (np.ptp(times) or 1.0)
    against = steps if np.count_nonzero(steps < 0) > np.count_nonzero(steps > 0) else -steps
    is_fall = against > _SMALLEST_FALL
    return np.flatnonzero(is_fall) + 1, against[is_fall]


def _cuts(times: Seconds, falls: Places, sizes: Seconds) -> Places:
    """The falls at which the clock goes back to its start. They cut the rows into *runs*."""
    is_return = _are_returns(times, falls)
    is_large = sizes > _LARGEST_DISORDER
    has_disorder = not (is_return | is_large).all()
    if has_disorder and (sizes[is_large & ~is_return] < _SURE_RESTART).any():
        return falls[:0]
    cuts = falls[(is_return | is_large) & ~_are_strays(times, falls)]
    lengths = np.sort(np.diff(cuts, prepend=0, append=len(times)))
    # A few rows out of place are no game.
    return cuts if lengths[len(cuts) // 2] >= _FEWEST_ROWS_A_GAME else falls[:0]


def _are_returns(times: Seconds, falls: Places) -> Mask:
    """Whether each mostly undoes a long run since the last. So a short game ends, among longer ones."""
    starts = np.append(0, falls[:-1])
    is_undone = abs(times[falls] - times[falls - 1]) > 0.5 * abs(times[falls - 1] - times[starts])
    return np.asarray(is_undone & (falls - starts >= _LONG_RUN))


def _are_strays(times: Seconds, falls: Places) -> Mask:
    """Whether each comes of a single row that is out of place."""
    fall = times[falls - 1] - times[falls]
    without_earlier = times.take(falls - 2, mode="clip") - times[falls]
    without_later = times[falls - 1] - times.take(falls + 1, mode="clip")
    return np.asarray((without_earlier * fall < 0) | (without_later * fall < 0))


def _new_games(table: Table, places: Places, cuts: Places) -> Places:
    """The cuts at which a game begins. Runs that are one game listed side by side stay together."""
    if not len(cuts) or _is_sorted_by_column(table, places, cuts):
        return cuts[:0]
    killers = table.names["killer"][places].tolist()
    victims = table.names["victim"][places].tolist()
    is_new = []
    # The killers of the game so far, if it is made of sides.
    seen: set[str] | None = None
    for start, end in pairwise([0, *cuts.tolist(), len(places)]):
        side = _side(killers[start:end], victims[start:end])
        if side and seen and not side & seen:
            is_new.append(False)
            seen |= side
        else:
            is_new.append(True)
            seen = side
    return cuts[is_new[1:]]


def _side(killers: list[str | None], victims: list[str | None]) -> set[str] | None:
    """A run's killers, if they hardly ever kill each other, as with one player or one team."""
    side = set(filter(None, killers))
    within = [
        victim in side and killer not in (None, victim)
        for killer, victim in zip(killers, victims, strict=True)
    ]
    return side if 10 * sum(within) <= len(within) else None


def _is_sorted_by_column(table: Table, places: Places, cuts: Places) -> bool:
    """Whether each step back comes with a new victim, agent or weapon, never seen before."""
    columns = [table.columns[role] for role in ("victim", "kind", "agent") if role in table.columns]
    columns += [column for column, title in enumerate(table.titles) if _SORTING_WORDS & set(words_of(title))]
    for column in columns:
        codes = table.column(column).codes[places]
        starts_block = np.diff(codes, prepend=-1) != 0
        starts_block[cuts] = True
        blocks = codes[starts_block].tolist()
        if len(set(blocks)) == len(blocks) <= len(places) / 2:
            return True
    return False
