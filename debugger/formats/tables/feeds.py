"""Turns a table's rows into matches."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from debugger.formats.importing import (
    DEFAULT_FRAME_RATE,
    IMPORT_TICK_RATE,
    MAX_KEPT_LINE_LENGTH,
    Found,
    ImportOptions,
    imported,
    listed,
)
from debugger.formats.tables.columns import Layout
from debugger.formats.tables.names import describe_respellings, name_in
from debugger.formats.tables.rows import Row
from debugger.formats.tables.table import Table
from debugger.formats.tables.times import TimeColumn, Times, read_times
from debugger.model.basics.errors import InputError
from debugger.model.basics.limits import MAX_NAME_LENGTH, MAX_SECONDS
from debugger.model.basics.wording import counted
from debugger.model.document.document import Document
from debugger.model.document.inputs import (
    AGENT_STATES,
    FIRST_PLAYER_UID,
    NO_OWNER,
    AgentChange,
    AgentState,
    Elimination,
    Input,
)
from debugger.model.document.loot_rules import LootAsset, LootEntry, LootRules
from debugger.model.document.match import Match
from debugger.model.document.observed import Observed

_STATES = {state.casefold(): state for state in AGENT_STATES}
_SUSPICIOUS_SECONDS = 6 * 3600
_UID = re.compile(r"(-1|[0-9]{1,6})(\.0*)?|")
_NO_OWNER = re.compile(r"-1(\.0*)?")
_STAND_IN_ASSET = "Loot"
Timed = list[tuple[Row, Decimal]]


def assemble(table: Table, options: ImportOptions, remarks: Sequence[str]) -> list[Found]:
    """The table's matches. `remarks` are about the whole file, and go with each."""
    table.close()
    layout, rows = table.layout, table.rows
    column = TimeColumn([row.cell(layout.columns["time"]) for row in rows], [row.line for row in rows])
    unit, frame_rate = options.time_unit or layout.unit, options.frame_rate or DEFAULT_FRAME_RATE
    times = read_times(column, unit, frame_rate, table.delimiter)
    groups: dict[str | None, Timed] = {}
    for row, time in zip(rows, times.seconds, strict=True):
        groups.setdefault(table.name(row, "match"), []).append((row, time))
    return [_assemble_one(table, name, group, times, options, remarks) for name, group in groups.items()]


def _assemble_one(
    table: Table,
    name: str | None,
    group: Timed,
    times: Times,
    options: ImportOptions,
    file_remarks: Sequence[str],
) -> Found:
    is_kill_feed, first = table.layout.is_kill_feed, min(time for _, time in group)
    # A kill on tick 0 could begin no chain.
    too_early = first < Decimal("0.0005") if is_kill_feed else first < 0
    shift = 1 - first if times.are_absolute or too_early else Decimal(0)
    uids = {} if is_kill_feed else (_renumbered(group, table.layout))
    inputs, lines = list[Input](), {}
    for row, time in group:
        inputs.append(_input(table, row, round(float(time + shift), 6), uids))
        lines[row.line] = table.delimiter.join(row.cells)[:MAX_KEPT_LINE_LENGTH]
    inputs.sort(key=lambda written: written.at or 0)
    frame_rate = options.frame_rate or DEFAULT_FRAME_RATE
    match = Match(
        name=(f"{name} ({table.source})" if name else table.source)[:MAX_NAME_LENGTH],
        tick_rate=IMPORT_TICK_RATE if is_kill_feed else frame_rate,
        frame_rate=frame_rate if is_kill_feed else None,
        loot=LootRules() if is_kill_feed else _stand_in_loot(inputs),
        inputs=tuple(inputs),
    )
    observed = Observed(table.source, tuple(_summary(table, len(group), times, bool(shift))), lines=lines)
    remarks = [*_remarks(table, match, times), *file_remarks]
    if uids:
        remarks.append("The agents are not all UIDs from 0 to 999,999, so they are numbered as they appear.")
    if not is_kill_feed and options.rules is None:
        remarks.append("With no rules given, each death drops one stand-in item. Use --rules for your loot.")
    return imported(Document(match, observed), remarks, options.rules)


