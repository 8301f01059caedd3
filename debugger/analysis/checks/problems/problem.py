"""A problem, and what the finders of problems share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from debugger.model.basics.wording import counted
from debugger.model.document.document import Document
from debugger.model.recording.recording import Cursor, Recording

if TYPE_CHECKING:
    from debugger.analysis.checks.expectations import Verdict
    from debugger.analysis.checks.happenings import History

Severity = Literal["error", "warning", "note"]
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


# None is a place to pause.
Findings = Iterator[Problem | None]
Finder = Callable[[Case], Findings]


def tally(problems: list[Problem], between: str = " · ") -> str:
    counts = Counter(problem.severity for problem in problems)
    return between.join(counted(counts[each], each) for each in SEVERITIES if counts[each]) or "No problems"
