"""Which clock of a table to go by, what it counts, and how finely."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

import numpy as np
from msgspec.structs import replace

from debugger.formats.importing import DEFAULT_FRAME_RATE
from debugger.formats.tables.grid import Places
from debugger.formats.tables.headers import unit_of, words_of
from debugger.formats.tables.patterns import matched
from debugger.formats.tables.table import Table
from debugger.formats.tables.times import Seconds, TimeColumn, Times, exact, read_times
from debugger.model.basics.errors import InputError
from debugger.model.basics.wording import number

_USUAL_RATES = (10, 15, 20, 24, 25, 30, 32, 50, 60, 64, 100, 120, 128, 144, 240)
_ROWS_COMPARED = 1_000
_MOST_CLOCKS_COMPARED = 4
_SUSPICIOUS_SECONDS = 6 * 3600
_WHOLE_MINUTE = re.compile(r"(?P<m>\d+):(?P<s>\d\d):00( ?AM)?", re.I)
# No match is over in this many seconds, and few last this many minutes.
_SHORTEST_MATCH = 100


def read_clock(table: Table) -> Times:
    """The rows' times. A count of ticks takes its rate from whatever else the table holds."""
    options = table.options
    column = table.columns["time"]
    others = [other for other in table.candidates.get("time", []) if other != column]
    is_free = "time" not in options.columns and options.time_unit is None
    ticks = next((other for other in others if unit_of(table.titles[other]) == "frames"), None)
    if _unit(table, column) == "frames":
        rate = _tick_rate(table, column, others)
        if rate is None and is_free:
            # A rate that cannot be known is worse than any clock that runs as steadily.
            usable = (other for other in others if _is_as_steady(table, other, column))
            column = next(usable, column)
        if rate is None and _unit(table, column) == "frames":
            table.doubt(
                f"The table does not say how fast {table.title(column)} counts, so it is read at "
                f"{DEFAULT_FRAME_RATE} a second. If the game ran at another rate, every gap is wrong. "
                "Give the rate with --frame-rate HZ."
            )
    elif is_free and ticks is not None and _is_better(table, ticks, column):
        column = ticks if _tick_rate(table, ticks, [column]) else column
    table.columns["time"] = column
    cells = TimeColumn(table.rows.cells(column), table.rows.lines)
    rate = table.guess.frame_rate or DEFAULT_FRAME_RATE
    times = read_times(cells, _unit(table, column), rate, table.sheet.delimiter)
    return _counting_up(table, _as_typed(table, cells, times))


def settle_unit(table: Table, times: Times, games: Sequence[Places]) -> Times:
    """Plain numbers are seconds, unless no match could have been played so. A game lists its rows' places."""
    column = table.columns["time"]
    if times.reading != "seconds" or _unit(table, column) is not None:
        return times
    gaps = exact(np.concatenate([np.diff(np.sort(times.seconds[game])) for game in games[:_ROWS_COMPARED]]))
    gaps = gaps[gaps > 0]
    last = times.seconds.max()
    is_whole = _moves_in_steps(times.seconds, 1)
    if last > _SUSPICIOUS_SECONDS and is_whole and len(gaps) >= 2 and np.median(gaps) > 600:
        table.doubt(
            f"The times are read as milliseconds, since as seconds they would span {last / 3600:,.0f} hours. "
            "Confirm it with --time-unit ms, or give another unit."
        )
        table.guess = replace(table.guess, time_unit="ms")
        return Times(times.seconds / 1000, False, "milliseconds")
    if last > _SUSPICIOUS_SECONDS:
        table.doubt(
            f"As seconds, the times span {last / 3600:,.0f} hours. For milliseconds, use --time-unit ms."
        )
    if not table.is_kill_feed or last >= _SHORTEST_MATCH or len(gaps) < 9:
        return times
    brief = f"as seconds, {len(times.seconds):,} kills would all fall in the first {number(float(last))} s"
    if not is_whole and last > 15 and np.median(gaps) < 2 and _victims_return_at_once(table, times, games):
        table.doubt(
            f"The times are read as minutes, since {brief}. Confirm it with --time-unit min, "
            "or use --time-unit s."
        )
        table.guess = replace(table.guess, time_unit="min")
        return Times(exact(times.seconds * 60), False, "minutes")
    if np.median(gaps) < 3:
        table.doubt(f"The times are read as seconds; but {brief}. For minutes, use --time-unit min.")
    return times


def clock_step(table: Table, times: Times) -> float | None:
    """The seconds to which a kill feed's times are known, where that is too coarse to ignore."""
    if not table.is_kill_feed or times.reading.startswith("frames") or len(times.seconds) < 2:
        return None
    for step in ("60", "6", "1", "0.6") if times.reading == "minutes" else ("1",):
        if _moves_in_steps(times.seconds, float(step)):
            table.assumptions.append(
                f"The clock moves in steps of {step} s, so it cannot decide a gap that is within {step} s of "
                "ChainTimeLimit. Such gaps count as written; check lists them, and the lab draws a band."
            )
            return float(step)
    return None


def _moves_in_steps(seconds: Seconds, step: float) -> bool:
    return np.array_equal(exact((seconds / step).round() * step), seconds)


def _unit(table: Table, column: int) -> str | None:
    return table.options.time_unit or unit_of(table.titles[column])


