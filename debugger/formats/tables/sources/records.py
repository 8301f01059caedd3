"""JSON, JSON Lines and the rows of a data frame as a sheet. A nested field has a dotted name."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec

from debugger.formats.importing import ImportOptions
from debugger.formats.matchfile.json_reading import UNSOUND, parse_json
from debugger.formats.tables.columns import is_feed
from debugger.formats.tables.grid import Grid
from debugger.formats.tables.headers import candidates
from debugger.formats.tables.rows import Row
from debugger.formats.tables.sheet import MAX_COLUMNS, Sheet, check_size
from debugger.formats.tables.sifting import is_kill, is_no_kill
from debugger.formats.tables.sources.cells import cell_of
from debugger.formats.text import name_of, read_text
from debugger.model.basics.errors import InputError
from debugger.model.basics.limits import MAX_INPUTS, MAX_NESTING
from debugger.model.basics.wording import listed

# `--where list=PATH` picks the list to read.
LIST = "list"
MAX_LISTS = 10_000
_TOP = "(top)"
_ID_KEY = re.compile(r".*\d.*")
_SECOND_RECORD = re.compile(r"[^\r\n]*\}[ \t]*[\r\n]\s*\{")
Fields = dict[str, Any]
# A record's own fields, and those of the records that it lies in.
Record = tuple[Fields, Fields]


def sheet_of_json(path: Path, options: ImportOptions) -> Sheet:
    """Of all the lists of records in the file, the one most like a feed."""
    text = read_text(path)
    whole = text.whole.lstrip()
    lines: list[int] = []
    if whole.startswith("{") and _SECOND_RECORD.match(whole):
        written = text.lines
        lines = [number for number, line in enumerate(written, 1) if not line.isspace()]
        check_size(len(lines))
        tree = [_parse(written[number - 1], number) for number in lines]
    else:
        _check_record_count(text.whole)
        tree = _parse(text.whole, 0)
    return _best_sheet(tree, name_of(path), options, lines, text.remarks)


def sheet_of_data(data: Any, options: ImportOptions) -> Sheet:
    """A pandas or Polars data frame, a mapping of columns, or records."""
    if hasattr(data, "columns"):
        data = {name: data[name] for name in data.columns}
    if isinstance(data, Mapping):
        columns = {name: list(islice(column, MAX_INPUTS + 1)) for name, column in data.items()}
        if len(set(map(len, columns.values()))) > 1:
            raise InputError("the columns differ in length")
        data = _records_in(columns)
    records = list(islice(data, MAX_INPUTS + 1))
    check_size(len(records))
    if not all(isinstance(record, Mapping) for record in records):
        raise InputError("each row must map column names to values, as a dict does")
    return _best_sheet(list(map(dict, records)), "rows", options, [], [])


def _check_record_count(text: str) -> None:
    """Refuse too long a list, at the top or one level down, before any record is made."""
    if text.count("{") > MAX_INPUTS:
        with suppress(*UNSOUND):
            top = msgspec.json.decode(text, type=list[msgspec.Raw] | dict[str, msgspec.Raw])
            check_size(len(top))
            for part in top.values() if isinstance(top, dict) else ():
                with suppress(*UNSOUND):
                    check_size(len(msgspec.json.decode(part, type=list[msgspec.Raw])))


def _parse(text: str, line: int) -> Any:
    """A feed may repeat a key or hold half a character, so the strict parser only words the errors."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        try:
            return parse_json(text)
        except InputError as error:
            raise InputError(error.cause, f"line {line:,}" if line else error.place) from None


def _records_in(columns: Mapping[Any, Iterable[Any]]) -> list[Fields]:
    return [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]


def _as_records(tree: Any) -> Any:
    """A data frame is written column by column, or as its columns' names and its rows."""
    match tree:
        case {"columns": list(names), "data": list(rows)} if all(isinstance(row, list) for row in rows):
            return [dict(zip(map(str, names), row, strict=False)) for row in rows]
    if not isinstance(tree, dict) or _members(tree):
        return tree
    if not all(isinstance(column, dict | list) for column in tree.values()):
        return tree
    columns = {name: list(c.values()) if isinstance(c, dict) else c for name, c in tree.items()}
    is_flat = not any(isinstance(value, dict | list) for column in columns.values() for value in column)
    return _records_in(columns) if is_flat and len(set(map(len, columns.values()))) == 1 else tree


class _Lists:
    """Gathers the records of every list in a tree, by the list's dotted path."""

    def __init__(self, tree: Any) -> None:
        self.found: dict[str, list[Record]] = {}
        self._gather(tree if isinstance(tree, list) else _members(tree) or [tree], "", {}, 0)

    def _gather(self, items: list[Any], path: str, inherited: Fields, depth: int) -> None:
        check_size(len(items))
        for item in items:
            if isinstance(item, list):
                self._gather(item, path, inherited, _deeper(depth))
            elif isinstance(item, dict):
                fields: Fields = {}
                lists = list(_flatten(item, "", fields, depth))
                self.found.setdefault(path, []).append((fields, inherited))
                if len(self.found) > MAX_LISTS:
                    raise InputError(f"the file is over the limit of {MAX_LISTS:,} lists")
                prefix = f"{path}." if path else ""
                handed = inherited | {prefix + name: value for name, value in fields.items()} if lists else {}
                for name, inner in lists:
                    self._gather(inner, prefix + name, handed, _deeper(depth))


