"""The open match's problems, verdicts and breakpoint hits, kept up to date in the background."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from debugger.analysis.checks.breakpoints import Hits, Stop, hits_of, next_stop
from debugger.analysis.checks.problems.problem import Case, Problem
from debugger.analysis.timeline.subjects import EventSubject, PhaseSubject
from debugger.model.basics.errors import InputError
from debugger.model.basics.work import WAITING, Work
from debugger.model.document.checks import Breakpoint, Expectation
from debugger.model.recording.recording import Cursor
from debugger.workspace.workspace import Workspace

if TYPE_CHECKING:
    from debugger.analysis.checks.expectations import Verdict
    from debugger.analysis.logs.audit import Audit, Unchecked

# A drag restarts the job before these polls are over, so it costs no frames.
_POLLS_BEFORE_CHECKING = 6


class Checking(QObject):
    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.problems: list[Problem] = []
        self._workspace = workspace
        self._case: Case | None = None
        self._chosen: object = None
        self._hits: dict[Breakpoint, Hits] = {}
        self._asked = workspace.document
        workspace.opened.connect(self._forget)
        workspace.recording_changed.connect(self._check)
        workspace.refusal_changed.connect(self._on_refusal)
        workspace.document_changed.connect(self._on_document)

    @property
    def is_stale(self) -> bool:
        workspace = self._workspace
        return workspace.runner.is_running or "problems" in workspace.jobs.running

    @property
    def has_looked(self) -> bool:
        return self._case is not None or bool(self.problems)

    @property
    def audit(self) -> Audit | None:
        """None unless the open match came from a log."""
        return None if self._case is None else self._case.audit

    @property
    def unchecked(self) -> list[Unchecked] | None:
        return None if self._case is None else self._case.unchecked

    @property
    def chosen(self) -> Problem | None:
        """The problem that the user picked, or else the gravest."""
        picked = (problem for problem in self.problems if problem.identity == self._chosen)
        return next(picked, self.problems[0] if self.problems else None)

    def overdue_starts(self) -> list[tuple[str, int]]:
        """Each phase that a log should have started and did not, with the tick on which it was due."""
        return [(each.awaited, place.tick) for each in self.problems if each.awaited for place in each.places]

    def case(self) -> Case:
        """The open document with its finished run."""
        if self._workspace.refusal is not None:
            raise InputError("the match cannot run, so it cannot be checked")
        if self._workspace.is_stale:
            raise InputError("the match is still running; try again in a moment")
        self._workspace.jobs.finish("problems")
        if self._case is None:
            raise InputError("open a match first")
        return replace(self._case, document=self._workspace.document)

    def verdict(self, expectation: Expectation) -> Verdict | None:
        verdicts = self._case.verdicts if self._case else ()
        return next((verdict for verdict in verdicts if verdict.expectation == expectation), None)

    def hits(self, point: Breakpoint) -> Hits:
        if point not in self._hits:
            self._hits[point] = hits_of(point, self._workspace.recording, self.problems)
        return self._hits[point]

    def enabled_hits(self) -> list[Hits]:
        return [self.hits(point) for point in self._workspace.document.checks.breakpoints if point.enabled]

    def run_to_stop(
        self, direction: int, as_far_as: int | None = None, hits: Hits | None = None
    ) -> Stop | None:
        """Put the cursor on the next or previous hit, of one breakpoint or of all that are on."""
        workspace = self._workspace
        wanted = self.enabled_hits() if hits is None else [hits]
        stop = next_stop(workspace.recording, wanted, workspace.cursor, direction, as_far_as)
        if stop is not None:
            self.show(stop.cursor)
        return stop

    def choose(self, problem: Problem, repeat: int = 0) -> None:
        self._chosen = problem.identity
        self.show(problem.places[repeat])
        if problem.awaited is not None:
            self._workspace.select(PhaseSubject(problem.awaited))
        self.changed.emit()

    def show(self, cursor: Cursor) -> None:
        workspace = self._workspace
        is_there = any(event.key == cursor.event for event in workspace.recording.events_at(cursor.tick))
        key = cursor.event if is_there else None
        workspace.seek(cursor.tick, key)
        workspace.span.reveal(workspace.cursor.tick)
        workspace.select(None if key is None else EventSubject(key))

    def check_peers(self) -> None:
        """The result stays among the problems until the match changes."""
        from debugger.analysis.checks.peers import comparing_peers
        from debugger.analysis.checks.problems.finding import ranked
        from debugger.analysis.checks.problems.stated import peer_problem

        recording = self.case().recording

        def comparing() -> Work[Problem]:
            return peer_problem(recording, (yield from comparing_peers(recording)))

        def landed(result: Problem) -> None:
            self.problems = ranked([*(p for p in self.problems if p.identity != result.identity), result])
            self._hits.clear()
            self.choose(result)

        self._workspace.jobs.start(
            "peers", comparing(), landed, label="Running two peers", cancelled=lambda: None
        )

    def _forget(self) -> None:
        self.problems = []
        self._case = None
        self._chosen = None
        self._hits.clear()
        self.changed.emit()

    def _on_refusal(self) -> None:
        """What was found in an earlier run says nothing of a match that has none."""
        refusal = self._workspace.refusal
        if refusal is not None:
            self._case = None
            self.problems = [_cannot_run(refusal)]
        elif self._case is None:
            self.problems = []
        self._check()
        self.changed.emit()

    def _on_document(self) -> None:
        old = self._asked
        new = self._workspace.document
        self._asked = new
        judged_alike = replace(old.checks, breakpoints=()) == replace(new.checks, breakpoints=())
        if not judged_alike or old.observed is not new.observed:
            self._check()
        elif old.checks.breakpoints != new.checks.breakpoints:
            self.changed.emit()

    def _check(self) -> None:
        self._hits.clear()
        self._workspace.jobs.drop("peers")
        self._workspace.jobs.start("problems", self._checking(), self._publish)

    def _checking(self) -> Work[tuple[Case, list[Problem]] | None]:
        workspace = self._workspace
        for _ in range(_POLLS_BEFORE_CHECKING):
            yield WAITING
        # A run that is under way ends by starting this job anew.
        if workspace.is_stale or workspace.recording.is_preview:
            return None
        # Not at the top, so that the window is painted before the finders load.
        from debugger.analysis.checks.problems.finding import finding, opening_case

        case = yield from opening_case(workspace.document, workspace.recording.ruled)
        return case, (yield from finding(case))

    def _publish(self, found: tuple[Case, list[Problem]] | None) -> None:
        if found is not None:
            self._case, self.problems = found
            self._hits.clear()
        self.changed.emit()


def _cannot_run(refusal: InputError) -> Problem:
    return Problem(
        code="cannot-run",
        severity="error",
        about=(),
        cursor=Cursor(),
        title="The match cannot run",
        cause=f"Nothing was checked, because the run stopped: {refusal}.",
        fix="Undo the edit, or change the rules or inputs that pass the limit.",
    )
