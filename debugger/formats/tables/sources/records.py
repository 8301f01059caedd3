"""JSON, JSON Lines and the rows of a data frame as a sheet. A nested field has a dotted name."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any

from debugger.formats.importing import ImportOptions
from debugger.formats.matchfile.json_reading import UNSOUND, count_values, parse_json
from debugger.formats.tables.columns import is_feed
from debugger.formats.tables.grid import Grid
from debugger.formats.tables.headers import candidates
from debugger.formats.tables.rows import Row
from debugger.formats.tables.sheet import MAX_CELLS, MAX_COLUMNS, Sheet, check_bulk, check_size
from debugger.formats.tables.sifting import is_kill, is_no_kill
from debugger.formats.tables.sources.cells import cell_of, text_of
from debugger.formats.text import name_of, read_text
from debugger.model.basics.errors import InputError
from debugger.model.basics.limits import MAX_INPUTS, MAX_NESTING
from debugger.model.basics.wording import listed
from debugger.model.basics.work import in_slices

# `--where list=PATH` picks the list to read.
LIST = "list"
MAX_LISTS = 10_000
# JSON is read a value at a time, and so is held to less than CSV is.
MAX_JSON_VALUES = 3_000_000
MAX_JSON_RECORDS = 300_000
_NESTING = (dict, list)
_PLAIN = frozenset({str, bool, int, float})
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
    check_bulk(count_values(whole), MAX_JSON_VALUES, "JSON values")
    lines: list[int] = []
    if whole.startswith("{") and _SECOND_RECORD.match(whole):
        written = text.lines
        lines = [number for number, line in enumerate(written, 1) if not line.isspace()]
        check_bulk(len(lines), MAX_JSON_RECORDS, "JSON records")
        tree = [record for part in in_slices(lines) for record in _parse_lines(written, part)]
    else:
        tree = _parse(text.whole, 0)
    return _best_sheet(_Lists(tree, MAX_JSON_RECORDS).found, name_of(path), options, lines, text.remarks)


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
    return _best_sheet(_Lists(list(map(dict, records)), MAX_CELLS).found, "rows", options, [], [])


def _decimal(written: str) -> str:
    """The cell for a number with a fraction. Most are written as they would be again, which is slow."""
    is_shortest = written[-1] != "0" and len(written) < 20 and "e" not in written and "E" not in written
    return written if is_shortest else text_of(float(written))


_DECODER = json.JSONDecoder(parse_float=_decimal, parse_int=str)


def _parse_lines(written: list[str], numbers: Sequence[int]) -> list[Any]:
    """As one list, they take half the time and share their keys."""
    with suppress(*UNSOUND):
        records: list[Any] = _DECODER.decode(f"[{','.join(written[number - 1] for number in numbers)}]")
        if len(records) == len(numbers):
            return records
    return [_parse(written[number - 1], number) for number in numbers]


def _parse(text: str, line: int) -> Any:
    """A feed may repeat a key or hold half a character, so the strict parser only words the errors."""
    try:
        return _DECODER.decode(text)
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
    if not all(isinstance(column, _NESTING) for column in tree.values()):
        return tree
    columns = {name: list(c.values()) if isinstance(c, dict) else c for name, c in tree.items()}
    is_flat = not any(isinstance(value, _NESTING) for column in columns.values() for value in column)
    return _records_in(columns) if is_flat and len(set(map(len, columns.values()))) == 1 else tree


class _Lists:
    """Gathers the records of every list in a tree, by the list's dotted path."""

    def __init__(self, tree: Any, most_records: int) -> None:
        tree = _as_records(tree)
        self._most_records = most_records
        self._record_count = 0
        self.found: dict[str, list[Record]] = {}
        self._gather(tree if isinstance(tree, list) else _members(tree) or [tree], "", {}, 0)

    def _gather(self, items: list[Any], path: str, inherited: Fields, depth: int) -> None:
        self._record_count += len(items)
        check_bulk(self._record_count, self._most_records, "JSON records")
        prefix = f"{path}." if path else ""
        for item in items:
            if isinstance(item, list):
                self._gather(item, path, inherited, _deeper(depth))
            elif isinstance(item, dict):
                fields: Fields = {}
                lists = _flatten(item, "", fields, depth)
                self.found.setdefault(path, []).append((fields, inherited))
                if len(self.found) > MAX_LISTS:
                    raise InputError(f"the file is over the limit of {MAX_LISTS:,} lists")
                handed = inherited | {prefix + name: value for name, value in fields.items()} if lists else {}
                for name, inner in lists:
                    self._gather(inner, prefix + name, handed, _deeper(depth))


def _flatten(node: Fields, prefix: str, fields: Fields, depth: int) -> list[tuple[str, list[Any]]]:
    """Puts the plain values in `fields`, and gives the lists of records."""
    lists: list[tuple[str, list[Any]]] = []
    named = zip(_names(prefix, *node), node.values(), strict=True)
    if _PLAIN.issuperset(map(type, node.values())):
        fields.update(named)
        return lists
    for name, value in named:
        if not isinstance(value, _NESTING):
            if value is not None:
                fields[name] = value
        elif isinstance(value, dict):
            if members := _members(value):
                lists.append((name, members))
            else:
                lists += _flatten(value, f"{name}.", fields, _deeper(depth))
        elif value and isinstance(value[0], _NESTING):
            lists.append((name, value))
        elif len(value) in (2, 3) and name.lower().endswith(("pos", "position", "location")):
            fields.update(zip((f"{name}.{axis}" for axis in "xyz"), value, strict=False))
    return lists


@lru_cache(maxsize=4_096, typed=True)
def _names(prefix: str, *keys: object) -> list[str]:
    """Records that share their names save the making and the hashing of millions."""
    return [f"{prefix}{key}" for key in keys]


def _members(node: Any) -> list[Any]:
    """An object whose keys are ids is a list in all but name."""
    if not isinstance(node, dict):
        return []
    for key, value in node.items():
        if not (isinstance(value, _NESTING) and _ID_KEY.fullmatch(str(key))):
            return []
    return list(node.values())


def _deeper(depth: int) -> int:
    if depth >= MAX_NESTING:
        raise InputError(f"the file nests deeper than the limit of {MAX_NESTING} levels")
    return depth + 1


def _titles(records: list[Record]) -> tuple[list[str], list[str]]:
    """The names of the records' own fields, and of those that they inherit."""
    own = dict.fromkeys(chain.from_iterable(fields for fields, _ in records))
    parents = {id(inherited): inherited for _, inherited in records}
    above = dict.fromkeys(name for inherited in parents.values() for name in inherited if name not in own)
    if len(own) + len(above) > MAX_COLUMNS:
        above = dict.fromkeys(
            sorted(above, key=lambda name: name.count("."))[: max(0, MAX_COLUMNS - len(own))]
        )
    return list(own), list(above)


def _best_sheet(
    lists: dict[str, list[Record]], source: str, options: ImportOptions, lines: list[int], remarks: list[str]
) -> Sheet:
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
    rows = chain([Row(0, tuple(map(cell_of, names)))], _rows(lists[path], names, numbers))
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
            cells[places[name]] = value if type(value) is str and value.isprintable() else cell_of(value)
        yield Row(number, tuple(cells))
