"""Problems, breakpoints and expectations, and the way from a problem to a repro and a report."""

from collections.abc import Callable
from functools import partial

from debugger.analysis.timeline.subjects import Focus
from debugger.model.basics.tags import same_tag, tag_path
from debugger.views.checks.context_menu import offer_checks
from debugger.views.checks.desk import Desk
from debugger.views.checks.indicators import Indicators
from debugger.views.frame.actions import Action
from debugger.views.frame.dock import PanelSpec
from debugger.views.kit.panel import Panel
from debugger.views.shell import Shell


def install(shell: Shell) -> None:
    """Add the Problems and Checks panels and their commands to a window."""
    desk = Desk(shell)
    shell.docks.add(
        PanelSpec(
            "problems",
            "Problems",
            partial(_problems_panel, desk),
            "right_top",
            ("Design", "QA"),
            ("QA",),
        )
    )
    shell.docks.add(PanelSpec("checks", "Checks", partial(_checks_panel, desk), "left_bottom", ("QA",)))
    Indicators(shell, desk.checking)
    shell.menu_providers.append(partial(offer_checks, desk))
    shell.why_extras.append(partial(_problems_of, desk))
    shell.why_extras.append(partial(_why_not, desk))
    shell.playback.interrupt = lambda _, tick: desk.stop_within(tick)
    _add_actions(desk)


def _problems_panel(desk: Desk) -> Panel:
    from debugger.views.checks.problems_panel import ProblemsPanel

    return ProblemsPanel(desk)


def _checks_panel(desk: Desk) -> Panel:
    from debugger.views.checks.checks_panel import ChecksPanel

    return ChecksPanel(desk)


def _problems_of(desk: Desk, focus: Focus) -> list[str]:
    if focus.event is None:
        return []
    here = (problem for problem in desk.checking.problems if problem.cursor.event == focus.event.key)
    return [f"{problem.severity.title()}: {problem.cause}" for problem in here]


def _why_not(desk: Desk, focus: Focus) -> list[str]:
    """For a phase of the match that is not running."""
    tag = focus.tag
    workspace = desk.workspace
    if tag is None or focus.event is not None or tag_path(tag) not in workspace.recording.schedule.spellings:
        return []
    if any(same_tag(run.tag, tag) for run in workspace.moment.flow.active.values()):
        return []
    return ["Why not? What could start it:", *(f"• {line}" for line in desk.why_not(tag))]


def _add_actions(desk: Desk) -> None:
    def has_problem() -> bool:
        return desk.checking.chosen is not None

    def debug(
        name: str, label: str, run: Callable[[], object], group: int, *keys: str, needs_problem: bool = False
    ) -> Action:
        return Action(name, label, run, "Debug", keys, group, has_problem if needs_problem else None)

    desk.shell.actions.add(
        debug("break.next", "Run to the next breakpoint", partial(desk.run_to_breakpoint, 1), 60, "F5"),
        debug(
            "break.previous",
            "Run to the previous breakpoint",
            partial(desk.run_to_breakpoint, -1),
            60,
            "Shift+F5",
        ),
        debug(
            "break.start",
            "Break on the selected phase's start",
            partial(desk.break_on_phase, "starts"),
            60,
            "F9",
        ),
        debug(
            "break.end",
            "Break on the selected phase's end",
            partial(desk.break_on_phase, "ends"),
            60,
            "Shift+F9",
        ),
        debug(
            "phase.why_not",
            "Why has the selected phase not started?",
            lambda: desk.ask_why_not(desk.workspace.focus.tag),
            60,
        ),
        debug("break.add", "Add a breakpoint…", desk.ask_breakpoint, 60),
        debug("expect.add", "Add an expectation…", desk.ask_expectation, 65),
        debug("problem.next", "Go to the next problem", partial(desk.step_problem, 1), 70, "F8"),
        debug(
            "problem.previous", "Go to the previous problem", partial(desk.step_problem, -1), 70, "Shift+F8"
        ),
        debug("problem.minimise", "Minimise the problem", desk.minimise, 70, needs_problem=True),
        debug("problem.copy", "Copy the problem as a ticket", desk.copy_ticket, 70, needs_problem=True),
        debug("problem.report", "Report the problem…", desk.report, 70, needs_problem=True),
        debug("problem.explore", "Explore for new errors…", desk.ask_search, 75),
        debug("problem.peers", "Check two peers", desk.check_peers, 75),
    )
