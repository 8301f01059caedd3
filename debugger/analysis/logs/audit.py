"""A log held to its rules: what the game did wrong, and what could not be checked."""

from collections.abc import Iterator

from msgspec import Struct

from debugger.analysis.left_out import LeftOut
from debugger.analysis.logs.accolades import Awarding, auditing_accolades
from debugger.analysis.logs.evidence import Evidence, evidence_of
from debugger.analysis.logs.follower import Followed, following
from debugger.formats.importing import borrows_phases
from debugger.model.basics.tags import leaf_of
from debugger.model.basics.wording import joined, listed, seconds
from debugger.model.basics.work import Work
from debugger.model.document.document import Document
from debugger.model.document.match import Match


class Unchecked(Struct, frozen=True):
    """Something that the verdict does not cover."""

    # Both are a few words, which a status bar can hold.
    what: str
    why: str
    # More about it, such as how to have it checked.
    remedy: str = ""

    def __str__(self) -> str:
        return f"{self.what} ({self.why})"


class Audit(Struct, frozen=True):
    evidence: Evidence
    followed: Followed
    awarding: Awarding
    unchecked: list[Unchecked]


def auditing(document: Document) -> Work[Audit | None]:
    """None unless the document came from a log."""
    evidence = evidence_of(document)
    if evidence is None:
        return None
    followed = Followed()
    if document.match.has_given_phases:
        followed = yield from following(evidence)
    awarding = yield from auditing_accolades(evidence)
    gaps = [*_saving_gaps(evidence), *_phase_gaps(evidence, followed), *_accolade_gaps(evidence)]
    gaps += _other_gaps(evidence)
    return Audit(evidence, followed, awarding, gaps)


def ignored_eliminations(match: Match, left_out: LeftOut) -> list[Unchecked]:
    """For a feed as well as a log. A few kills in a logged warmup are as the game meant, and are not told."""
    if match.has_given_phases and 2 * left_out.count <= left_out.eliminations:
        return []
    why = "The data has no phases, so these are the rules' own. " * borrows_phases(match)
    remedy = f"{why}To count them all, empty During in Rules."
    return [
        Unchecked(left_out.share(outside), f"outside {outside}", f"They count for no {what}. {remedy}")
        for what, outside in left_out.parts()
    ]


def _saving_gaps(evidence: Evidence) -> Iterator[Unchecked]:
    if evidence.observed.is_from_format_1:
        remedy = "That release did not keep them. Open the log itself, if you still have it."
        yield Unchecked("crashes and ensures", "saved by the first release", remedy)


def _phase_gaps(evidence: Evidence, followed: Followed) -> Iterator[Unchecked]:
    match = evidence.match
    if not evidence.observed.phases:
        yield Unchecked("phases", "no phases logged", "Only the server and the editor log them.")
    elif not match.has_given_phases:
        remedy = "Open the log under a match file or a project: File, Apply the rules, or --rules."
        yield Unchecked("when phases start", "no rules", remedy)
    elif not evidence.observed.has_times:
        yield Unchecked("phase timing", "the log has no times", "Use the log's file.")
    if followed.refusal:
        yield Unchecked("the later phases", followed.refusal)
    if followed.unruled:
        names = listed(map(leaf_of, followed.unruled), 3)
        remedy = "Give it a timer or an observer, if the game has one."
        yield Unchecked(f"when {names} starts", "no starter in the rules", remedy)
    if followed.unheard:
        names = joined(followed.unheard) if len(followed.unheard) <= 3 else listed(followed.unheard, 3)
        yield Unchecked(f"rules that hang on {names}", "not in the log")
    if followed.skipped is not None:
        yield Unchecked(f"the length of {leaf_of(followed.skipped)}", "the editor skips it")


def _accolade_gaps(evidence: Evidence) -> Iterator[Unchecked]:
    if evidence.are_kills_edited:
        yield Unchecked("accolades", "the eliminations were edited", "Undo the edit.")
    elif not evidence.kills:
        remedy = "Run `GameplayMessageSubsystem.LogMessages 1` in the game's console."
        yield Unchecked("accolades", "no eliminations logged", remedy)
    elif not evidence.observed.has_times:
        yield Unchecked("chains", "the log has no times", "Use the log's file.")
    if evidence.kills and not evidence.match.streaks.tags and not evidence.has_rules:
        yield Unchecked("streaks", "no rules")


def _other_gaps(evidence: Evidence) -> Iterator[Unchecked]:
    observed = evidence.observed
    if not observed.is_whole:
        yield Unchecked("what came before the first line", "the log begins mid-match")
    if observed.garbled_lines:
        remedy = "The import summary names them."
        yield Unchecked("some phase or message lines", "not understood", remedy)
    if observed.is_still_running:
        yield Unchecked("the rest of the match", "the log stops mid-match")
    lost = observed.stalled_between(0.0, evidence.end)
    if evidence.has_rules and lost > evidence.slack:
        remedy = f"Stalls may have held the game's clock back by up to {seconds(lost)}."
        yield Unchecked("lateness across stalls", "game time is uncertain", remedy)
