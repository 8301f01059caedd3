"""JSON laid out for diffs: short things on one line, and each record of a list on a line of its own."""

import json
from typing import Any

_WIDTH = 100


def lay_out(value: Any, indent: str = "") -> str:
    """The value as JSON whose later lines begin with `indent`."""
    inner = indent + "  "
    if isinstance(value, dict) and (not indent or _has_records(value) or len(_line(value)) > _WIDTH):
        rows = [f"{inner}{_line(key)}: {lay_out(item, inner)}" for key, item in value.items()]
        return "{\n" + ",\n".join(rows) + f"\n{indent}}}"
    if isinstance(value, list) and _has_records(value):
        return "[\n" + ",\n".join(inner + _line(item) for item in value) + f"\n{indent}]"
    return _line(value)


def _has_records(value: Any) -> bool:
    if isinstance(value, dict):
        return any(map(_has_records, value.values()))
    return isinstance(value, list) and any(isinstance(item, dict) for item in value)


def _line(value: Any) -> str:
    return json.dumps(_whole_numbers(value), ensure_ascii=False)


def _whole_numbers(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _whole_numbers(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_whole_numbers(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value
