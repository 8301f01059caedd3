"""The lines of a log that show a problem."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate

from debugger.analysis.checks.problems.problem import Problem
from debugger.model.document.document import Document
from debugger.model.document.observed import Observed

MOST_EXCERPT_LINES = 30
# Of the lines that a match keeps, this many on each side of the problem's.
_CONTEXT = 4
# Of the game's errors and warnings at that time, the nearest. More would crowd out the problem's own line.
_MOST_FAULTS = 8


def excerpts(document: Document, problems: Sequence[Problem]) -> list[list[str]]:
    """For each problem, its lines after their numbers. One with none takes the last input before it."""
    observed = document.observed
    if observed is None or not observed.is_log:
        return [[] for _ in problems]
    match = document.match
    inputs = sorted((match.tick_of(each), each.line or 0) for each in match.inputs)
    ticks = [tick for tick, _ in inputs]
    last_lines = list(accumulate((line for _, line in inputs), max, initial=0))
    numbers = sorted(observed.lines)
    found = []
    for problem in problems:
        tick = problem.cursor.tick
        anchors = problem.lines or (last_lines[bisect_right(ticks, tick)],)
        found.append(_around(anchors, observed, numbers, tick / match.tick_rate, document.checks.slack))
    return found


def _around(
    anchors: Sequence[int], observed: Observed, numbers: list[int], at: float, slack: float
) -> list[str]:
    """The kept lines near the anchors, and the game's own errors and warnings at that time."""
    texts: dict[int, str] = {}
    for anchor in anchors:
        place = bisect_left(numbers, anchor)
        near = numbers[max(0, place - _CONTEXT) : place + _CONTEXT + 1]
        texts |= {number: observed.lines[number] for number in near}
    own = [mark for mark in observed.marks if mark.line in anchors]
    faults = [m for m in observed.marks if m.kind in ("error", "warning") and abs(m.at - at) <= slack]
    faults.sort(key=lambda mark: abs(mark.line - anchors[0]))
    for mark in own + faults[:_MOST_FAULTS]:
        texts.setdefault(mark.line, f"{mark.category}: {mark.text}")
    details = {mark.line: mark.detail for mark in own}
    lines = [
        text
        for number in sorted(texts)
        for text in (f"{number:>6}  {texts[number]}", *(f"{'':8}{more}" for more in details.get(number, ())))
    ]
    return lines[:MOST_EXCERPT_LINES]
