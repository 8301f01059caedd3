"""A recording as tidy tables, for notebooks and spreadsheets: one row for each thing that happened."""

from collections.abc import Callable, Iterator, Sequence

from debugger.analysis.reports.exports import Row, event_rows
from debugger.analysis.systems.loot import drop_outcomes, owner_kinds
from debugger.analysis.timeline.scoreboard import teams_by_player
from debugger.formats.csv_export import Value
from debugger.model.basics.columns import Array
from debugger.model.basics.errors import InputError, suggestion
from debugger.model.engine.commands import NEVER
from debugger.model.engine.flow.chains import ChainAwarded, ChainStepped
from debugger.model.engine.flow.events import Eliminated
from debugger.model.engine.flow.streaks import StreakAwarded
from debugger.model.engine.loot.instants import tick_of
from debugger.model.recording.recording import Recording


def phase_rows(recording: Recording) -> Iterator[Row]:
    """A run that is still active has no end, and lasts until the match does."""
    yield "tag", "start_tick", "end_tick", "start_seconds", "end_seconds", "duration", "reason"
    summary = recording.summary()
    for run in summary.phases:
        ticks = (summary.last_tick if run.end is None else run.end) - run.start
        times = [_seconds(recording, count) for count in (run.start, run.end, ticks)]
        yield run.tag, run.start, run.end, *times, run.reason


def elimination_rows(recording: Recording) -> Iterator[Row]:
    """`chain` is how far the instigator's chain has got, or 0 if the elimination does not count."""
    yield (
        "tick",
        "seconds",
        "instigator",
        "target",
        "instigator_team",
        "target_team",
        "gap",
        "chain",
        *_PLACES,
    )
    teams = teams_by_player(recording.match)
    steps = {step.cause: step for step in recording.flow_events(ChainStepped)}
    for event in recording.flow_events(Eliminated):
        kill = event.kill
        step = steps.get(event.key)
        players = (kill.instigator, kill.target)
        chain = (_seconds(recording, step.gap), step.counter) if step else (None, 0)
        places = map(float, (*kill.instigator_position, *kill.target_position))
        yield (
            event.tick,
            _seconds(recording, event.tick),
            *players,
            *(teams.get(player or "") for player in players),
            *chain,
            *places,
        )


def accolade_rows(recording: Recording) -> Iterator[Row]:
    """Chains and streaks, in the order they were awarded."""
    yield "tick", "seconds", "player", "processor", "tag", "magnitude"
    awards = [*recording.flow_events(ChainAwarded), *recording.flow_events(StreakAwarded)]
    for event in sorted(awards, key=lambda award: recording.flow.places[award.key]):
        message = event.message
        processor = "chain" if isinstance(event, ChainAwarded) else "streak"
        when = (event.tick, _seconds(recording, event.tick))
        yield *when, message.instigator, processor, message.verb, message.magnitude


def drop_rows(recording: Recording) -> Iterator[Row]:
    """One row for each request, in the order they were served. Entries count from 1, as in their names."""
    run = recording.loot.run
    requests = run.drops.requests
    lives = run.drops.lives
    entries = [requests.entries[place] for place in requests.entry.tolist()]
    hosts = run.hosts.of_drops.tolist()

    def seconds(instants: Array) -> list[float | None]:
        ticks = zip(tick_of(instants).tolist(), (instants < NEVER).tolist(), strict=True)
        return [_seconds(recording, tick if happened else None) for tick, happened in ticks]

    columns: dict[str, Sequence[Value]] = {
        "drop": range(1, len(requests) + 1),
        "tick": requests.ticks.tolist(),
        "seconds": seconds(requests.instants),
        "owner": requests.uids.tolist(),
        "kind": owner_kinds(requests),
        "entry": (requests.places + 1).tolist(),
        "asset": [entry.config.asset for entry in entries],
        "chance": requests.chances.astype(float).tolist(),
        "value": [float(entry.template.value) if entry.template else None for entry in entries],
        "outcome": drop_outcomes(lives).tolist(),
        "born_seconds": seconds(lives.born),
        "claimed_seconds": seconds(lives.claimed),
        "gone_seconds": seconds(lives.gone()),
        "host": [host or None for host in hosts],
        "reused": run.hosts.reused.tolist(),
    }
    yield tuple(columns)
    yield from zip(*columns.values(), strict=True)


_PLACES = tuple(f"{player}_{axis}" for player in ("instigator", "target") for axis in "xyz")
# Each gives its header first.
TABLES: dict[str, Callable[[Recording], Iterator[Row]]] = {
    "phases": phase_rows,
    "eliminations": elimination_rows,
    "accolades": accolade_rows,
    "drops": drop_rows,
    "events": event_rows,
}


def table_named(name: str) -> Callable[[Recording], Iterator[Row]]:
    """What makes the table's rows. Ask before running the match, so that a slip costs no wait."""
    if name.lower() not in TABLES:
        raise InputError(
            f"there is no table '{name}'{suggestion(name, TABLES)}; use one of {', '.join(TABLES)}"
        )
    return TABLES[name.lower()]


def as_columns(rows: Iterator[Row]) -> dict[str, list[Value]]:
    """A table with no rows still has its columns."""
    columns: dict[str, list[Value]] = {str(title): [] for title in next(rows)}
    for row in rows:
        for column, value in zip(columns.values(), row, strict=True):
            column.append(value)
    return columns


def _seconds(recording: Recording, ticks: int | None) -> float | None:
    return None if ticks is None else round(ticks / recording.match.tick_rate, 6)
