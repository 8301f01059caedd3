"""Turns a table's games into matches."""

import math
import re
from collections.abc import Iterator, Sequence
from operator import attrgetter

import numpy as np

from debugger.formats.importing import (
    DEFAULT_FRAME_RATE,
    IMPORT_TICK_RATE,
    MAX_KEPT_LINE_LENGTH,
    STAND_IN_REMARK,
    Found,
    imported,
)
from debugger.formats.tables.games import Game
from debugger.formats.tables.headers import KILLER_POSITION_ROLES, POSITION_ROLES
from debugger.formats.tables.players import teams_of
from debugger.formats.tables.rows import Row
from debugger.formats.tables.table import Table
from debugger.formats.tables.times import Seconds, Times, exact
from debugger.model.basics.errors import InputError
from debugger.model.basics.limits import MAX_NAME_LENGTH, MAX_NUMBER, MAX_SECONDS
from debugger.model.basics.ticks import nearest_tick, seconds_at
from debugger.model.basics.wording import counted, listed
from debugger.model.document.document import Document
from debugger.model.document.fields import Vector
from debugger.model.document.flow_rules import Scoring
from debugger.model.document.geometry import ORIGIN
from debugger.model.document.inputs import (
    AGENT_STATES,
    FIRST_PLAYER_UID,
    NO_OWNER,
    AgentChange,
    Elimination,
    Input,
)
from debugger.model.document.loot_rules import LootAsset, LootEntry, LootRules
from debugger.model.document.match import Match
from debugger.model.document.observed import Observed
from debugger.model.document.validation import check_player_count
from debugger.model.engine.engine import TAIL_SECONDS

_STATES = {state.casefold(): state for state in AGENT_STATES}
_UID = re.compile(r"(-1|[0-9]{1,6})(\.0*)?|")
_NO_OWNER = re.compile(r"-1(\.0*)?")
_STAND_IN_ASSET = "Loot"
_TIME_DIGITS = 6
_ROWS_AT_ONCE = 10_000


def check_agents(table: Table) -> None:
    """Refuse a wrong agent or state, without making any input."""
    if "state" in table.columns:
        states = table.column(table.columns["state"])
        for code, written in enumerate(states.values):
            if _state_name(written) not in _STATES:
                cause = f"'{written[:60]}' is not a state; use one of {', '.join(AGENT_STATES)}"
                raise InputError(cause, f"line {table.rows.lines[states.codes == code][0]:,}")
    if not table.is_kill_feed:
        [is_named] = table.names_in(table.columns["agent"]).astype(bool)
        if not is_named.all():
            cause = "the agent is missing; write -1 for loot with no owner"
            raise InputError(cause, f"line {table.rows.lines[~is_named][0]:,}")


def check_cast(table: Table, game: Game) -> None:
    """Refuse a game of too many players or agents, without making any input."""
    if table.is_kill_feed:
        players: set[str | None] = {None}
        for start in range(0, len(game.places), _ROWS_AT_ONCE):
            places = game.places[start : start + _ROWS_AT_ONCE]
            players.update(table.names["killer"][places].tolist(), table.names["victim"][places].tolist())
            check_player_count(len(players) - 1)
    elif len(game.places) > FIRST_PLAYER_UID:
        agents = table.column(table.columns["agent"])
        held = np.flatnonzero(np.bincount(agents.codes[game.places]))
        if len(held) > FIRST_PLAYER_UID and not all(_UID.fullmatch(agents.values[code]) for code in held):
            raise InputError(f"the table names more than the limit of {FIRST_PLAYER_UID:,} agents")


def check_length(table: Table, game: Game, times: Times) -> None:
    """Refuse a game that is too long, at the earliest row that is too late."""
    seconds, _ = _played(table, game, times)
    is_late = seconds.round(_TIME_DIGITS) > MAX_SECONDS
    if is_late.any():
        late = times.in_order(game.places[is_late])[0]
        cause = f"the time is past the limit of {MAX_SECONDS:,} s; for milliseconds, use --time-unit ms"
        raise table.unclear(cause, f"{table.sheet.noun} {table.rows.lines[late]:,}")


def assemble(table: Table, games: Sequence[Game], times: Times, clock_step: float | None) -> list[Found]:
    """A match for each game, whose places are in time order."""
    teams = [teams_of(table, game.places) for game in games]
    # Each once, as they go with every match.
    table.assumptions = list(dict.fromkeys(table.assumptions))
    return [
        _assemble_one(table, game, times, clock_step, own) for game, own in zip(games, teams, strict=True)
    ]


