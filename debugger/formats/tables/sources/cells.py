"""Values from JSON, workbooks and data frames, as the text that a CSV file would hold."""

import datetime
from decimal import Decimal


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
