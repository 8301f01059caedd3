"""Saving a proposal from the window."""

from pathlib import Path

from debugger.formats.saving import write_atomically
from debugger.model.basics.errors import InputError
from debugger.model.basics.work import Work
from debugger.views.frame.asking import ask_where_to_save
from debugger.views.shell import Shell
from debugger.workspace.studies import studies_of


def propose_answer(shell: Shell) -> None:
    """Save the page for the values that the goals gave."""
    studies = studies_of(shell.workspace)
    shell.docks.show_panel("goals")
    study = studies.want_goals()
    if study.result is None or study.is_running:
        raise InputError("the goals have no answer yet; state some in Goals, and let them be solved")
    _save(shell, studies.goal_study.proposing_answer(study.result))


def propose_tuned(shell: Shell) -> None:
    """Save the page for the values as the user has tuned them."""
    study = studies_of(shell.workspace).goal_study
    _save(shell, study.proposing_values(study.tuned_values()))


def _save(shell: Shell, work: Work[bytes]) -> None:
    def start(path: Path) -> None:
        def write(page: bytes) -> None:
            write_atomically(path, page)
            shell.say(f"Saved {path}")

        shell.workspace.jobs.start(
            "lab.proposal",
            work,
            lambda page: shell.attempt(lambda: write(page)),
            label="Writing the proposal",
            cancelled=lambda: None,
        )

    ask_where_to_save(shell, "Save the proposal", "proposal.html", start)