def _input(table: Table, row: Row, at: float, uids: dict[str, int]) -> Input:
    if at > MAX_SECONDS:
        cause = f"the time is past the limit of {MAX_SECONDS:,} s; for milliseconds, use --time-unit ms"
        raise InputError(cause, f"line {row.line:,}")
    if table.layout.is_kill_feed:
        return Elimination(
            table.name(row, "killer"), table.name(row, "victim"), at=at, line=row.line, id=row.line
        )
    if (agent := name_in(row, table.layout.columns["agent"])) is None:
        raise InputError("the agent is missing; write -1 for loot with no owner", f"line {row.line:,}")
    uid, kind = uids[agent] if uids else int(agent.partition(".")[0]), table.name(row, "kind") or "Agent"
    return AgentChange(uid, kind, _state(row, table.layout), at=at, line=row.line, id=row.line)


def _summary(table: Table, count: int, times: Times, is_shifted: bool) -> Iterator[str]:
    layout, titles = table.layout, table.layout.header.cells if table.layout.header else ()
    names = {
        c: f"'{titles[c]}'" if any(titles[c : c + 1]) else f"column {c + 1}" for c in layout.columns.values()
    }
    roles = ", ".join(f"{role} from {names[column]}" for role, column in layout.columns.items())
    yield f"Used: {counted(count, 'elimination' if layout.is_kill_feed else 'agent row')}, with {roles}."
    unused = [f"'{title}'" for column, title in enumerate(titles) if title and column not in names]
    ignored = [f"columns {listed(unused)}"] * bool(unused)
    ignored += [f"titles, comments or repeated headers on lines {listed(table.skipped)}"] * bool(
        table.skipped
    )
    yield f"Ignored: {'; '.join(ignored) or 'nothing'}."
    yield f"Times are read as {times.reading}{', and moved so that the first is at 1 s' * is_shifted}."


def _remarks(table: Table, match: Match, times: Times) -> Iterator[str]:
    if times.reading == "seconds" and (last := match.inputs[-1].at or 0) > _SUSPICIOUS_SECONDS:
        yield f"As seconds, the times span {last / 3600:.0f} hours. For milliseconds, use --time-unit ms."
    if table.nameless:
        yield f"Left out, as they name neither killer nor victim: lines {listed(table.nameless)}."
    if respelt := [text for group in table.respelt.values() for text in describe_respellings(group)]:
        yield f"Other spellings of one name are joined: {listed(respelt)}."
    if all(isinstance(written, Elimination) and written.instigator is None for written in match.inputs):
        yield "No row names a killer, so every elimination is the world's and there are no chains."


def _state(row: Row, layout: Layout) -> AgentState:
    written = row.cell(layout.columns.get("state")) or "Dying"
    if (state := _STATES.get(written.rpartition("::")[2].casefold())) is None:
        cause = f"'{written[:60]}' is not a state; use one of {', '.join(AGENT_STATES)}"
        raise InputError(cause, f"line {row.line:,}")
    return state


def _renumbered(group: Timed, layout: Layout) -> dict[str, int]:
    """Empty when the table's own numbers will do."""
    names: dict[str, bool] = {}
    for row, _ in group:
        name = row.cell(layout.columns["agent"])
        names[name] = _UID.fullmatch(name) is not None
    if all(names.values()):
        return {}
    if len(names) > FIRST_PLAYER_UID:
        raise InputError(f"the table names more than the limit of {FIRST_PLAYER_UID:,} agents")
    return {name: NO_OWNER if _NO_OWNER.fullmatch(name) else uid for uid, name in enumerate(names)}


def _stand_in_loot(inputs: list[Input]) -> LootRules:
    kinds = sorted({written.kind for written in inputs if isinstance(written, AgentChange)})
    drops = dict.fromkeys(kinds, (LootEntry(_STAND_IN_ASSET),))
    return LootRules(assets={_STAND_IN_ASSET: LootAsset()}, drops={**drops})
