"""The lines of a log that show a problem."""

from bisect import bisect_left

from debugger.analysis.checks.problems.problem import Problem
from debugger.model.document.document import Document

MOST_EXCERPT_LINES = 30
# Of the lines that a match keeps, this many on each side of the problem's.
_CONTEXT = 4


def excerpt(document: Document, problem: Problem) -> list[str]:
    """Each line after its number. A problem with no line of its own takes the last input before it."""
    observed = document.observed
    if observed is None or not observed.is_log:
        return []
    match = document.match
    earlier = (each.line or 0 for each in match.inputs if match.tick_of(each) <= problem.cursor.tick)
    anchors = problem.lines or (max(earlier, default=0),)
    numbers = sorted(observed.lines)
    texts: dict[int, str] = {}
    for anchor in anchors:
        place = bisect_left(numbers, anchor)
        near = numbers[max(0, place - _CONTEXT) : place + _CONTEXT + 1]
        texts |= {number: observed.lines[number] for number in near}
    at = problem.cursor.tick / match.tick_rate
    details: dict[int, tuple[str, ...]] = {}
    for mark in observed.marks:
        is_fault_then = mark.kind in ("error", "warning") and abs(mark.at - at) <= document.checks.slack
        if mark.line in anchors or is_fault_then:
            texts.setdefault(mark.line, f"{mark.category}: {mark.text}")
            details[mark.line] = mark.detail if mark.line in anchors else ()
    lines = [
        text
        for number in sorted(texts)
        for text in (f"{number:>6}  {texts[number]}", *(f"{'':8}{more}" for more in details.get(number, ())))
    ]
    return lines[:MOST_EXCERPT_LINES]