def _first_values(table: Table, column: int) -> list[float]:
    """In seconds, or in ticks; empty if the column cannot be read."""
    rows = table.rows[:_ROWS_COMPARED]
    cells = TimeColumn(rows.cells(column), rows.lines)
    try:
        times = read_times(cells, unit_of(table.titles[column]), 1, table.sheet.delimiter)
    except InputError:
        return []
    return list(map(float, times.seconds))


def _turns(values: Sequence[float]) -> int:
    """How often the values go against their usual direction."""
    steps = [later - earlier for earlier, later in pairwise(values)]
    return min(sum(step < 0 for step in steps), sum(step > 0 for step in steps))


def _is_as_steady(table: Table, column: int, ticks: int) -> bool:
    values = _first_values(table, column)
    is_clock = len(set(values)) > len(values) // 2 and unit_of(table.titles[column]) != "frames"
    return is_clock and _turns(values) <= _turns(_first_values(table, ticks))


def _is_better(table: Table, ticks: int, column: int) -> bool:
    """Ticks beat a clock of whole seconds, and one that starts again with each round."""
    values = _first_values(table, column)
    counts = _first_values(table, ticks)
    return bool(counts) and (all(map(float.is_integer, values)) or _turns(values) > _turns(counts))


def _tick_rate(table: Table, ticks: int, clocks: Sequence[int]) -> int | None:
    """The rate that was given, or else the one that the table shows. It becomes the table's frame rate."""
    given = table.options.frame_rate
    counts = _first_values(table, ticks)
    stated = [(column, _stated_rate(table, column)) for column in table.candidates.get("rate", [])]
    measured = (
        (column, _measured_rate(counts, _first_values(table, column)))
        for column in clocks[:_MOST_CLOCKS_COMPARED]
        if unit_of(table.titles[column]) != "frames"
    )
    column, rate = next((found for found in (*stated, *measured) if found[1]), (ticks, None))
    if rate is not None and rate != given:
        shown = f"{table.title(column)} shows that {table.title(ticks)} counts {rate} a second"
        table.assumptions.append(
            f"{shown}, but it is read at {given}, as --frame-rate asks."
            if given
            else f"{shown}, and it is read so. --frame-rate HZ gives another rate."
        )
    table.guess = replace(table.guess, frame_rate=given or rate)
    return given or rate


def _stated_rate(table: Table, column: int) -> int | None:
    rates = {cell.removesuffix(".0") for cell in table.column(column).values}
    if len(rates) > 1 and table.options.frame_rate is None:
        name = table.flag_name(column)
        raise table.unclear(f"the rows have different tick rates; read each with --where {name}=RATE")
    rate = rates.pop()
    return int(rate) if re.fullmatch(r"[1-9]\d{0,2}|1000", rate, re.ASCII) else None


def _measured_rate(ticks: Sequence[float], seconds: Sequence[float]) -> int | None:
    """The one rate at which most steps from row to row agree. A round's clock may restart, or count down."""
    steps = [
        (abs(to_tick - from_tick), abs(to_second - from_second))
        for (from_tick, from_second), (to_tick, to_second) in pairwise(zip(ticks, seconds, strict=False))
        if to_tick != from_tick and to_second != from_second
    ]
    if not steps:
        return None
    slack = 1.0 if all(map(float.is_integer, seconds)) else 0.11
    rates = {*_USUAL_RATES, round(median(count / time for count, time in steps))} & set(range(2, 1001))

    def misses(rate: int) -> tuple[int, float]:
        errors = [abs(count / rate - time) for count, time in steps]
        near = [error for error in errors if error < slack]
        return len(errors) - len(near), sum(near) * (1 if rate in _USUAL_RATES else 2)

    best = min(sorted(rates), key=misses)
    agreeing = len(steps) - misses(best)[0]
    return best if agreeing >= max(2, 0.4 * len(steps)) else None


def _as_typed(table: Table, cells: TimeColumn, times: Times) -> Times:
    """Excel takes a typed 1:03 for an hour and three minutes."""
    if table.options.time_unit or len(cells.cells) < 3 or not all(map(_WHOLE_MINUTE.fullmatch, cells.cells)):
        return times
    table.doubt(
        f"Every time ends in :00, as when a spreadsheet has taken m:ss for h:mm, so '{cells.cells[0]}' "
        "is read as minutes and seconds. --time-unit s reads them as written."
    )
    typed = matched(_WHOLE_MINUTE, cells.cells)
    return Times(typed.number("m") * 60.0 + typed.number("s"), False, "times on the match's clock")


def _counting_up(table: Table, times: Times) -> Times:
    column = table.columns["time"]
    words = set(words_of(table.titles[column]))
    falls = np.count_nonzero(np.diff(times.seconds) < 0)
    is_falling_clock = "clock" in words and 2 * falls > len(times.seconds) and not times.are_absolute
    if not (is_falling_clock or words & {"left", "remaining"}):
        return times
    table.assumptions.append(f"The clock in {table.title(column)} is taken to count down.")
    return replace(times, seconds=exact(times.seconds.max() + 1 - times.seconds))


def _victims_return_at_once(table: Table, times: Times, games: Sequence[Places]) -> bool:
    """Whether, read as seconds, several players keep dying faster than they could respawn and fight."""
    lives: list[float] = []
    victims = set()
    for game in games[:_ROWS_COMPARED]:
        died: dict[str, float] = {}
        places = times.in_order(game)
        for victim, time in zip(table.names["victim"][places], times.seconds[places].tolist(), strict=True):
            if victim in died:
                lives.append(time - died[victim])
                victims.add(victim)
            if victim:
                died[victim] = time
    return len(victims) >= 3 and round(median(lives), 9) < 10
