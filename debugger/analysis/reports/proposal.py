"""A change of values as one HTML page for whoever must agree to it. It loads nothing and has no script."""

import os
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from typing import NamedTuple
from xml.etree.ElementTree import Element, tostring

import numpy as np

from debugger.analysis.lab.goals.candidates import is_of_chains, is_on_curve, tabulating, usual_axis
from debugger.analysis.lab.goals.telling import change_line, value_text
from debugger.analysis.lab.goals.trial import Trial, retuning
from debugger.analysis.lab.measures import Measure, interval_text, measures_for
from debugger.analysis.lab.population import SAME_PLAY, describe_sample
from debugger.analysis.lab.scales import figure_scale, number_scale
from debugger.analysis.lab.scores import Score
from debugger.analysis.lab.statistics import how_intervals
from debugger.analysis.reports.change_list import changes
from debugger.analysis.reports.svg_chart import Chart, Marker, add, add_chart
from debugger.formats.bundled import resources_folder
from debugger.model.basics.wording import counted
from debugger.model.basics.work import Work, scaled
from debugger.model.document.tunables import CHAIN_TIME_LIMIT, find_tunable, with_values
from debugger.model.engine.planner import limit_feeds_back
from debugger.version import __version__

# Each charted number takes a sweep of its own.
MAX_CHARTED_NUMBERS = 6
_CHARTS_A_NUMBER = 2
# A chart reaches this many times the larger of the old and the new value, where its sweep does.
_REACH = 3


class ProposalContext(NamedTuple):
    """What the page says beside the trial itself."""

    # Which data it is.
    source: str
    assumptions: Sequence[str]
    # Why the values are a compromise, if they are.
    conflicts: Sequence[str] = ()
    host_bytes: int = 0


def proposing(trial: Trial, setting: ProposalContext, executor: Executor | None = None) -> Work[bytes]:
    """The page, in UTF-8."""
    measures = measures_for(trial.members, setting.host_bytes)
    aimed = {target.measure.key for target in trial.targets}
    moved = [
        m for m in measures if m.key not in aimed and m.over(trial.before).mean != m.over(trial.after).mean
    ]
    moved.sort(key=lambda measure: not measure.is_main)
    names = list(trial.changed or trial.values)[:MAX_CHARTED_NUMBERS]
    charts: list[Chart] = []
    for place, name in enumerate(names):
        charts += yield from scaled(
            _charting(trial, name, moved, executor), place / len(names), 1 / len(names)
        )
    page = Element("html", lang="en")
    head = add(page, "head")
    add(head, "meta", charset="utf-8")
    add(head, "meta", name="viewport", content="width=device-width, initial-scale=1")
    add(head, "title", f"Tuning proposal: {setting.source}")
    add(head, "style", (resources_folder() / "themes" / "proposal.css").read_text("utf-8"))
    body = add(page, "body")
    _add_summary(body, trial, setting)
    _add_figures(body, trial, moved)
    _add_charts(body, charts)
    _add_values(body, trial)
    add(body, "h2", "What this rests on")
    _add_list(body, [*trial.caveats, *setting.assumptions, SAME_PLAY, *_method(trial)])
    _add_data(body, trial)
    add(body, "p", f"Made with Matchscope {__version__}.", "muted")
    return f"<!doctype html>\n{tostring(page, 'unicode', method='html')}\n".encode(errors="replace")


def _charting(trial: Trial, name: str, moved: list[Measure], executor: Executor | None) -> Work[list[Chart]]:
    """The goals that this number moves, or else other figures, with the other numbers as proposed."""
    members = yield from retuning(trial.members, trial.values)
    match = members[0].match
    tunable = find_tunable(match, name)
    targets = {target.measure.key: target for target in trial.targets}
    measures = [*(target.measure for target in targets.values()), *moved]
    if name == CHAIN_TIME_LIMIT and not any(limit_feeds_back(member.match) for member in members):
        measures = list(filter(is_of_chains, measures))
    old = trial.old_values(name)
    new = trial.values[name]
    peak = max(score.pool.totals.peak_busy for score in trial.after)
    values = {*usual_axis(match, name, peak, is_on_curve(members, measures, [name])), *old}
    if tunable.unit == "seconds" and max(new, *old):
        values = {value for value in values if value <= _REACH * max(new, *old)}
    table = yield from tabulating(members, measures, {name: sorted(values)}, executor)
    telling = [measure for measure in measures if np.ptp(np.nan_to_num(table.figures[measure.key]))]
    markers = [
        Marker(old[0], f"before: {value_text(trial, name, *old)}", "before"),
        Marker(new, f"proposed: {value_text(trial, name, new)}", "after"),
    ]
    return [
        Chart(
            targets[measure.key].text if measure.key in targets else measure.title,
            number_scale(tunable, max(values)),
            np.array(table.axes[name]),
            table.figures[measure.key],
            figure_scale(measure),
            markers,
            targets[measure.key].bounds if measure.key in targets else None,
        )
        for place, measure in enumerate(telling)
        if measure.key in targets or place < _CHARTS_A_NUMBER
    ]


