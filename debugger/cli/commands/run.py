"""`matchscope run`."""

from collections import Counter

from msgspec.structs import asdict

from debugger.analysis.left_out import left_out_by_running
from debugger.cli.common import (
    ColumnOption,
    ExperienceOption,
    FileArgument,
    FrameRateOption,
    JsonOption,
    MatchOption,
    PlayersOption,
    RulesOption,
    SetOption,
    TimeUnitOption,
    WhereOption,
    import_options,
    parse_settings,
)
from debugger.cli.output import print_json, remark, say
from debugger.cli.sources import blaming, one_match
from debugger.model.basics.wording import clock, listed_clock
from debugger.model.engine.engine import run, tuned
from debugger.model.engine.summary import Summary, reuse_rate


def command(
    file: FileArgument,
    settings: SetOption = None,
    number: MatchOption = None,
    as_json: JsonOption = False,
    rules: RulesOption = None,
    experience: ExperienceOption = None,
    players: PlayersOption = None,
    frame_rate: FrameRateOption = None,
    columns: ColumnOption = None,
    time_unit: TimeUnitOption = None,
    where: WhereOption = None,
) -> None:
    """Simulate a match and report its phases, accolades, loot and pool."""
    options = import_options(rules, experience, players, frame_rate, columns, time_unit, where)
    found = one_match(file, number, options)
    with blaming(file):
        match = tuned(found.document.match, parse_settings(settings))
        summary = run(match)
    left_out = left_out_by_running(match).sentences()
    for text in left_out:
        remark(f"{file}: {text}")
    if as_json:
        print_json({**asdict(summary), "assumptions": [*found.remarks, *left_out]})
    else:
        say("\n".join(_report(match.name or file.name, summary, match.loot.pool.prewarm)))


def _report(name: str, summary: Summary, prewarm: int) -> list[str]:
    rate = summary.tick_rate
    loot = summary.loot
    pool = summary.pool
    lines = [
        f"{name}: {clock(summary.last_tick, rate)}, {summary.last_tick:,} ticks at {rate} Hz",
        "",
        "Phases",
    ]
    timed_out = set(summary.timed_out)
    for place, phase in enumerate(summary.phases):
        how = "timed out" if place in timed_out else phase.reason
        ending = "still active" if phase.end is None else f"{how} at {clock(phase.end, rate)}"
        lines.append(f"  {listed_clock(phase.start, rate):9}  {phase.tag}, {ending}")
    lines += [] if summary.phases else ["  none"]
    counts = Counter((award.magnitude, award.tag) for award in summary.accolades)
    lines += [
        "",
        "Accolades",
        *([f"  {n:>6,}  {tag}" for (_, tag), n in sorted(counts.items())] or ["  none"]),
    ]
    for title, values in (("Scores", summary.scores), ("Counters", summary.counters)):
        if values:
            lines += ["", title, *(f"  {value:>6,}  {name}" for name, value in values.items())]
    if loot.requested:
        lines += [
            "",
            f"Loot: {loot.requested:,} requested, {loot.skipped:,} skipped, {loot.born:,} born, "
            f"{loot.collected:,} collected, {loot.expired:,} expired, {loot.destroyed:,} destroyed",
            f"Pool: {pool.created:,} created, {pool.reused:,} reused "
            f"({reuse_rate(pool, prewarm) or 0:.0%}), "
            f"{pool.trimmed:,} trimmed, {pool.destroyed:,} destroyed; "
            f"peaks of {pool.peak_busy:,} busy and {pool.peak_idle:,} idle",
        ]
    return lines
