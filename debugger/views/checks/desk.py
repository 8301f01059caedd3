"""What QA's actions do. Dialogs and searches are imported when first used, to keep start-up quick."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeVar

from msgspec.structs import replace
from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication

from debugger.analysis.checks.problems.problem import Case, Problem
from debugger.analysis.checks.sentences import describe_breakpoint, describe_expectation
from debugger.analysis.timeline.subjects import PhaseSubject
from debugger.model.basics.errors import InputError
from debugger.model.basics.tags import same_tag
from debugger.model.basics.wording import counted
from debugger.model.document.checks import Breakpoint, Checks, Expectation, PhaseBreak, PhaseMoment, Severity
from debugger.views.shell import Shell
from debugger.workspace.checking import Checking

if TYPE_CHECKING:
    from debugger.analysis.repro.explore import Explored, Search
    from debugger.analysis.repro.minimise import Repro

T = TypeVar("T")


class Desk(QObject):
    """The commands behind Problems and Checks: breakpoints, expectations, searches and reports."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.shell = shell
        self.workspace = shell.workspace
        self.checking = Checking(shell.workspace)
        self.workspace.opened.connect(self._drop_searches)

    @property
    def checks(self) -> Checks:
        return self.workspace.document.checks

    def put_breakpoint(self, new: Breakpoint | None, old: Breakpoint | None = None) -> None:
        """Add, change or, with no new one, remove."""
        points = _swapped(self.checks.breakpoints, old, new)
        self._edit(_label("breakpoint", old, new), replace(self.checks, breakpoints=points))
        if new is not None and old is None:
            hits = counted(len(self.checking.hits(new).ticks), "hit")
            self.shell.say(f"Breakpoint: {describe_breakpoint(new)} ({hits}). F5 runs to the next.")

    def find_breakpoint(self, point: Breakpoint) -> Breakpoint | None:
        return next((each for each in self.checks.breakpoints if replace(each, enabled=True) == point), None)

    def toggle_breakpoint(self, point: Breakpoint) -> None:
        existing = self.find_breakpoint(point)
        self.put_breakpoint(None if existing == point else point, existing)

    def put_expectation(self, new: Expectation | None, old: Expectation | None = None) -> None:
        stated = _swapped(self.checks.expectations, old, new)
        self._edit(_label("expectation", old, new), replace(self.checks, expectations=stated))
        if new is not None:
            self.shell.say(f"Expecting: {describe_expectation(new)}")

    def expect_all(self, expectations: list[Expectation]) -> None:
        stated = tuple(dict.fromkeys((*self.checks.expectations, *expectations)))
        self._edit("Add expectations", replace(self.checks, expectations=stated))
        self.shell.say(f"Added {counted(len(expectations), 'expectation')}")

    def set_severity(self, code: str, severity: Severity) -> None:
        severities = {**self.checks.severities, code: severity}
        self._edit(f"Change the severity of {code}", replace(self.checks, severities=severities))
        self.shell.say("Saved with the match. Rules lists it under Verdict.")

    def why_not(self, tag: str) -> list[str]:
        """What each starter of the phase is waiting for, at the cursor."""
        from debugger.analysis.checks.why_not import why_not

        return why_not(self.workspace.recording, tag, self.workspace.cursor, self.checking.audit)

    def ask_why_not(self, tag: str | None, tick: int | None = None) -> None:
        if tag is None:
            raise InputError("select a phase first, in Phases or Flow")
        if tick is not None:
            self.workspace.seek(tick)
        self.workspace.select(PhaseSubject(tag))
        self.shell.docks.show_panel("why")

    def phase_break(self, tag: str, when: PhaseMoment) -> PhaseBreak:
        """A tag that never runs itself can only mean its children."""
        is_phase = any(same_tag(tag, other) for other in self.workspace.recording.schedule.spellings.values())
        return PhaseBreak(tag, when, "exact" if is_phase else "partial")

    def break_on_phase(self, when: PhaseMoment) -> None:
        tag = self.workspace.focus.tag
        if tag is None:
            self.shell.say("Select a phase first, in Phases or Events.")
        else:
            self.toggle_breakpoint(self.phase_break(tag, when))

    def run_to_breakpoint(self, direction: int) -> None:
        self.shell.playback.pause()
        if not any(point.enabled for point in self.checks.breakpoints):
            self.shell.say(
                "No breakpoint is on. Right-click a phase, player or host, or press F9 on a phase."
            )
        elif not self._stop(direction, None):
            self.shell.say(f"No breakpoint is hit {'after' if direction > 0 else 'before'} the cursor.")

    def stop_within(self, tick: int) -> bool:
        return bool(self.checks.breakpoints) and self._stop(self.shell.playback.direction or 1, tick)

    def step_problem(self, direction: int) -> None:
        problems = self.checking.problems
        chosen = self.checking.chosen
        self.shell.docks.show_panel("problems")
        if chosen is not None:
            is_there = self.workspace.cursor.tick in {place.tick for place in chosen.places}
            self.go_to(problems[(problems.index(chosen) + direction * is_there) % len(problems)])

    def go_to(self, problem: Problem, repeat: int = 0) -> None:
        self.shell.playback.pause()
        self.checking.choose(problem, repeat)

    def ask_breakpoint(self, old: Breakpoint | None = None) -> None:
        from debugger.views.checks.dialogs import ask_breakpoint

        ask_breakpoint(self.shell, old, lambda new: self.put_breakpoint(new, old))

    def ask_expectation(self, old: Expectation | None = None) -> None:
        from debugger.views.checks.dialogs import ask_expectation

        ask_expectation(self.shell, old, lambda new: self.put_expectation(new, old))

    def ask_search(self) -> None:
        from debugger.views.checks.dialogs import ask_search

        ask_search(self.shell, self.explore)

    def check_peers(self) -> None:
        self.checking.check_peers()
        self.shell.docks.show_panel("problems")

    def minimise(self) -> None:
        from debugger.analysis.checks.problems.finding import CODES
        from debugger.analysis.repro.minimise import minimising

        case, problem = self._chosen()
        if problem.code not in CODES:
            raise InputError("that is not a fault, so there is nothing to minimise")
        work = minimising(case, problem)
        self.workspace.jobs.start(
            "minimise", work, self._show_repro, label="Minimising", cancelled=self._cancelled
        )

    def explore(self, search: Search) -> None:
        from debugger.analysis.repro.explore import exploring

        work = exploring(self.checking.case(), search)
        self.shell.notices.dismiss("explore")
        self.workspace.jobs.start(
            "explore", work, self._explored, label="Exploring", cancelled=self._cancelled
        )

    def copy_ticket(self) -> None:
        from debugger.analysis.reports.ticket import ticket

        case, problem = self._chosen()
        QGuiApplication.clipboard().setText(ticket(case.document, problem))
        self.shell.say("Copied the ticket as Markdown.")

    def report(self) -> None:
        from debugger.views.checks.report_dialog import ReportDialog

        case, problem = self._chosen()
        ReportDialog(self.shell, case.document, problem).open()

    def _chosen(self) -> tuple[Case, Problem]:
        case = self.checking.case()
        problem = self.checking.chosen
        if problem is None:
            raise InputError("this match has no problem")
        return case, problem

    def _show_repro(self, repro: Repro, headline: str = "") -> None:
        from debugger.views.checks.report_dialog import ReportDialog

        left = counted(len(repro.document.match.inputs), "input")
        headline = (
            headline or repro.caveat or f"Cut from {repro.inputs_before:,} to {left}. None of them can go."
        )
        ReportDialog(self.shell, repro.document, repro.problem, headline).open()

    def _explored(self, result: Explored) -> None:
        if result.repro is None:
            self.shell.notices.post(f"Nothing new was found. {result.coverage}", topic="explore")
        else:
            inputs = counted(len(result.repro.document.match.inputs), "input")
            self._show_repro(
                result.repro, f"A new {result.repro.problem.severity}, from {inputs}. {result.coverage}"
            )

    def _stop(self, direction: int, as_far_as: int | None) -> bool:
        stop = self.checking.run_to_stop(direction, as_far_as)
        if stop is not None:
            self.shell.say(f"Stopped: {describe_breakpoint(stop.point)}")
        return stop is not None

    def _edit(self, label: str, checks: Checks) -> None:
        self.workspace.edit(label, replace(self.workspace.document, checks=checks))

    def _cancelled(self) -> None:
        self.shell.say("Cancelled. Nothing was changed.")

    def _drop_searches(self) -> None:
        self.workspace.jobs.drop("minimise")
        self.workspace.jobs.drop("explore")
        self.shell.notices.dismiss("explore")


def _swapped(items: tuple[T, ...], old: T | None, new: T | None) -> tuple[T, ...]:
    changed = [new if item == old else item for item in items] if old in items else [*items, new]
    return tuple(dict.fromkeys(item for item in changed if item is not None))


def _label(noun: str, old: object, new: object) -> str:
    return f"{'Remove' if new is None else 'Add' if old is None else 'Change'} {noun}"
