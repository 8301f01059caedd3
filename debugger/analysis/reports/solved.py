"""Goals solved for a script or a command: from their text to the answer's page."""

from collections.abc import Sequence
from concurrent.futures import Executor
from pathlib import Path
from typing import Any

from debugger.analysis.lab.batch import wait_for
from debugger.analysis.lab.goals.solving import Answer, GoalQuestion, solving, vary_of
from debugger.analysis.lab.goals.stating import parse_goal
from debugger.analysis.lab.goals.telling import answer_tree, conflict_lines
from debugger.analysis.lab.measures import measures_for
from debugger.analysis.lab.population import Member, assumptions_of, check_size, host_bytes_of, members_of
from debugger.analysis.lab.sweep import Vary
from debugger.analysis.reports.proposal import ProposalContext, proposing
from debugger.formats.saving import check_writable, write_atomically
from debugger.model.basics.errors import InputError
from debugger.model.basics.limits import MAX_NUMBER
from debugger.model.basics.wording import listed
from debugger.model.basics.work import Work
from debugger.model.document.document import Document
from debugger.model.document.lab import Lab


def solve(
    documents: Sequence[Document],
    goals: Sequence[str],
    vary: Vary,
    executor: Executor | None,
    host_bytes: int | None,
    proposal: Path | None,
) -> dict[str, Any]:
    """The work of `debugger.solve`."""
    if proposal is not None:
        check_writable(proposal)
    members = members_of(documents)
    question = question_of(members, [goals] if isinstance(goals, str) else goals, vary, host_bytes)
    answer = wait_for(solving(members, question, executor))
    if proposal is not None:
        source = listed(dict.fromkeys(member.match.name or member.label for member in members), 3)
        write_atomically(proposal, wait_for(proposing_answer(answer, source, question.host_bytes, executor)))
    return answer_tree(answer)


def question_of(
    members: Sequence[Member], goals: Sequence[str], vary: Vary, host_bytes: int | None
) -> GoalQuestion:
    """With no goals, those saved in the first match's file, or in the rules that it was put under."""
    check_size(len(members))
    size = host_bytes_of(members) if host_bytes is None else host_bytes
    if not 0 <= size <= MAX_NUMBER:
        raise InputError(f"a host's size is from 0 to {MAX_NUMBER:,.0f} bytes")
    if goals:
        measures = measures_for(members, size)
        return GoalQuestion([parse_goal(text, measures) for text in goals], vary, size)
    saved = members[0].found.document.lab if members[0].found else Lab()
    return GoalQuestion(saved.goals, vary or vary_of(saved.vary), size)


def proposing_answer(
    answer: Answer, source: str, host_bytes: int, executor: Executor | None = None
) -> Work[bytes]:
    """The page that proposes the answer's values."""
    setting = ProposalContext(
        source, assumptions_of(answer.trial.members), list(conflict_lines(answer)), host_bytes
    )
    return proposing(answer.trial, setting, executor)
