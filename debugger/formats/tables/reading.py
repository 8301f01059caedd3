"""The steps from rows of text to matches, which are the same for every kind of table."""

from collections.abc import Sequence

from msgspec.structs import replace

from debugger.formats.importing import Found, ImportOptions
from debugger.formats.tables.clocks import clock_step, read_clock, settle_unit
from debugger.formats.tables.columns import columns_of, is_guessed, missing_roles
from debugger.formats.tables.feeds import assemble, check_agents, check_game
from debugger.formats.tables.games import Game, check_match_count, games_named, parted_by_clock
from debugger.formats.tables.names import name_in
from debugger.formats.tables.players import find_the_world, without_repeats
from debugger.formats.tables.sheet import Sheet, UnclearTable
from debugger.formats.tables.sifting import sift
from debugger.formats.tables.table import Table
from debugger.model.basics.errors import InputError
from debugger.model.basics.wording import listed


def read_sheets(sheets: Sequence[Sheet], options: ImportOptions) -> list[Found]:
    """Every match of every sheet."""
    found: list[Found] = []
    for sheet in sheets:
        try:
            found += _read(Table(sheet, options))
        except UnclearTable:
            raise
        except InputError as error:
            place = error.place.replace("line ", f"{sheet.noun} ", 1)
            raise InputError(
                error.cause, f"{sheet.source}, {place}".strip(", ") if sheets[1:] else place
            ) from None
        check_match_count(len(found))
    return found


def _read(table: Table) -> list[Found]:
    if table.rows:
        sift(table)
    _find_columns(table)
    _leave_out_nameless(table)
    if not table.rows:
        raise InputError("the table has no row of data below its header")
    # What can refuse a cell comes first, so that a long table is refused soon.
    check_agents(table)
    times = read_clock(table)
    table.read_names()
    find_the_world(table)
    games = games_named(table)
    games = parted_by_clock(table, games, times)
    times = settle_unit(table, times, [game.places for game in games])
    for game in games:
        check_game(table, game, times)
    step = clock_step(table, times)
    kept = without_repeats(table, [game.places for game in games], times.seconds)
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
        line = (table.header or table.sheet.rows[0]).line
        raise table.unclear(cause, f"{table.sheet.noun} {line:,}" if line else "")
    for role in ("killer", "victim"):
        column = table.columns.get(role)
        if column is not None and role not in chosen and is_guessed(table.titles[column]):
            table.doubt(
                f"The {role} is taken from {table.title(column)}. --column {role}=HEADER names another."
            )


def _leave_out_nameless(table: Table) -> None:
    """Leave out the rows that name no player, such as totals."""
    if "victim" not in table.columns:
        return
    killer = table.columns["killer"]
    victim = table.columns["victim"]
    if not (_ever_nameless(table, victim) and _ever_nameless(table, killer)):
        return
    nameless = {row.line for row in table.rows if not (name_in(row, killer) or name_in(row, victim))}
    if nameless:
        table.rows = [row for row in table.rows if row.line not in nameless]
        table.assumptions.append(
            f"Left out, as they name neither killer nor victim: {table.places(sorted(nameless))}."
        )


def _ever_nameless(table: Table, column: int) -> bool:
    return None in {name_in(row, column) for row in table.first_rows(column)}


def preview(sheet: Sheet, options: ImportOptions) -> list[Found]:
    """What a table's first rows become under these options."""
    return read_sheets([sheet], replace(options, rules=None, may_ask=False))
