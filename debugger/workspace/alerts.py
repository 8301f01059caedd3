"""Watches a followed log for breakpoint hits and errors that were not there before."""

from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from debugger.analysis.checks.problems.problem import Problem
from debugger.analysis.checks.sentences import describe_breakpoint
from debugger.editing.log_merge import read_to
from debugger.model.recording.recording import Cursor
from debugger.workspace.checking import Checking
from debugger.workspace.following import Following
from debugger.workspace.workspace import Workspace


class Alert(NamedTuple):
    cursor: Cursor
    text: str
    # None for a breakpoint.
    problem: Problem | None = None


class Alerts(QObject):
    raised = Signal(object)

    def __init__(self, workspace: Workspace, following: Following, checking: Checking) -> None:
        super().__init__(following)
        self._workspace = workspace
        self._following = following
        self._checking = checking
        # The last line examined in full. None until the first look, whose findings raise no alert.
        self._line: int | None = None
        self._tick = 0
        self._seen: set[object] = set()
        workspace.opened.connect(self._start_match)
        self._checking.changed.connect(self._examine)
        following.went_quiet.connect(self._examine)

    def _start_match(self) -> None:
        self._line = None if self._line is None else 0
        self._tick = 0
        self._seen.clear()

    def _examine(self) -> None:
        following = self._following
        if not (following.is_active and following.has_match and self._checking.has_looked):
            return
        line = read_to(self._workspace.document)
        if self._checking.is_stale:
            return
        is_news = self._line is not None and line > self._line
        # The rest of the last frame may be on its way: an elimination's accolade, or a start's cancellations.
        observed = self._workspace.document.observed
        is_open = is_news and not following.is_quiet and observed is not None and observed.is_still_running
        last_tick = self._workspace.recording.last_tick
        found = {
            key: alert
            for key, alert in (*self._errors(), *self._hits())
            if key not in self._seen and not (is_open and alert.cursor.tick >= last_tick)
        }
        self._seen.update(found)
        self._tick = last_tick
        self._line = line - 1 if is_open else max(line, self._line or 0)
        if is_news and found:
            self._raise(min(found.values(), key=lambda alert: alert.cursor.tick))

    def _raise(self, alert: Alert) -> None:
        """A user who has stepped back is told, and left where they are."""
        if self._following.is_at_end:
            self.show(alert)
            self._following.hold()
        self.raised.emit(alert)

    def show(self, alert: Alert) -> None:
        """Put the cursor on it."""
        if alert.problem is not None and alert.cursor in alert.problem.places:
            self._checking.choose(alert.problem, alert.problem.places.index(alert.cursor))
        else:
            self._checking.show(alert.cursor)

    def _errors(self) -> Iterator[tuple[object, Alert]]:
        for problem in self._checking.problems:
            places = problem.places if problem.severity == "error" else ()
            # A fault may have repeated thousands of times, and only its last repeats can be new.
            first_new = len(places)
            while first_new and (problem.identity, first_new - 1) not in self._seen:
                first_new -= 1
            for repeat, place in enumerate(places[first_new:], first_new):
                yield (problem.identity, repeat), Alert(place, problem.title, problem)

    def _hits(self) -> Iterator[tuple[object, Alert]]:
        for hits in self._checking.enabled_hits():
            text = f"Breakpoint: {describe_breakpoint(hits.point)}"
            recent = hits.ticks >= self._tick
            for tick, key in zip(hits.ticks[recent].tolist(), hits.keys[recent].tolist(), strict=True):
                yield (hits.point, tick, key), Alert(Cursor(tick, key or None), text)
