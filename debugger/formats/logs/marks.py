"""Gathers a world's warnings, errors, ensures, crashes, joins and Blueprint prints."""

import re
from collections import Counter
from dataclasses import dataclass, field

from debugger.formats.logs.lines import Notice
from debugger.model.document.observed import MarkKind

MAX_MARKS_OF_A_KIND = 1_000
# One message that is written every frame must not use up the room of all the others.
MAX_REPEATS = 50
MAX_DETAIL_LINES = 60
MAX_TEXT_LENGTH = 500
# The lines of one report follow each other, though other threads may write in between.
_REPORT_REACH_LINES = 20
_REPORT_MILLISECONDS = 1_000
_HEADING = re.compile(r"=== (?:Handled ensure|Critical error): ===|Fatal error!$")
_FILLER = re.compile(r"(?:Stack:|(?:begin|end): stack for UAT)?$")
_SOURCE_PLACE = re.compile(r"\s*\[File:.*?\] \[Line: \d+\]")
_ENSURE_WORDS = "Ensure condition failed: "
_NUMBERS = re.compile(r"\d+")


@dataclass(eq=False)
class MarkLines:
    kind: MarkKind
    line: int
    # Milliseconds into the world. None in a log without times.
    time: int | None
    frame: int | None
    category: str
    text: str
    # The whole line.
    written: str
    last_line: int
    detail: list[str] = field(default_factory=list)
    # A report's heading says nothing, so the next line with words becomes its text.
    awaits_text: bool = False
    has_heading: bool = False
    has_stack: bool = False


class Marks:
    def __init__(self) -> None:
        self.kept: list[MarkLines] = []
        self.left_out = 0
        # How many lines of ensures and crashes have been taken.
        self.grave_lines = 0
        self.crash: MarkLines | None = None
        self._counts = Counter[str]()
        self._repeats = Counter[str]()
        # The ensure or crash whose lines are still coming.
        self._report: MarkLines | None = None

    def is_full(self, kind: MarkKind) -> bool:
        return self._counts[kind] >= MAX_MARKS_OF_A_KIND

    def take(self, notice: Notice, line: int, time: int | None, frame: int | None, written: str) -> None:
        """Add the line to the report under way, or make it a mark of its own."""
        if self._report and self._continues(self._report, notice, line, time):
            _extend(self._report, notice, line)
            self.grave_lines += 1
            return
        if _FILLER.match(notice.text) or notice.text.startswith("[Callstack]"):
            return
        mark = MarkLines(notice.kind, line, time, frame, notice.category, notice.text, written, line)
        if notice.kind in ("ensure", "crash"):
            mark.awaits_text = True
            _extend(mark, notice, line)
            self._report = mark
            self.grave_lines += 1
        if notice.kind == "crash":
            self.crash = mark
        mark.text = mark.text[:MAX_TEXT_LENGTH]
        self._keep(mark)

    def _continues(self, report: MarkLines, notice: Notice, line: int, time: int | None) -> bool:
        if report.kind == "crash":
            return notice.kind in ("crash", "error")
        if line - report.last_line > _REPORT_REACH_LINES:
            return False
        if notice.kind == "ensure":
            # The engine may write the condition once before the heading, and again after it.
            if _HEADING.search(notice.text):
                return not report.has_heading
            return report.awaits_text or (not report.has_stack and _headline(notice.text) == report.text)
        if notice.kind != "error" or notice.category != report.category:
            return False
        if notice.text.startswith("[Callstack]") or _FILLER.match(notice.text):
            return True
        return not report.has_stack and (time or 0) - (report.time or 0) <= _REPORT_MILLISECONDS

    def _keep(self, mark: MarkLines) -> None:
        if mark.kind in ("warning", "error", "print"):
            likeness = _NUMBERS.sub("", mark.text)
            if self._repeats[likeness] >= MAX_REPEATS:
                self.left_out += 1
                return
            if not self.is_full(mark.kind):
                self._repeats[likeness] += 1
        if self.is_full(mark.kind):
            self.left_out += 1
            return
        self._counts[mark.kind] += 1
        self.kept.append(mark)


def _extend(report: MarkLines, notice: Notice, line: int) -> None:
    report.last_line = line
    if _HEADING.search(notice.text):
        report.has_heading = True
        if report.awaits_text:
            report.text = "Fatal error" if report.kind == "crash" else "an unnamed condition"
        return
    if _FILLER.match(notice.text):
        return
    if notice.text.startswith("[Callstack]"):
        report.has_stack = True
    elif report.awaits_text:
        report.text = _headline(notice.text)
        report.awaits_text = False
    text = notice.text[:MAX_TEXT_LENGTH]
    if len(report.detail) < MAX_DETAIL_LINES and (report.has_stack or text not in report.detail):
        report.detail.append(text)


def _headline(text: str) -> str:
    """An ensure's condition, or a crash's cause, without the place in the source."""
    words = _SOURCE_PLACE.sub("", text[:MAX_TEXT_LENGTH]).strip()
    return words.partition(_ENSURE_WORDS)[2] or words.removesuffix(":")
