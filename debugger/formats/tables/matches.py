"""Turns a table's rows into matches."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import chain, islice
from pathlib import Path

from msgspec.structs import replace

from debugger.formats.importing import (
    DEFAULT_FRAME_RATE,
    IMPORT_TICK_RATE,
    MAX_KEPT_LINE_LENGTH,
    MAX_MATCHES,
    Found,
    ImportOptions,
    amount,
    imported,
    listed,
)
from debugger.formats.tables.columns import ROWS_SEARCHED, Layout, layout_of
from debugger.formats.tables.rows import Row, delimiter_of, is_comment, rows_of
from debugger.formats.tables.times import Column, Times, reading_times
from debugger.formats.text import head_of, naming_file, opened_text
from debugger.model.document import Document
from debugger.model.errors import InputError
from debugger.model.inputs import AGENT_STATES, FIRST_PLAYER_UID, AgentChange, AgentState, Elimination, Input
from debugger.model.limits import MAX_INPUTS, MAX_NAME_LENGTH, MAX_SECONDS
from debugger.model.loot.rules import LootAsset, LootEntry, LootRules
from debugger.model.match import Match
from debugger.model.observed import Observed
from debugger.model.work import Work, finish

_ROWS_PER_SLICE = 500
_NOBODY = frozenset({"", "-", "null", "none", "n/a", "#n/a", "nan", "<world>", "\\n"})
_STATES = {state.casefold(): state for state in AGENT_STATES}
_SUSPICIOUS_SECONDS = 6 * 3600
_STAND_IN_ASSET = "Loot"


def reading_table(path: Path, options: ImportOptions) -> Work[list[Found]]:
    delimiter, size, done = delimiter_of(head_of(path)), path.stat().st_size, 0
    groups: dict[str, list[Row]] = {}
    with opened_text(path) as file:
        rows = rows_of(file, delimiter)
        first = list(islice(rows, ROWS_SEARCHED))
        if not first:
            raise InputError("the file has no rows")
        layout, skipped = layout_of(first, options.columns), list[int]()
        for count, row in enumerate(chain(first, rows), 1):
            if _is_data(row, layout, bool(groups)):
                groups.setdefault(_name(row, layout, "match") or "", []).append(row)
            elif row is not layout.header:
                skipped.append(row.line)
            if count > MAX_INPUTS or len(groups) > MAX_MATCHES:
                cause = f"the table is over the limit of {MAX_INPUTS:,} rows or {MAX_MATCHES:,} matches"
                raise InputError(cause, f"line {row.line:,}")
            done += sum(map(len, row.cells)) + len(row.cells)
            if count % _ROWS_PER_SLICE == 0:
                yield min(1.0, done / size)
    if not groups:
        raise InputError("the table has a header and no rows")
    if "" in groups and len(groups) > 1:
        raise InputError("the row names no match, though others do", f"line {groups[''][0].line:,}")
    table = Table(path.name, delimiter, layout, options, skipped)
    return (yield from table.assembling(groups))


def preview(path: Path, rows: Sequence[Row], options: ImportOptions) -> list[Match]:
    """What a table's first rows become under these options."""
    layout = layout_of(rows, options.columns)
    data = [row for row in rows if _is_data(row, layout, has_begun=False)]
    if not data:
        raise InputError("the table has a header and no rows")
    groups: dict[str, list[Row]] = {}
    for row in data:
        groups.setdefault(_name(row, layout, "match") or "", []).append(row)
    with naming_file(path):
        table = Table(path.name, delimiter_of(head_of(path)), layout, replace(options, rules=None), [])
        return [found.document.match for found in finish(table.assembling(groups))]


def _is_data(row: Row, layout: Layout, has_begun: bool) -> bool:
    header, time = layout.header, row.cell(layout.columns["time"])
    if header is not None and (row.line <= header.line or row.cells == header.cells):
        return False
    has_time = any(sign.isdigit() for sign in time) and not time.startswith(("#", "//"))
    if not has_time and is_comment(row):
        return False
    if header is None:
        return has_begun or sum(map(bool, row.cells)) > 1
    if any(row.cells[len(header.cells) :]):
        cause = "the row has more cells than the header; put quotes round a cell that holds the separator"
        raise InputError(cause, f"line {row.line:,}")
    return True


def _name(row: Row, layout: Layout, role: str) -> str | None:
    name = row.cell(layout.columns.get(role))
    if len(name) > MAX_NAME_LENGTH or "\n" in name or "\r" in name:
        cause = f"the {role} runs over a line or {MAX_NAME_LENGTH:,} characters; look for an unclosed quote"
        raise InputError(cause, f"line {row.line:,}")
    return None if name.casefold() in _NOBODY else name


