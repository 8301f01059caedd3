"""A table's time column as seconds. The whole column decides how each cell is read."""

import re
import unicodedata
from decimal import Decimal

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from debugger.formats.tables.grid import CELL_END, Cells, Mask, Places
from debugger.formats.tables.patterns import Groups, matched
from debugger.model.basics.errors import InputError
from debugger.model.basics.limits import MAX_SECONDS

_SECONDS_IN = {"s": Decimal(1), "ms": Decimal("0.001"), "us": Decimal("0.000001"), "min": Decimal(60)}
_UNIT_NAMES = {"ms": "milliseconds", "us": "microseconds", "min": "minutes"}
_DAY = 86_400
# September 2001 in epoch seconds, milliseconds, microseconds and nanoseconds.
_EPOCH_SIZES = ((10**18, 10**9), (10**15, 10**6), (10**12, 10**3), (10**9, 1))

_GROUPING = re.compile(r"[ '’](?<=\d.)(?=\d{3}(?!\d))")
# Cells from the first, for each decimal sign. The first choice is only there to be quick.
_NUMBERS = {
    point: re.compile(
        rf"(?:\d{{1,20}}+(?:[{point}]\d{{0,20}}+)?+\0"
        rf"|[-+]?(?:(?:\d{{1,20}}|[1-9]\d{{0,2}}(?:[{group}]\d{{3}}){{1,6}})(?:[{point}]\d{{0,20}})?"
        rf"|[{point}]\d{{1,20}})(?:e[-+]?\d{{1,2}})?\0)*+",
        re.I | re.ASCII,
    )
    for point, group in (".,", ",.")
}
_ROUNDED = re.compile(r"\0\d(?:[.,]\d{0,8})?e\+?\d+\0", re.I)
# Either m:ss.f and its like, in what pandas and logs put round it; or ISO 8601, as in PT1M3.5S.
_CLOCK = re.compile(
    r"(?:(?P<days>\d) days |\[)?(?P<minus>-)?(?:(?P<h>\d{1,3}):(?=\d?\d:))?(?P<m>\d{1,5}):(?P<s>\d\d)"
    r"(?:[.,](?P<part>\d{1,9}))?(?(h)(?: ?(?P<half>[ap])m)?)\]?"
    r"|PT(?=\d)(?:(?P<H>\d{1,3})H)?(?:(?P<M>\d{1,5})M)?(?:(?P<S>\d{1,7})(?:\.(?P<PART>\d{1,9}))?S)?",
    re.I,
)
_DATE = re.compile(
    r"(?P<first>\d{1,4})[-./](?P<second>\d{1,2})[-./](?P<third>\d{1,4})(?:,? +|[-T_])"
    r"(?P<h>\d{1,2})[:.](?P<m>\d\d)[:.](?P<s>\d\d)(?:[.,:](?P<part>\d{1,9}))? ?(?:(?P<half>[ap])m)?"
    r" ?(?:Z|UTC|GMT)?(?:(?:\+|(?P<minus>-))(?P<zone_h>\d\d):?(?P<zone_m>\d\d)?)?",
    re.I,
)

Seconds = NDArray[np.float64]


class Times(Struct, frozen=True):
    seconds: Seconds
    # They count from some far-off moment and not from the match's start.
    are_absolute: bool
    reading: str

    def in_order(self, places: Places) -> Places:
        """These rows by their times. Those that share a time keep their order."""
        return places[self.seconds[places].argsort(kind="stable")]


class TimeColumn(Struct, frozen=True):
    cells: Cells
    lines: Places

    def refuse(self, place: int, cause: str) -> InputError:
        cell = self.cells[place]
        return InputError(
            f"the time '{cell[:60]}' {cause}" if cell else "the time is missing", self.place(place)
        )

    def place(self, place: int) -> str:
        return f"line {self.lines[place]:,}"


def exact(seconds: Seconds) -> Seconds:
    """To the nanosecond, which rids a sum or a product of what binary fractions added to it."""
    return seconds.round(9)


def is_time(cell: str) -> bool:
    """Whether the cell is a time in any of the ways that are read."""
    return _is_number(cell) or _is_clock(cell) or _DATE.fullmatch(cell) is not None