def _assemble_one(
    table: Table, game: Game, times: Times, clock_step: float | None, teams: dict[str, tuple[str, ...]]
) -> Found:
    is_kill_feed = table.is_kill_feed
    source = table.sheet.source
    seconds, is_shifted = _played(table, game, times)
    timed_rows = list(table.rows[game.places])
    rows = sorted(timed_rows, key=attrgetter("line"))
    uids = {} if is_kill_feed else _renumbered(table, rows)
    inputs = [
        _input(table, place, row, round(at, _TIME_DIGITS), uids)
        for place, row, at in zip(game.places.tolist(), timed_rows, seconds.tolist(), strict=True)
    ]
    frame_rate = table.guess.frame_rate or DEFAULT_FRAME_RATE
    tick_rate = IMPORT_TICK_RATE if is_kill_feed else frame_rate
    last_tick = nearest_tick(inputs[-1].at or 0, tick_rate) + TAIL_SECONDS * tick_rate
    match = Match(
        name=(f"{game.name} ({source})" if game.name else source)[:MAX_NAME_LENGTH],
        tick_rate=tick_rate,
        frame_rate=frame_rate if is_kill_feed else None,
        clock_step=clock_step,
        # Stated, so that the timers of other rules cannot draw the data out.
        duration=seconds_at(last_tick, tick_rate),
        scoring=Scoring(teams=teams),
        loot=LootRules() if is_kill_feed else _stand_in_loot(inputs),
        inputs=tuple(inputs),
    )
    summary = tuple(_summary(table, len(rows), times, is_shifted))
    observed = Observed(source, summary, lines={row.line: _shown(table, row) for row in rows})
    remarks = list(table.assumptions)
    if is_kill_feed and not table.names["killer"][game.places].any():
        remarks.append("No row names a killer, so every elimination is the world's and there are no chains.")
    if uids:
        remarks.append("The agents are not all UIDs from 0 to 999,999, so they are numbered as they appear.")
    if not is_kill_feed and table.options.rules is None:
        remarks.append(STAND_IN_REMARK)
    return imported(Document(match, observed), remarks, table.options.rules)


def _played(table: Table, game: Game, times: Times) -> tuple[Seconds, bool]:
    """The game's times in its match, and whether they had to be moved."""
    seconds = times.seconds[game.places]
    first = seconds.min()
    # A kill on tick 0 could begin no chain.
    too_early = first < 0.0005 if table.is_kill_feed else first < 0
    return (exact(seconds - first + 1), True) if times.are_absolute or too_early else (seconds, False)


def _input(table: Table, place: int, row: Row, at: float, uids: dict[str, int]) -> Input:
    position = _position(table, row, POSITION_ROLES)
    if table.is_kill_feed:
        return Elimination(
            table.names["killer"][place],
            table.names["victim"][place],
            instigator_position=_position(table, row, KILLER_POSITION_ROLES) or ORIGIN,
            target_position=position or ORIGIN,
            at=at,
            line=row.line,
            id=row.line,
        )
    agent = row.cell(table.columns["agent"])
    uid = uids[agent] if uids else int(agent.partition(".")[0])
    kind = table.names["kind"][place] or "Agent"
    state = _STATES[_state_name(row.cell(table.columns.get("state")))]
    return AgentChange(uid, kind, state, position, at=at, line=row.line, id=row.line)


def _position(table: Table, row: Row, roles: Sequence[str]) -> Vector | None:
    """None where the row has no numbers for it, as for the killer of a fall."""
    if roles[0] not in table.columns:
        return None
    cells = [row.cell(table.columns[role]) if role in table.columns else "0" for role in roles]
    try:
        x, y, z = (float(cell.replace(",", ".")) for cell in cells)
    except ValueError:
        return None
    return (x, y, z) if math.hypot(x, y, z) <= MAX_NUMBER else None


def _shown(table: Table, row: Row) -> str:
    """The row as one line. A record's cells are named, since many are empty and they have no order."""
    if table.sheet.is_headed:
        fields = zip(table.titles, row.cells, strict=True)
        return ", ".join(f"{title}: {cell}" for title, cell in fields if cell)[:MAX_KEPT_LINE_LENGTH]
    return table.sheet.delimiter.join(row.cells)[:MAX_KEPT_LINE_LENGTH]


def _summary(table: Table, count: int, times: Times, is_shifted: bool) -> Iterator[str]:
    roles = ", ".join(f"{role} from {table.title(column)}" for role, column in table.columns.items())
    yield f"Used: {counted(count, 'elimination' if table.is_kill_feed else 'agent row')}, with {roles}."
    used = set(table.columns.values())
    unused = [f"'{title}'" for column, title in enumerate(table.titles) if title and column not in used]
    ignored = [f"columns {listed(unused)}"] if unused else []
    if table.skipped:
        ignored.append(f"titles, comments or repeated headers on {table.places(table.skipped)}")
    yield f"Ignored: {'; '.join(ignored) or 'nothing'}."
    yield f"Times are read as {times.reading}{', and moved so that the first is at 1 s' * is_shifted}."
    if table.columns.keys() & {"x", "killer_x"}:
        yield "Positions are read as centimetres."


def _state_name(written: str) -> str:
    return (written or "Dying").rpartition("::")[2].casefold()


def _renumbered(table: Table, rows: Sequence[Row]) -> dict[str, int]:
    """Empty when the table's own numbers will do."""
    names: dict[str, bool] = {}
    for row in rows:
        name = row.cell(table.columns["agent"])
        names[name] = _UID.fullmatch(name) is not None
    if all(names.values()):
        return {}
    return {name: NO_OWNER if _NO_OWNER.fullmatch(name) else uid for uid, name in enumerate(names)}


def _stand_in_loot(inputs: list[Input]) -> LootRules:
    kinds = sorted({written.kind for written in inputs if isinstance(written, AgentChange)})
    drops = dict.fromkeys(kinds, (LootEntry(_STAND_IN_ASSET),))
    return LootRules(assets={_STAND_IN_ASSET: LootAsset()}, drops={**drops})
