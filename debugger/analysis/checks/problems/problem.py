"""A problem, and what the finders of problems share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from msgspec import Struct

from debugger.model.basics.wording import counted
from debugger.model.document.checks import Severity
from debugger.model.document.document import Document
from debugger.model.recording.recording import Cursor, Recording

if TYPE_CHECKING:
    from debugger.analysis.checks.expectations import Verdict
    from debugger.analysis.checks.happenings import History
    from debugger.analysis.logs.audit import Audit, Unchecked

SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")


class Problem(Struct, frozen=True):
    code: str
    severity: Severity
    # What it is about. With the code, this tells one problem from another, whatever inputs lead to it.
    about: tuple[object, ...]
    cursor: Cursor
    title: str
    cause: str
    fix: str
    # What should have happened, where the code alone does not say.
    expected: str = ""
    # Where it happens again, in time order.
    repeats: tuple[Cursor, ...] = ()
    # The lines of the log that show it.
    lines: tuple[int, ...] = ()
    # The phase that should have started here, if that is the problem.
    awaited: str | None = None

    @property
    def identity(self) -> tuple[object, ...]:
        return self.code, self.severity, self.about

    @property
    def places(self) -> tuple[Cursor, ...]:
        return self.cursor, *self.repeats


class Case(Struct, frozen=True):
    """A document with its run."""

    document: Document
    recording: Recording
    history: History
    # One for each of the document's expectations.
    verdicts: list[Verdict]
    # None unless the document came from a log.
    audit: Audit | None = None
    # What the verdict leaves out. It is None, and never empty, unless the document came from a log.
    unchecked: list[Unchecked] | None = None


# None is a place to pause.
Findings = Iterator[Problem | None]
Finder = Callable[[Case], Findings]


def tally(problems: list[Problem], between: str = " · ") -> str:
    """Such as "2 errors · 1 note"; empty with no problem."""
    counts = Counter(problem.severity for problem in problems)
    return between.join(counted(counts[each], each) for each in SEVERITIES if counts[each])


def verdict_line(problems: list[Problem], unchecked: list[Unchecked] | None, between: str = " · ") -> str:
    """The tally. With `unchecked`, as a `Case` has it, it also says what that leaves out."""
    counts = tally(problems, between)
    if unchecked is None:
        return counts or "No problems"
    if not unchecked:
        return counts or "No problems against the rules"
    return f"{counts or 'No problems found'}; not checked: {', '.join(map(str, unchecked))}"