class Table:
    def __init__(
        self, source: str, delimiter: str, layout: Layout, options: ImportOptions, skipped: list[int]
    ) -> None:
        self._source = source
        self._delimiter = delimiter
        self._layout = layout
        self._options = options
        self._skipped = skipped
        self._frame_rate = options.frame_rate or DEFAULT_FRAME_RATE

    def assembling(self, groups: dict[str, list[Row]]) -> Work[list[Found]]:
        layout, rows = self._layout, list(chain.from_iterable(groups.values()))
        column = Column([row.cell(layout.columns["time"]) for row in rows], [row.line for row in rows])
        unit = self._options.time_unit or layout.unit
        times = yield from reading_times(column, unit, self._frame_rate, self._delimiter)
        found, seconds = [], iter(times.seconds)
        for name, group in groups.items():
            own = Times(list(islice(seconds, len(group))), times.are_absolute, times.reading)
            found.append((yield from self._assembling_one(name, group, own)))
        return found

    def _assembling_one(self, name: str, rows: list[Row], times: Times) -> Work[Found]:
        layout, first = self._layout, min(times.seconds)
        too_early = first < Decimal("0.0005") if layout.is_kill_feed else first < 0
        shift = 1 - first if times.are_absolute or too_early else Decimal(0)
        uids = {} if layout.is_kill_feed else _renumbering(rows, layout)
        inputs, lines = list[Input](), {}
        for row, time in zip(rows, times.seconds, strict=True):
            inputs.append(self._input(row, float(round(time + shift, 6)), uids))
            lines[row.line] = self._delimiter.join(row.cells)[:MAX_KEPT_LINE_LENGTH]
            if len(inputs) % _ROWS_PER_SLICE == 0:
                yield None
        inputs.sort(key=lambda written: written.at or 0)
        match = Match(
            name=(f"{name} ({self._source})" if name else self._source)[:MAX_NAME_LENGTH],
            tick_rate=IMPORT_TICK_RATE if layout.is_kill_feed else self._frame_rate,
            frame_rate=self._frame_rate if layout.is_kill_feed else None,
            loot=LootRules() if layout.is_kill_feed else _stand_in_loot(inputs),
            inputs=tuple(inputs),
        )
        observed = Observed(self._source, tuple(self._summary(len(rows), times, bool(shift))), lines=lines)
        remarks = self._remarks(match, times, bool(uids))
        yield None
        return imported(Document(match, observed), remarks, self._options.rules)

    def _input(self, row: Row, at: float, uids: dict[str, int]) -> Input:
        layout, place = self._layout, f"line {row.line:,}"
        if at > MAX_SECONDS:
            cause = f"the time is past the limit of {MAX_SECONDS:,} s; for milliseconds, use --time-unit ms"
            raise InputError(cause, place)
        if layout.is_kill_feed:
            if len(row.cells) <= layout.columns["killer"]:
                raise InputError("the row ends before its killer", place)
            killer, victim = _name(row, layout, "killer"), _name(row, layout, "victim")
            return Elimination(killer, victim, at=at, line=row.line, id=row.line)
        agent, kind = _name(row, layout, "agent"), _name(row, layout, "kind") or "Agent"
        if agent is None:
            raise InputError("the agent is missing; write -1 for loot with no owner", place)
        uid = uids[agent] if uids else int(agent.partition(".")[0])
        return AgentChange(uid, kind, _state(row, layout), at=at, line=row.line, id=row.line)

    def _summary(self, count: int, times: Times, is_shifted: bool) -> Iterator[str]:
        layout, header = self._layout, self._layout.header
        names = {c: (header and header.cell(c)) or f"column {c + 1}" for c in layout.columns.values()}
        roles = ", ".join(f"{role} from '{names[column]}'" for role, column in layout.columns.items())
        yield f"Used: {amount(count, 'elimination' if layout.is_kill_feed else 'agent row')}, with {roles}."
        unused = [
            f"'{cell}'" for c, cell in enumerate(header.cells if header else ()) if cell and c not in names
        ]
        ignored = [f"columns {listed(unused)}"] * bool(unused)
        ignored += [f"titles, comments or repeated headers on lines {listed(self._skipped)}"] * bool(
            self._skipped
        )
        yield f"Ignored: {'; '.join(ignored) or 'nothing'}."
        yield f"Times are read as {times.reading}{', and moved so that the first is at 1 s' * is_shifted}."

    def _remarks(self, match: Match, times: Times, is_renumbered: bool) -> Iterator[str]:
        if times.reading == "seconds" and (last := match.inputs[-1].at or 0) > _SUSPICIOUS_SECONDS:
            yield f"As seconds, the times span {last / 3600:.0f} hours. For milliseconds, use --time-unit ms."
        killers = {written.instigator for written in match.inputs if isinstance(written, Elimination)}
        cases = Counter(name.casefold() for name in killers if name)
        if alike := sorted(name for name in killers if name and cases[name.casefold()] > 1):
            yield f"These differ only in letter case, and count as different players: {listed(alike)}."
        if is_renumbered:
            yield "The agents are not all UIDs from 0 to 999,999, so they are numbered as they first appear."
        if match.loot.drops and self._options.rules is None:
            yield "With no rules given, each death drops one stand-in item. Use --rules for your own loot."


def _state(row: Row, layout: Layout) -> AgentState:
    written = row.cell(layout.columns.get("state")) or "Dying"
    if (state := _STATES.get(written.rpartition("::")[2].casefold())) is None:
        cause = f"'{written[:60]}' is not a state; use one of {', '.join(AGENT_STATES)}"
        raise InputError(cause, f"line {row.line:,}")
    return state


def _renumbering(rows: list[Row], layout: Layout) -> dict[str, int]:
    """Empty when the table's own numbers will do."""
    names = dict.fromkeys(row.cell(layout.columns["agent"]) for row in rows)
    if all(re.fullmatch(r"(-1|[0-9]{1,6})(\.0*)?|", name) for name in names):
        return {}
    if len(names) > FIRST_PLAYER_UID:
        raise InputError(f"the table names more than the limit of {FIRST_PLAYER_UID:,} agents")
    return {name: -1 if name == "-1" else uid for uid, name in enumerate(names)}


def _stand_in_loot(inputs: list[Input]) -> LootRules:
    kinds = sorted({written.kind for written in inputs if isinstance(written, AgentChange)})
    drops = dict.fromkeys(kinds, (LootEntry(_STAND_IN_ASSET),))
    return LootRules(assets={_STAND_IN_ASSET: LootAsset()}, drops={**drops})
