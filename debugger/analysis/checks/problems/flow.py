"""Problems in the shape of a mode: phases that nothing can start, and a match that cannot end."""

from functools import partial

from debugger.analysis.checks.problems.problem import Case, Findings, Problem
from debugger.analysis.describe import short_tag
from debugger.analysis.flow.reach import Reach, reaching, why_unreachable
from debugger.model.basics.errors import InputError
from debugger.model.basics.tags import leaf_of, tag_path
from debugger.model.basics.wording import counted, joined
from debugger.model.basics.work import quietly
from debugger.model.recording.recording import Cursor, Recording

_MOST_NAMED = 20


def flow_faults(case: Case) -> Findings:
    """A log or a table shows one stretch of play and not the mode, so it is not judged."""
    recording = case.recording
    if case.document.observed is not None:
        return
    try:
        reach = yield from quietly(reaching(recording.match, recording.schedule.spellings))
    except InputError as error:
        yield _unchecked(error)
        return
    if not reach.is_wired:
        return
    for tag in reach.unreachable[:_MOST_NAMED]:
        yield _unreachable(reach, tag)
    if rest := reach.unreachable[_MOST_NAMED:]:
        yield _more_unreachable(rest)
    if reach.endless:
        yield _endless(recording, reach.endless)


def _unreachable(reach: Reach, tag: str) -> Problem:
    return Problem(
        "unreachable-phase",
        "warning",
        (tag_path(tag),),
        Cursor(),
        f"{leaf_of(tag)} can never start",
        why_unreachable(reach, tag),
        f"In Flow, drag to {leaf_of(tag)} from the phase before it, or from Inputs if the game's own code "
        "starts it. Delete it if the mode does not use it.",
        f"Something can start {tag}.",
    )


def _more_unreachable(tags: list[str]) -> Problem:
    return Problem(
        "unreachable-phase",
        "warning",
        (),
        Cursor(),
        f"{counted(len(tags), 'more phase')} can never start",
        f"Only the first {_MOST_NAMED} are listed. The next is {tags[0]}.",
        "Connect them in Flow, or delete those that the mode does not use.",
        "Something can start every phase.",
    )


def _endless(recording: Recording, tags: list[str]) -> Problem:
    names = joined(map(partial(short_tag, recording), tags[:_MOST_NAMED]))
    return Problem(
        "match-never-ends",
        "warning",
        (),
        Cursor(),
        "The match never ends",
        f"Every phase that can start leads on to another, so the match goes round {names} for ever.",
        "In Flow, drag from one of them to a last phase, and choose a score, a count of rounds or a timer.",
        "The match can reach a phase that nothing follows.",
    )


def _unchecked(error: InputError) -> Problem:
    return Problem(
        "unreachable-phase",
        "note",
        (),
        Cursor(),
        "The flow was not checked",
        f"Unreachable phases and a match that never ends were not looked for: {error.cause}.",
        "Split the mode, or remove observers that it does not use.",
    )