def read_times(column: TimeColumn, unit: str | None, frame_rate: int, delimiter: str) -> Times:
    """As dates, clock times or numbers, whichever the first cell is."""
    first = column.cells[0]
    if _DATE.fullmatch(first):
        return Times(_dates(column), True, "dates")
    if _is_clock(first):
        seconds, is_sound = _clocks(column.cells)
        if (place := _count_sound(is_sound)) < len(column.cells):
            raise column.refuse(place, f"is not written like the first one, '{first}'")
        return _clock_times(seconds, first)
    numbers = _numbers(column, unit, delimiter)
    if unit == "frames":
        return Times(numbers.values / frame_rate, False, f"frames at {frame_rate} a second")
    if numbers.values.min() >= _EPOCH_SIZES[-1][0]:
        return Times(_epoch_times(column, numbers, unit), True, "epoch times")
    scale = _SECONDS_IN[unit or "s"]
    seconds = numbers.values if scale == 1 else exact(numbers.values * float(scale))
    return Times(seconds, False, _UNIT_NAMES.get(unit or "", "seconds"))


class _Numbers(Struct, frozen=True):
    # As Python writes them.
    texts: Cells
    values: Seconds


def _plainly(cells: Cells) -> str:
    """The cells' text with ASCII's digits and signs, and no spaces between thousands."""
    text = unicodedata.normalize("NFKC", cells.text).replace("−", "-")
    return _GROUPING.sub("", text) if any(sign in text for sign in " '’") else text


def _count_numbers(point: str, text: str) -> int:
    """How many cells come before the first that is no number with this decimal sign."""
    return text.count(CELL_END, 0, next(_NUMBERS[point].finditer(text)).end())


def _is_number(cell: str) -> bool:
    return any(_count_numbers(point, _plainly(Cells(cell + CELL_END))) for point in ".,")


def _numbers(column: TimeColumn, unit: str | None, delimiter: str) -> _Numbers:
    text = _plainly(column.cells)
    points = ".," if "." in text or "," in text else "."
    counts = {point: _count_numbers(point, text) for point in points}
    place = max(counts.values())
    if place < len(column.cells):
        raise column.refuse(
            place,
            "has another decimal sign than the rows above it"
            if _is_number(column.cells[place])
            else "cannot be read; write every row as seconds (63.5), m:ss.f (1:03.5) or a date and time",
        )
    whole = [_with_sign(point, text) for point in points if counts[point] == place]
    if np.array_equal(whole[0].values, whole[-1].values):
        return whole[0]
    return _settled(column, whole[0], whole[1], unit, delimiter)


def _with_sign(point: str, text: str) -> _Numbers:
    text = text.replace("," if point == "." else ".", "").replace(",", ".")
    return _Numbers(Cells(text), np.fromstring(text.replace(CELL_END, " "), sep=" "))


def _settled(
    column: TimeColumn, with_point: _Numbers, with_comma: _Numbers, unit: str | None, delimiter: str
) -> _Numbers:
    """Every separator has three digits after it, as in 1,234: it may mark thousands or decimals."""
    place = _count_sound(with_point.values == with_comma.values)
    has_comma = "," in column.cells[place]
    decimals, thousands = (with_comma, with_point) if has_comma else (with_point, with_comma)
    if unit in ("ms", "us", "frames"):
        return thousands
    if _is_ordered(decimals) != _is_ordered(thousands):
        return decimals if _is_ordered(decimals) else thousands
    if has_comma == (delimiter == ";") or not (has_comma or any(map(str.isdecimal, column.cells))):
        return decimals
    raise column.refuse(
        place,
        f"could be {Decimal(decimals.texts[place])} or {Decimal(thousands.texts[place])}; "
        "save the column with decimal points and without thousands separators",
    )


def _is_ordered(numbers: _Numbers) -> bool:
    steps = np.diff(numbers.values)
    return bool((steps >= 0).all() or (steps <= 0).all())


def _count_sound(is_sound: Mask) -> int:
    """How many rows come before the first that is not."""
    return int(np.append(is_sound, False).argmin())


