"""A recording's events, statistics and tags, as rows for other tools."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from msgspec.structs import asdict

from debugger.analysis.systems.registry import about, describe
from debugger.formats.csv_export import Value
from debugger.model.basics.tags import tag_path
from debugger.model.document.match import Match, phase_spellings
from debugger.model.document.walk import collected
from debugger.model.engine.flow.events import AccoladeAwarded, Eliminated
from debugger.model.engine.flow.processors import accolade_channels
from debugger.model.engine.loot.events import LootEvent
from debugger.model.engine.summary import awards, reuse_rate
from debugger.model.recording.recording import Recording

Row = tuple[Value, ...]


def event_rows(recording: Recording) -> Iterator[Row]:
    """Events are numbered from 1, since a spreadsheet would round their keys."""
    yield "event", "cause", "tick", "seconds", "kind", "player", "tag", "host", "description"
    numbers: dict[int | None, int] = {}
    count = 0
    for tick in np.union1d(recording.flow.ticks, recording.loot.ticks).tolist():
        seconds = round(tick / recording.match.tick_rate, 6)
        for event in recording.events_at(tick):
            count += 1
            numbers[event.key] = count
            phase, player = about(recording, event)
            tag = event.message.verb if isinstance(event, AccoladeAwarded) else phase
            host = (event.host or None) if isinstance(event, LootEvent) else None
            when = count, numbers.get(event.cause), tick, seconds, event.kind.name.lower()
            yield *when, player, tag, host, describe(recording, event)


def statistic_rows(recording: Recording) -> Iterator[Row]:
    """One figure a row, which suits a pivot table."""
    summary = recording.summary()
    yield "group", "name", "figure", "value"
    yield "match", recording.match.name, "seconds", round(summary.last_tick / summary.tick_rate, 6)
    runs = Counter(run.tag for run in summary.phases)
    ticks = Counter[str]()
    for run in summary.phases:
        ticks[run.tag] += (summary.last_tick if run.end is None else run.end) - run.start
    for tag, count in runs.items():
        yield "phase", tag, "runs", count
        yield "phase", tag, "seconds", round(ticks[tag] / summary.tick_rate, 6)
    for tag, count in Counter(award.tag for award in (*summary.accolades, *summary.streaks)).items():
        yield "accolade", tag, "awarded", count
    yield from _player_rows(recording)
    for group, totals in (("loot", summary.loot), ("pool", summary.pool)):
        yield from ((group, None, figure, value) for figure, value in asdict(totals).items())
    rate = reuse_rate(summary.pool, recording.match.loot.pool.prewarm)
    yield "pool", None, "reuse_rate", None if rate is None else round(rate, 6)


def tags_of(match: Match) -> list[str]:
    """The tags that the engine must know for this match's rules."""
    spellings = {tag_path(tag): tag for tag in reversed(collected(match, "tag"))} | phase_spellings(match)
    return [spellings[path] for path in sorted(spellings)]


def _player_rows(recording: Recording) -> Iterator[Row]:
    kills = [event.kill for event in recording.flow_events(Eliminated)]
    scored = Counter(kill.instigator for kill in kills if kill.instigator != kill.target)
    deaths = Counter(kill.target for kill in kills)
    given = Counter((award.player, award.tag) for award in awards(recording.flow.events, AccoladeAwarded))
    tags = accolade_channels(recording.match)
    for player in recording.match.players:
        yield "player", player, "eliminations", scored[player]
        yield "player", player, "deaths", deaths[player]
        yield from (("player", player, tag, given[player, tag]) for tag in tags)
