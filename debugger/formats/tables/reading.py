"""The steps from rows of text to matches, which are the same for every kind of table."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from msgspec import Struct
from msgspec.structs import replace

from debugger.formats.importing import Found, ImportOptions, check_match_number
from debugger.formats.tables.clocks import clock_step, read_clock, settle_unit
from debugger.formats.tables.columns import columns_of, is_guessed, missing_roles
from debugger.formats.tables.feeds import assemble, check_agents, check_cast, check_length
from debugger.formats.tables.games import Game, check_match_count, games_named, parted_by_clock
from debugger.formats.tables.players import find_the_world, read_teams, without_repeats
from debugger.formats.tables.sheet import Sheet, UnclearTable
from debugger.formats.tables.sifting import sift
from debugger.formats.tables.table import Table
from debugger.formats.tables.times import Times
from debugger.model.basics.errors import InputError
from debugger.model.basics.wording import listed


class _Checked(Struct, frozen=True):
    """A table in which nothing is left to refuse."""

    table: Table
    games: list[Game]
    times: Times


def read_sheets(sheets: Sequence[Sheet], options: ImportOptions) -> list[Found]:
    """Every match of every sheet. All are checked before any is made, so a refusal comes soon."""
    checked = []
    match_count = 0
    for sheet in sheets:
        with _naming_sheet(sheet, len(sheets)):
            checked.append(_checked(Table(sheet, options)))
        match_count += len(checked[-1].games)
        check_match_count(match_count)
    check_match_number(options.match_number, match_count)
    found = []
    for each in checked:
        with _naming_sheet(each.table.sheet, len(sheets)):
            found += _matches(each.table, each.games, each.times)
    return found


@contextmanager
def _naming_sheet(sheet: Sheet, sheet_count: int) -> Iterator[None]:
    try:
        yield
    except UnclearTable:
        raise
    except InputError as error:
        place = error.place.replace("line ", f"{sheet.noun} ", 1)
        raise InputError(
            error.cause, f"{sheet.source}, {place}".strip(", ") if sheet_count > 1 else place
        ) from None


def _checked(table: Table) -> _Checked:
    if table.rows:
        sift(table)
    _find_columns(table)
    _leave_out_nameless(table)
    if not table.rows:
        raise InputError("the table has no row of data below its header")
    check_agents(table)
    times = read_clock(table)
    table.read_names()
    find_the_world(table)
    games = parted_by_clock(table, games_named(table), times)
    for game in games:
        check_cast(table, game)
    times = settle_unit(table, times, [game.places for game in games])
    for game in games:
        check_length(table, game, times)
    read_teams(table)
    return _Checked(table, games, times)


def _matches(table: Table, games: list[Game], times: Times) -> list[Found]:
    step = clock_step(table, times)
    kept = without_repeats(table, [game.places for game in games], times)
    if table.doubts and table.options.may_ask:
        raise table.unclear(" ".join(table.doubts))
    return assemble(table, [Game(game.name, own) for game, own in zip(games, kept, strict=True)], times, step)


def _find_columns(table: Table) -> None:
    """Choose the columns again from the rows that are kept, since other events fill other columns."""
    chosen = table.options.columns
    table.columns = columns_of(table.titles, table.rows, chosen)
    if missing := missing_roles(table.columns, chosen):
        seen = (
            f"among {listed(map(repr, table.titles), 8)}" if table.header else "since there is no header row"
        )
        flags = " ".join(f"--column {role}=HEADER" for role in missing)
        cause = (
            f"no column for {listed(missing)} was recognised {seen}; name it with {flags}, or by its number"
        )
        line = (table.header or table.sheet.rows.row(0)).line
        raise table.unclear(cause, f"{table.sheet.noun} {line:,}" if line else "")
    for role in ("killer", "victim"):
        column = table.columns.get(role)
        if column is not None and role not in chosen and is_guessed(table.titles[column]):
            table.doubt(
                f"The {role} is taken from {table.title(column)}. --column {role}=HEADER names another."
            )


def _leave_out_nameless(table: Table) -> None:
    """Leave out the rows that name no player, such as totals."""
    if "victim" not in table.columns or not table.rows:
        return
    killers, victims = table.names_in(table.columns["killer"], table.columns["victim"])
    is_named = killers.astype(bool) | victims.astype(bool)
    if nameless := table.rows.lines[~is_named].tolist():
        table.keep(is_named)
        table.assumptions.append(
            f"Left out, as they name neither killer nor victim: {table.places(nameless)}."
        )


def preview(sheet: Sheet, options: ImportOptions) -> list[Found]:
    """What a table's first rows become under these options."""
    return read_sheets([sheet], replace(options, rules=None, may_ask=False, match_number=None))