def _epoch_times(column: TimeColumn, numbers: _Numbers, unit: str | None) -> Seconds:
    """From the earliest, since a float has too few digits for the times themselves."""
    text = CELL_END + column.cells.text
    if "e" in text.lower() and (rounded := _ROUNDED.search(text)):
        place = text.count(CELL_END, 0, rounded.start())
        raise column.refuse(place, "has been rounded by a spreadsheet; format the column as a number")
    earliest = Decimal(numbers.texts[int(numbers.values.argmin())])
    divisor = next(divisor for size, divisor in _EPOCH_SIZES if numbers.values.min() >= size)
    scale = float(_SECONDS_IN[unit]) if unit else 1 / divisor
    if "." not in text and "," not in text and numbers.values.max() < 2**53:
        return exact((numbers.values - float(earliest)) * scale)
    since = (Decimal(number) - earliest for number in numbers.texts)
    return exact(np.fromiter(since, float, len(numbers.texts)) * scale)


def _is_clock(cell: str) -> bool:
    return _CLOCK.fullmatch(cell) is not None and bool(_clocks(Cells(cell + CELL_END))[1].all())


def _clocks(cells: Cells) -> tuple[Seconds, Mask]:
    """The seconds, and which rows are sound. Both may end early, at a cell that is no clock's time."""
    groups = matched(_CLOCK, cells)
    minutes = groups.number("m")
    seconds = groups.number("s")
    is_sound = (seconds < 60) & ((minutes < 60) | ~groups.has("h")) & (groups.number("days") == 0)
    whole = (_hours(groups) + groups.number("H")) * 3600 + (minutes + groups.number("M")) * 60
    whole += seconds + groups.number("S")
    length = exact(whole + groups.fraction("part") + groups.fraction("PART"))
    return np.where(groups.has("minus"), 0 - length, length), is_sound


def _hours(groups: Groups) -> Places:
    hours = groups.number("h")
    return np.where(groups.has("half"), hours % 12 + 12 * groups.has("half", "p"), hours)


def _clock_times(seconds: Seconds, first: str) -> Times:
    """No match starts hours before its first row, so such times are times of day and may pass midnight."""
    earliest = seconds.min()
    latest = seconds.max()
    if latest < 4 * 3600 and not first.lower().endswith(("am", "pm")):
        return Times(seconds, False, "times on the match's clock")
    if latest - earliest > _DAY * 3 // 4 and earliest < 4 * 3600 and latest < _DAY:
        seconds = exact(seconds + _DAY * (seconds < _DAY // 2))
    return Times(seconds, True, "times of day")


def _dates(column: TimeColumn) -> Seconds:
    """From the first. Of day-first and month-first, the one that spans less time is right."""
    groups = matched(_DATE, column.cells)
    hours = _hours(groups)
    minutes = groups.number("m")
    seconds = groups.number("s")
    is_time_of_day = (hours < 24) & (minutes < 60) & (seconds < 60)
    zone = groups.number("zone_h") * 3600 + groups.number("zone_m") * 60
    into_day = hours * 3600 + minutes * 60 + seconds + np.where(groups.has("minus"), zone, -zone)
    readings = _readings_of_days(groups)
    counts = [_count_sound(is_day & is_time_of_day) for _, is_day in readings]
    if max(counts) < len(column.cells):
        raise column.refuse(max(counts), "is not a date like the first row's")
    part = groups.fraction("part")
    whole = [
        exact((days - days[0]) * _DAY + into_day + part)
        for (days, _), count in zip(readings, counts, strict=True)
        if count == len(column.cells)
    ]
    return min(whole, key=lambda times: min(MAX_SECONDS, float(np.ptp(times))))


def _readings_of_days(groups: Groups) -> list[tuple[Places, Mask]]:
    """Day first and month first, which are the same where the year comes first."""
    first = groups.number("first")
    second = groups.number("second")
    third = groups.number("third")
    has_year_first = groups.length("first") == 4
    if has_year_first.all():
        return [_days(first, second, third)]
    year = np.where(has_year_first, first, third + 2000 * (third < 100))
    return [
        _days(year, np.where(has_year_first, second, month), np.where(has_year_first, third, day))
        for day, month in ((first, second), (second, first))
    ]


def _days(year: Places, month: Places, day: Places) -> tuple[Places, Mask]:
    """Each date's number, and whether there is such a date."""
    months = (year - 1970) * 12 + month - 1
    # The day on which each month starts, from the earliest until after the latest.
    starts = np.arange(months.min(), months.max() + 2).astype("M8[M]").astype("M8[D]").astype(np.intp)
    months -= months.min()
    is_date = (year >= 1) & (month >= 1) & (month <= 12) & (day >= 1) & (day <= np.diff(starts)[months])
    return starts[months] + day - 1, is_date
