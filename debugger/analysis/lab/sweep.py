"""Every combination of some values, on every match."""

from collections import Counter
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from functools import partial
from itertools import product
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from debugger.analysis.lab.batch import running, shares, wait_for
from debugger.analysis.lab.measures import Measure, borrowed_length_caveats, measures_for, unfinished_caveats
from debugger.analysis.lab.population import (
    Member,
    assumptions_of,
    caveats_of,
    check_size,
    host_bytes_of,
    members_of,
    naming,
)
from debugger.analysis.lab.scores import Score, Values, cost_order, scoring
from debugger.analysis.lab.statistics import Estimate
from debugger.analysis.lab.variations import amount_of, check_sweep_size
from debugger.analysis.left_out import added_up
from debugger.formats.csv_export import writing_csv
from debugger.model.basics.errors import InputError
from debugger.model.basics.work import Work, finish, scaled
from debugger.model.document.document import Document
from debugger.model.document.tunables import find_tunable

Vary = Mapping[str, Sequence[float]]


class SweepRow(Struct, frozen=True):
    values: Values
    # One for each match.
    scores: list[Score]
    # By `Measure.key`.
    figures: dict[str, Estimate]


class Sweep(Struct, frozen=True):
    members: Sequence[Member]
    vary: dict[str, list[float]]
    measures: list[Measure]
    # The last name changes fastest.
    rows: list[SweepRow]

    def telling_measures(self) -> list[Measure]:
        """Those that the sweep moves, pacing first and details last; if it moves none, all."""
        moved = [m for m in self.measures if len({row.figures[m.key].mean for row in self.rows}) > 1]
        return (
            sorted(moved, key=lambda measure: (not measure.is_main, not measure.is_pacing)) or self.measures
        )

    def caveats(self, measures: Sequence[Measure]) -> list[str]:
        """Reasons to doubt these of its figures."""
        unfinished = unfinished_caveats(measures, [score for row in self.rows for score in row.scores])
        return [*self.left_out_caveats(), *borrowed_length_caveats(measures, self.members), *unfinished]

    def left_out_caveats(self) -> list[str]:
        """How many eliminations the rules ignored, under the values with which they ignored most."""
        totals = {added_up([score.left_out for score in row.scores]): None for row in self.rows}
        worst = max(totals, key=lambda total: total.count)
        return worst.sentences() + ["Under some of these values, fewer are left out."] * (len(totals) > 1)

    def value_text(self, name: str, value: float) -> str:
        """A value of one of the varied numbers."""
        return amount_of(find_tunable(self.members[0].match, name), value)


def sweep(documents: Sequence[Document], vary: Vary, executor: Executor | None = None) -> dict[str, Any]:
    """What `matchscope sweep --json` prints. `executor` takes the place of the worker processes."""
    members = members_of(documents)
    return sweep_tree(wait_for(sweeping(members, vary, executor, host_bytes_of(members))))


def sweeping(
    members: Sequence[Member], vary: Vary, executor: Executor | None = None, host_bytes: int = 0
) -> Work[Sweep]:
    """Each combination's figures, with their intervals."""
    checked, found = yield from scoring_all(members, vary, executor)
    measures = measures_for(members, host_bytes)
    rows = []
    for values, scores in found.items():
        figures = {measure.key: measure.over(scores) for measure in measures}
        rows.append(SweepRow(dict(zip(checked, values, strict=True)), scores, figures))
        yield None
    return Sweep(members, checked, measures, rows)


def scoring_all(
    members: Sequence[Member], vary: Vary, executor: Executor | None = None
) -> Work[tuple[dict[str, list[float]], dict[tuple[float, ...], list[Score]]]]:
    """`vary` as the matches spell it, and every match's score under each combination."""
    check_size(len(members))
    check_sweep_size(vary, len(members))
    checked = yield from naming(members[0].label, checking(members[0], vary))
    names = sorted(checked, key=partial(cost_order, members[0].match))
    cheapest_last = product(*(checked[name] for name in names))
    parts = shares([dict(zip(names, values, strict=True)) for values in cheapest_last], len(members))
    tasks = [partial(_scoring, member, part) for member in members for part in parts]
    results = yield from scaled(running(tasks, executor), 0, 0.98)
    found: dict[tuple[float, ...], list[Score]] = {values: [] for values in product(*checked.values())}
    for part, scores in zip(parts * len(members), results, strict=True):
        for combination, score in zip(part, scores, strict=True):
            found[tuple(combination[name] for name in checked)].append(score)
        yield None
    return checked, found


def sweep_tree(result: Sweep) -> dict[str, Any]:
    """The sweep as JSON."""
    caveats = [*caveats_of(result.members, result.vary), *result.left_out_caveats()]
    return {
        "matches": len(result.members),
        "generated": sum(member.is_generated for member in result.members),
        "rows": [_row_tree(row) for row in result.rows],
        "assumptions": assumptions_of(result.members, caveats),
    }


def figure_tree(found: Estimate) -> dict[str, float]:
    """A figure as JSON: its value, and the ends of its interval if it has one."""
    ends = {} if found.low is None or found.high is None else {"low": found.low, "high": found.high}
    return {"value": found.mean, **ends}


def sweep_csv(result: Sweep) -> bytes:
    """A line of headings, then one for each combination."""
    tree = sweep_tree(result)
    lines = []
    for row in tree["rows"]:
        line = {**row["values"], "matches": tree["matches"], "generated": tree["generated"]}
        for key, figure in row["figures"].items():
            line |= {key if end == "value" else f"{key}_{end}": value for end, value in figure.items()}
        lines.append(line)
    return finish(writing_csv([list(lines[0]), *(list(line.values()) for line in lines)]))


def checking(member: Member, vary: Vary) -> Work[dict[str, list[float]]]:
    """Names as the match spells them and values as it stores them, before any time is spent."""
    checked: dict[str, list[float]] = {}
    for name, values in vary.items():
        tunable = find_tunable(member.match, name)
        if tunable.name in checked:
            raise InputError(f"{tunable.name} is varied twice")
        checked[tunable.name] = list(dict.fromkeys(map(tunable.checked, values)))
        yield None
    return checked


def _scoring(member: Member, combinations: Sequence[Values]) -> Work[list[Score]]:
    return naming(member.label, scoring(member.match, combinations))


def _row_tree(row: SweepRow) -> dict[str, Any]:
    accolades = sum((Counter(score.accolades) for score in row.scores), Counter[int]())
    return {
        "values": row.values,
        "accolades": {str(length): count for length, count in sorted(accolades.items())},
        "pool": _added([score.pool.totals for score in row.scores]),
        "figures": {key: figure_tree(found) for key, found in row.figures.items()},
    }


def _added(totals: Sequence[Struct]) -> dict[str, int]:
    """Counts add up, and peaks take the largest."""
    each = [asdict(total) for total in totals]
    return {name: (max if name.startswith("peak") else sum)(one[name] for one in each) for name in each[0]}
