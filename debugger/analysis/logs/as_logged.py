"""The recording that a document shows: what its game did, or, once it is edited, what its rules give."""

from collections.abc import Callable, Sequence

from debugger.analysis.logs.comparison import meetings
from debugger.model.basics.passes import Indexing
from debugger.model.basics.tags import tag_path
from debugger.model.basics.work import Work
from debugger.model.document.document import Document
from debugger.model.document.observed import Observed
from debugger.model.document.what_if import is_as_logged
from debugger.model.engine.flow.chains import ChainAwarded
from debugger.model.engine.flow.events import AccoladeAwarded
from debugger.model.engine.flow.streaks import StreakAwarded
from debugger.model.engine.flow.witness import LoggedAward, Witness
from debugger.model.recording.recorder import simulating, witnessing
from debugger.model.recording.recording import Recording

_TRACING = Indexing[AccoladeAwarded, int, LoggedAward]()


def showing(
    document: Document, previous: Recording | None = None, preview: Callable[[Recording], None] | None = None
) -> Work[Recording]:
    """As `simulating`. For an unedited log the result follows the log, and its `ghost` follows the rules."""
    if document.observed is None or not is_as_logged(document):
        return (yield from simulating(document.match, previous, preview))
    # With no preview, which would show the rules' result as if the game had given it.
    ruled = yield from simulating(document.match, previous)
    yield None
    witness = Witness(ruled.match, document.observed)
    yield None
    if _agrees(ruled, document.observed, witness):
        return Recording(ruled.schedule, ruled.flow, ruled.loot, ruled.match, ruled)
    return (yield from witnessing(ruled, witness, previous))


def awards_by_kill(recording: Recording, kind: type[AccoladeAwarded]) -> dict[int, LoggedAward]:
    """One processor's accolades, by the key of the elimination that earned each."""

    # An award's key is made from its path of causes, so equal awards have the same elimination.
    def by_kill(awards: Sequence[AccoladeAwarded]) -> dict[int, LoggedAward]:
        return {
            step.cause or 0: LoggedAward(award.message.verb, award.message.magnitude)
            for award in awards
            if (step := recording.cause_of(award))
        }

    return _TRACING.of(recording.flow.events_of(kind), by_kill)


def _agrees(ruled: Recording, observed: Observed, witness: Witness) -> bool:
    rule = ruled.match.phases.rule
    return (
        not witness.second_ends
        and not witness.survivors
        and all(meeting.agrees_with(rule) for meeting in meetings(observed, ruled))
        and _alike(awards_by_kill(ruled, ChainAwarded), witness.chain_awards)
        and _alike(awards_by_kill(ruled, StreakAwarded), witness.streak_awards)
    )


def _alike(given: dict[int, LoggedAward], logged: dict[int, LoggedAward]) -> bool:
    if given == logged:
        return True
    return given.keys() == logged.keys() and all(
        award.magnitude == logged[key].magnitude and tag_path(award.tag) == tag_path(logged[key].tag)
        for key, award in given.items()
    )
