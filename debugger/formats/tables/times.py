"""A table's time column as seconds. The whole column decides how each cell is read."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import partial
from itertools import filterfalse, pairwise

from msgspec import Struct

from debugger.model.basics.errors import InputError
from debugger.model.basics.limits import MAX_SECONDS

_SECONDS_IN = {"s": Decimal(1), "ms": Decimal("0.001"), "us": Decimal("0.000001"), "min": Decimal(60)}
_DAY = 86_400
# September 2001 in epoch seconds, milliseconds, microseconds and nanoseconds.
_EPOCH_SIZES = ((10**18, 10**9), (10**15, 10**6), (10**12, 10**3), (10**9, 1))

_GROUPING = re.compile(r"(?<=\d)[ '’](?=\d{3}(?!\d))")
_NUMBER = {
    point: re.compile(
        rf"[-+]?(?:(?:\d{{1,20}}|[1-9]\d{{0,2}}(?:[{group}]\d{{3}}){{1,6}})(?:[{point}]\d{{0,20}})?"
        rf"|[{point}]\d{{1,20}})(?:e[-+]?\d{{1,2}})?",
        re.I | re.ASCII,
    )
    for point, group in (".,", ",.")
}
_PLAIN_NUMBERS = {point: re.compile(rf"(?:[0-9]{{1,20}}+(?:[{point}][0-9]{{0,20}}+)?\0)*+") for point in ".,"}
_CLOCK = re.compile(
    r"(-)?(?:(\d{1,3}):(?=[0-5]?\d:))?(\d{1,5}):([0-5]\d(?:[.,]\d{1,9})?)(?: ?([ap])m)?", re.I
)
_DATE = re.compile(
    r"(\d{1,4})[-./](\d{1,2})[-./](\d{1,4})(?:,? +|[-T_])(\d{1,2})[:.](\d\d)[:.](\d\d)(?:[.,:](\d{1,9}))?"
    r" ?(?:([ap])m)? ?(?:Z|UTC|GMT)?(?:([-+])(\d\d):?(\d\d)?)?",
    re.I,
)
# ISO 8601, as in PT1M3.5S.
_DURATION = re.compile(r"PT(?=\d)(?:(\d{1,3})H)?(?:(\d{1,5})M)?(?:(\d{1,7}(?:\.\d{1,9})?)S)?", re.I)
# What pandas and logs put round a clock's time.
_DRESSING = re.compile(r"^0 days |^\[|\]$")

Parse = Callable[[str], Decimal | None]


class Times(Struct, frozen=True):
    seconds: list[Decimal]
    # They count from some far-off moment and not from the match's start.
    are_absolute: bool
    reading: str


class TimeColumn(Struct, frozen=True):
    cells: Sequence[str]
    lines: Sequence[int]

    def refuse(self, place: int, cause: str) -> InputError:
        cell = self.cells[place]
        return InputError(
            f"the time '{cell[:60]}' {cause}" if cell else "the time is missing", self.place(place)
        )

    def place(self, place: int) -> str:
        return f"line {self.lines[place]:,}"


def is_time(cell: str) -> bool:
    """Whether the cell is a time in any of the ways that are read."""
    is_number = any(_number(point, cell) is not None for point in ".,")
    return is_number or _clock(cell) is not None or _DATE.fullmatch(cell) is not None


def read_times(column: TimeColumn, unit: str | None, frame_rate: int, delimiter: str) -> Times:
    """As dates, clock times or numbers, whichever the first cell is."""
    first = column.cells[0]
    if _DATE.fullmatch(first):
        return Times(_dates(column), True, "dates")
    if _clock(first) is not None:
        return _clock_times(_clocks(column), first)
    values = _numbers(column, unit, delimiter)
    smallest = min(values)
    if unit != "frames" and smallest >= _EPOCH_SIZES[-1][0]:
        _refuse_rounded(column)
        divisor = next(divisor for size, divisor in _EPOCH_SIZES if smallest >= size)
        scale = _SECONDS_IN[unit] if unit else Decimal(1) / divisor
        return Times([value * scale for value in values], True, "epoch times")
    if unit == "frames":
        return Times([value / frame_rate for value in values], False, f"frames at {frame_rate} a second")
    scale = _SECONDS_IN[unit or "s"]
    names = {"ms": "milliseconds", "us": "microseconds", "min": "minutes"}
    return Times(
        values if scale == 1 else [value * scale for value in values], False, names.get(unit or "", "seconds")
    )


def _parsed(cells: Sequence[str], parse: Parse) -> list[Decimal]:
    """The values up to the first cell that cannot be read so."""
    values: list[Decimal] = []
    for cell in cells:
        if (value := parse(cell)) is None:
            break
        values.append(value)
    return values


def _refuse_odd(column: TimeColumn, usual: re.Pattern[str], parse: Parse, cause: str) -> None:
    """Matching a cell is much quicker than reading it, so the cells that are not `usual` are tried first."""
    for cell in filterfalse(usual.fullmatch, column.cells):
        if parse(cell) is None:
            raise column.refuse(column.cells.index(cell), cause)


def _number(point: str, cell: str) -> Decimal | None:
    text = _GROUPING.sub("", unicodedata.normalize("NFKC", cell)).replace("−", "-")
    if not _NUMBER[point].fullmatch(text):
        return None
    return Decimal(text.replace("," if point == "." else ".", "").replace(",", "."))


def _numbers(column: TimeColumn, unit: str | None, delimiter: str) -> list[Decimal]:
    plain = _count_plain(column.cells)
    ends = {point: _count_numbers(point, column.cells, plain[point]) for point in ".,"}
    place = max(ends.values())
    if place < len(column.cells):
        is_number = any(_number(point, column.cells[place]) is not None for point in ".,")
        raise column.refuse(
            place,
            "has another decimal sign than the rows above it"
            if is_number
            else "cannot be read; write every row as seconds (63.5), m:ss.f (1:03.5) or a date and time",
        )
    whole = [_values(point, column.cells, plain[point]) for point, end in ends.items() if end == place]
    if whole[0] == whole[-1]:
        return whole[0]
    return _settled(column, whole[0], whole[1], unit, delimiter)


def _count_plain(cells: Sequence[str]) -> dict[str, int]:
    """For each decimal sign, how many cells from the first hold only digits and it. One search finds them."""
    text = "\0".join(cells) + "\0"
    # A cell of JSON may itself hold the separator.
    is_parted = text.count("\0") == len(cells)
    found = {point: pattern.match(text) for point, pattern in _PLAIN_NUMBERS.items()}
    return {point: text.count("\0", 0, run.end()) if run and is_parted else 0 for point, run in found.items()}


def _count_numbers(point: str, cells: Sequence[str], plain: int) -> int:
    """How many cells come before the first that is no number with this decimal sign."""
    wrong = (place for place in range(plain, len(cells)) if _number(point, cells[place]) is None)
    return next(wrong, len(cells))


def _values(point: str, cells: Sequence[str], plain: int) -> list[Decimal]:
    """The values of cells that are all numbers with this decimal sign."""
    values = [Decimal(cell.replace(",", ".")) for cell in cells[:plain]]
    return values + _parsed(cells[plain:], partial(_number, point))


def _settled(
    column: TimeColumn, with_point: list[Decimal], with_comma: list[Decimal], unit: str | None, delimiter: str
) -> list[Decimal]:
    """Every separator has three digits after it, as in 1,234: it may mark thousands or decimals."""
    place = next(p for p, pair in enumerate(zip(with_point, with_comma, strict=True)) if pair[0] != pair[1])
    has_comma = "," in column.cells[place]
    decimals, thousands = (with_comma, with_point) if has_comma else (with_point, with_comma)
    if unit in ("ms", "us", "frames"):
        return thousands
    if _is_ordered(decimals) != _is_ordered(thousands):
        return decimals if _is_ordered(decimals) else thousands
    if has_comma == (delimiter == ";") or not (has_comma or any(c.isdecimal() for c in column.cells)):
        return decimals
    raise column.refuse(
        place,
        f"could be {decimals[place]} or {thousands[place]}; "
        "save the column with decimal points and without thousands separators",
    )


def _is_ordered(values: list[Decimal]) -> bool:
    return all(a <= b for a, b in pairwise(values)) or all(a >= b for a, b in pairwise(values))


def _refuse_rounded(column: TimeColumn) -> None:
    for place, cell in enumerate(column.cells):
        if re.fullmatch(r"\d(?:[.,]\d{0,8})?e\+?\d+", cell, re.I):
            raise column.refuse(place, "has been rounded by a spreadsheet; format the column as a number")


def _clocks(column: TimeColumn) -> list[Decimal]:
    cause = f"is not written like the first one, '{column.cells[0]}'"
    _refuse_odd(column, _CLOCK, _clock, cause)
    values = _parsed(column.cells, _clock)
    if len(values) < len(column.cells):
        raise column.refuse(len(values), cause)
    return values


def _clock(cell: str) -> Decimal | None:
    if length := _DURATION.fullmatch(cell):
        return int(length[1] or 0) * 3600 + int(length[2] or 0) * 60 + Decimal(length[3] or 0)
    if (found := _CLOCK.fullmatch(_DRESSING.sub("", cell))) is None:
        return None
    minus, hours, minutes, seconds, half = found.groups()
    if half and hours is None:
        return None
    value = _hour(int(hours or 0), half) * 3600 + int(minutes) * 60 + Decimal(seconds.replace(",", "."))
    return -value if minus else value


def _hour(hour: int, half: str | None) -> int:
    return hour if half is None else hour % 12 + (12 if half.lower() == "p" else 0)


def _clock_times(values: list[Decimal], first: str) -> Times:
    """No match starts hours before its first row, so such times are times of day and may pass midnight."""
    if max(values) < 4 * 3600 and not first.lower().endswith(("am", "pm")):
        return Times(values, False, "times on the match's clock")
    passes_midnight = (
        max(values) - min(values) > _DAY * 3 // 4 and min(values) < 4 * 3600 and max(values) < _DAY
    )
    if passes_midnight:
        values = [value + _DAY if value < _DAY // 2 else value for value in values]
    return Times(values, True, "times of day")


def _dates(column: TimeColumn) -> list[Decimal]:
    """Only differences matter, so of day-first and month-first the one that spans less time is right."""
    cause = "is not a date like the first row's"
    _refuse_odd(column, _DATE, partial(_date, True), cause)
    day_first = _parsed(column.cells, partial(_date, True))
    month_first = _parsed(column.cells, partial(_date, False))
    whole = [values for values in (day_first, month_first) if len(values) == len(column.cells)]
    if not whole:
        raise column.refuse(max(len(day_first), len(month_first)), cause)
    return min(whole, key=lambda values: min(MAX_SECONDS, max(values) - min(values)))


def _date(day_first: bool, cell: str) -> Decimal | None:
    if (found := _DATE.fullmatch(cell)) is None:
        return None
    year, month, day, hour, minute, second = map(int, found.groups()[:6])
    fraction, half, sign, zone_hours, zone_minutes = found.groups()[6:]
    if len(found[1]) < 4:
        year, month, day = (day, month, year) if day_first else (day, year, month)
        year += 2000 if year < 100 else 0
    try:
        moment = datetime(year, month, day, _hour(hour, half), minute, second, tzinfo=UTC)
    except ValueError:
        return None
    zone = (int(zone_hours or 0) * 3600 + int(zone_minutes or 0) * 60) * (-1 if sign == "-" else 1)
    whole = (moment - datetime(2000, 1, 1, tzinfo=UTC)) // timedelta(seconds=1) - zone
    return whole + Decimal(f"0.{fraction or 0}")