def _flatten(node: Fields, prefix: str, fields: Fields, depth: int) -> Iterator[tuple[str, list[Any]]]:
    """Puts the plain values in `fields`, and gives the lists of records."""
    for key, value in node.items():
        name = f"{prefix}{key}"
        if isinstance(value, dict):
            if members := _members(value):
                yield name, members
            else:
                yield from _flatten(value, f"{name}.", fields, _deeper(depth))
        elif not isinstance(value, list):
            if value is not None:
                fields[name] = value
        elif value and isinstance(value[0], dict | list):
            yield name, value
        elif len(value) in (2, 3) and name.lower().endswith(("pos", "position", "location")):
            fields.update(zip((f"{name}.{axis}" for axis in "xyz"), value, strict=False))


def _members(node: Any) -> list[Any]:
    """An object whose keys are ids is a list in all but name."""
    if isinstance(node, dict) and all(
        isinstance(value, dict | list) and _ID_KEY.fullmatch(str(key)) for key, value in node.items()
    ):
        return list(node.values())
    return []


def _deeper(depth: int) -> int:
    if depth >= MAX_NESTING:
        raise InputError(f"the file nests deeper than the limit of {MAX_NESTING} levels")
    return depth + 1


def _titles(records: list[Record]) -> tuple[list[str], list[str]]:
    """The names of the records' own fields, and of those that they inherit."""
    own = dict.fromkeys(name for fields, _ in records for name in fields)
    parents = {id(inherited): inherited for _, inherited in records}
    above = dict.fromkeys(name for inherited in parents.values() for name in inherited if name not in own)
    if len(own) + len(above) > MAX_COLUMNS:
        above = dict.fromkeys(
            sorted(above, key=lambda name: name.count("."))[: max(0, MAX_COLUMNS - len(own))]
        )
    return list(own), list(above)


def _best_sheet(
    tree: Any, source: str, options: ImportOptions, lines: list[int], remarks: list[str]
) -> Sheet:
    lists = _Lists(_as_records(tree)).found
    if not lists:
        raise InputError("there is no list of records to read")
    titles = {path: _titles(records) for path, records in lists.items()}

    def likeness(path: str) -> tuple[object, ...]:
        own, above = titles[path]
        name = path.rpartition(".")[2]
        roles = candidates(own).keys() & {"time", "killer", "victim", "agent"}
        named = {*options.columns.values(), *options.where} & {*own}
        is_whole = is_feed(own + above, options.columns) and bool(roles or named)
        return (
            is_whole,
            len(named),
            len(roles),
            not is_no_kill(name),
            is_kill(name),
            len(lists[path]),
            -len(path),
        )

    ranked = sorted(lists, key=likeness, reverse=True)
    asked = [values[0] for name, values in options.where.items() if name.casefold() == LIST]
    is_picked = bool(asked) and LIST not in titles[ranked[0]][0]
    path = asked[0].replace(_TOP, "") if is_picked else ranked[0]
    if path not in lists:
        raise InputError(
            f"there is no list '{path}'; there are {listed(p or _TOP for p in ranked)}", "--where"
        )
    rivals = [other or _TOP for other in ranked[1:10] if is_feed(titles[other][0], options.columns)]
    if rivals and not is_picked:
        remarks = [
            *remarks,
            f"The list {path or _TOP} is read, and not {listed(rivals)}. --where {LIST}=PATH picks another.",
        ]
    names = [*titles[path][0], *titles[path][1]]
    check_size(len(lists[path]), len(names))
    is_by_line = bool(lines) and not path and len(lines) == len(lists[path])
    numbers = lines if is_by_line else range(1, len(lists[path]) + 1)
    rows = [Row(0, tuple(map(cell_of, names))), *_rows(lists[path], names, numbers)]
    return Sheet(
        source, Grid.of(rows), ",", "line" if is_by_line else "record", True, tuple(remarks), LIST * is_picked
    )


def _rows(records: list[Record], names: list[str], numbers: Iterable[int]) -> Iterator[Row]:
    places = {name: place for place, name in enumerate(names)}
    parent: Fields | None = None
    blank: list[str] = []
    for number, (fields, inherited) in zip(numbers, records, strict=True):
        if inherited is not parent:
            parent = inherited
            blank = [cell_of(inherited.get(name)) for name in names]
        cells = blank.copy()
        for name, value in fields.items():
            cells[places[name]] = cell_of(value)
        if any(cells):
            yield Row(number, tuple(cells))