def _add_summary(body: Element, trial: Trial, setting: ProposalContext) -> None:
    add(body, "h1", "Tuning proposal")
    add(body, "p", f"{setting.source}: {describe_sample(trial.members)}.", "muted")
    if trial.targets:
        met = sum(map(trial.is_met, trial.targets))
        style = "met" if met == len(trial.targets) else "missed"
        add(body, "p", f"It meets {met} of {counted(len(trial.targets), 'goal')}.", f"verdict {style}")
    _add_list(body, [change_line(trial, name) for name in trial.changed] or ["No value changes."])
    for line in setting.conflicts:
        add(body, "p", line, "missed")
    if trial.caveats:
        add(body, "p", f"Read {counted(len(trial.caveats), 'caveat')} under “What this rests on”.", "muted")


def _add_figures(body: Element, trial: Trial, moved: list[Measure]) -> None:
    add(body, "h2", "Before and after")
    table = _add_table(body, "Figure", "Before", "After", "Goal")
    for target in trial.targets:
        row = _add_figure(table, trial, target.measure)
        is_met = trial.is_met(target)
        add(row, "td", f"{'✓ meets' if is_met else '✗ misses'} {target.wish}", "met" if is_met else "missed")
    for measure in moved:
        if measure.is_main:
            add(_add_figure(table, trial, measure), "td")
    if details := [measure for measure in moved if not measure.is_main]:
        more = add(body, "details")
        add(more, "summary", f"{counted(len(details), 'more figure')} that change")
        table = _add_table(more, "Figure", "Before", "After")
        for measure in details:
            _add_figure(table, trial, measure)


def _add_figure(table: Element, trial: Trial, measure: Measure) -> Element:
    row = add(table, "tr")
    add(row, "td", measure.title + f", share{measure.of_what}" * bool(measure.of_what))
    for scores in (trial.before, trial.after):
        found = measure.over(scores)
        add(add(row, "td", measure.text(found.mean)), "small", interval_text(found, measure.text))
    return row


def _add_charts(body: Element, charts: list[Chart]) -> None:
    if not charts:
        return
    add(body, "h2", "What each number does")
    add(
        body,
        "p",
        "Each chart moves one number and keeps the others as proposed. Green meets the goal.",
        "muted",
    )
    grid = add(body, "div", style="charts")
    for chart in charts:
        figure = add(grid, "figure")
        add(figure, "figcaption", chart.title)
        add_chart(figure, chart)


def _add_values(body: Element, trial: Trial) -> None:
    if not trial.changed:
        return
    add(body, "h2", "Values to paste")
    add(
        body,
        "p",
        "Click a value to select it and copy. In Unreal, right-click the property and paste.",
        "muted",
    )
    table = _add_table(body, "Property", "Before", "Paste this")
    # Playtests under their own rules may each have started from other values.
    starts = {
        tuple(find_tunable(m.match, n).value(m.match) for n in trial.changed): m.match for m in trial.members
    }
    olds: dict[tuple[str, str], list[str]] = {}
    for match in starts.values():
        for change in changes(match, with_values(match, trial.changed)):
            olds.setdefault((change.property, change.new), []).append(change.old)
    for (name, new), old in olds.items():
        row = add(table, "tr")
        add(row, "td", name)
        add(row, "td", " or ".join(dict.fromkeys(old)), "muted")
        add(add(row, "td"), "code", new)


def _method(trial: Trial) -> list[str]:
    if not trial.members[1:]:
        return ["These figures are from one match, so they have no intervals. Another may differ widely."]
    return [
        f"The matches were {how_intervals(len(trial.members))}; those are the small numbers.",
        "A share is over all the matches, a count is the mean a match, and a peak is the largest.",
    ]


def _add_data(body: Element, trial: Trial) -> None:
    def totals(score: Score) -> tuple[int, ...]:
        return score.kills, score.medals, score.loot.born, score.pool.totals.created

    add(body, "h2", "The data")
    details = add(body, "details") if len(trial.members) > 12 else add(body, "details", open="")
    add(details, "summary", f"{describe_sample(trial.members)}, before → after")
    table = _add_table(details, "Match", "Kills", "Medals", "Loot born", "Hosts created")
    for member, before, after in zip(trial.members, trial.before, trial.after, strict=True):
        row = add(table, "tr")
        # The page is passed on, and the folders above a file may name its author.
        label = member.label.removeprefix(f"{member.path.parent}{os.sep}") if member.path else member.label
        add(row, "td", label or member.match.name or "The open match")
        for old, new in zip(totals(before), totals(after), strict=True):
            add(row, "td", f"{old:,}" if old == new else f"{old:,} → {new:,}")


def _add_table(parent: Element, *titles: str) -> Element:
    table = add(parent, "table")
    row = add(table, "tr")
    for title in titles:
        add(row, "th", title)
    return table


def _add_list(parent: Element, lines: Iterable[str]) -> None:
    items = add(parent, "ul")
    for line in lines:
        add(items, "li", line)
