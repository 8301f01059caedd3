"""Values from JSON, workbooks and data frames, as the text that a CSV file would hold."""

import datetime
import re
from decimal import Decimal

# Half of a surrogate pair, which JSON can hold and no file can; and the sign that ends a grid's cells.
_UNFIT = re.compile("[\0\ud800-\udfff]")


def cell_of(value: object) -> str:
    """The value's text as a grid can hold it."""
    text = text_of(value)
    return text if text.isprintable() else _UNFIT.sub("\ufffd", text)


def text_of(value: object) -> str:
    """The cell's text. None, NaN and their like give an empty one."""
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.timedelta):
        seconds = Decimal(abs(value) // datetime.timedelta(microseconds=1)) / 1_000_000
        minutes, rest = divmod(seconds, 60)
        return f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}:{'0' * (rest < 10)}{rest:f}"
    text = str(value)
    return "" if text in ("None", "nan", "NaT", "<NA>") else text
