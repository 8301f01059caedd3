"""The pictures of guide-qa.md and verdicts.md."""

from pathlib import Path

from PySide6.QtWidgets import QDialog

from debugger.formats.bundled import resources_folder
from debugger.model.basics.tags import leaf_of
from debugger.model.document.checks import ExpectNever
from debugger.model.document.conditions import PhaseIs
from debugger.views.checks.desk import Desk
from debugger.views.files.opening import open_listed, open_path


def _open(window, name):
    window.shell.docks.use_layout("QA")
    open_path(window.shell, resources_folder() / "samples" / name)
    window.settle()
    return window.findChild(Desk)


def _dialog(window, action):
    window.shell.actions.trigger(action)
    window.settle()
    return next(dialog for dialog in window.findChildren(QDialog) if dialog.isVisible())


def problem(window):
    desk = _open(window, "playtest.log")
    desk.go_to(desk.checking.chosen)


def expectation(window):
    problem(window)
    desk = window.findChild(Desk)
    tags = {leaf_of(tag): tag for tag in desk.workspace.recording.schedule.spellings.values()}
    desk.put_breakpoint(desk.phase_break(tags["PostGame"], "starts"))
    desk.put_expectation(ExpectNever(PhaseIs(tags["Playing"])))
    window.shell.docks.show_panel("checks")
    window.settle()
    desk.go_to(next(found for found in desk.checking.problems if found.code == "expectation-failed"))


def repro(window):
    problem(window)
    return _dialog(window, "problem.minimise")


def explore(window):
    _open(window, "bug-warmup-race.match.json")
    return _dialog(window, "problem.explore")


def matches(window):
    night = Path(__file__).parent.parent / "tests" / "cases" / "tickets"
    window.shell.docks.use_layout("QA")
    window.shell.files_dropped.emit([*sorted(night.glob("*.log")), night / "rules.match.json"])
    window.settle()
    open_listed(window.shell, night / "clock-never-ran-out.log", 1)


PICTURES = {
    "matches": matches,
    "qa-problem": problem,
    "qa-expectation": expectation,
    "qa-repro": repro,
    "qa-explore": explore,
}
