"""A log's word on what each start cancelled and each elimination earned, which overrides the rules."""

from bisect import bisect_right
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple, TypeVar

from msgspec import Struct

from debugger.model.basics.passes import Passes, shared_length
from debugger.model.basics.tags import TagPath, tag_path
from debugger.model.document.inputs import Elimination, Input, StartPhase, with_nested
from debugger.model.document.match import Match, phase_inputs, written_kills
from debugger.model.document.observed import LoggedAccolade, LoggedKill, LoggedPhase, Observed
from debugger.model.engine.flow.events import Ruling

L = TypeVar("L", bound=Elimination | LoggedKill)


class LoggedAward(NamedTuple):
    tag: str
    # A chain's length, or a streak's.
    magnitude: int


class SecondEnd(NamedTuple):
    """A run for which the game logged `Ended` twice."""

    run: int
    tag: str
    # The line of the start that cancelled it the second time, if one did.
    by: int | None


class _Awards(Struct):
    # By the key of the elimination that earned them.
    chains: dict[int, LoggedAward] = {}
    streaks: dict[int, LoggedAward] = {}
    chain_tags: set[str] = set()

    def __copy__(self) -> "_Awards":
        return _Awards(self.chains.copy(), self.streaks.copy(), self.chain_tags.copy())


class _Earned(Struct, frozen=True, gc=False):
    kill: Elimination
    award: LoggedAward
    is_chain: bool


_AWARDING = Passes[LoggedAccolade, _Awards, _Earned]()


class Witness:
    def __init__(self, match: Match, observed: Observed) -> None:
        """`match` is as logged and normalised: its kills are in the lines' order, and their ids are keys."""
        self._roots = phase_inputs(match)
        self._cancelled: dict[int | None, set[TagPath]] = {phase.line: set() for phase in observed.phases}
        for phase in observed.phases:
            for line in phase.cancelled_by:
                self._cancelled.setdefault(line, set()).add(tag_path(phase.tag))
        self.second_ends = _second_ends(match, observed)
        # For each line that ends one run of a phase while others go on, how many go on.
        self.survivors = _survivors(observed)
        awards, self._earned = _awards(match, observed)
        self.chain_awards = awards.chains
        self.streak_awards = awards.streaks
        # The chain accolades that the game sent, which the rules may not know.
        self.channels = awards.chain_tags

    def told_otherwise(self, other: "Witness") -> list[Input]:
        """The inputs of which another reading of the log may say something else."""
        shared = shared_length(self._earned, other._earned)
        told: list[Input] = [each.kill for each in self._earned[shared:] + other._earned[shared:]]
        keys = {end.run for end in {*self.second_ends} ^ {*other.second_ends}}
        starts = self._cancelled.keys() | other._cancelled.keys()
        lines = {line for line in starts if self._cancelled.get(line) != other._cancelled.get(line)}
        lines |= {line for line, _ in self.survivors.items() ^ other.survivors.items()}
        for root in self._roots:
            if root.id in keys or any(action.line in lines for action in with_nested(root)):
                told.append(root)
        return told

    def ruling(self, start_line: int | None, active: str, cancellable: bool, by_rule: Ruling) -> Ruling:
        """What the start on that line did to an active phase; `by_rule` if the log has no such start."""
        cancelled = self._cancelled.get(start_line)
        if cancelled is None:
            return by_rule
        if tag_path(active) not in cancelled:
            return "kept"
        return "cancelled" if cancellable else "uncancellable"


def _awards(match: Match, observed: Observed) -> tuple[_Awards, list[_Earned]]:
    mapped = {tag_path(tag): length for length, tag in match.chains.tags.items()}
    streaks = {tag_path(tag): count for count, tag in match.streaks.tags.items()}
    kills = written_kills(match)

    def played_before(accolade: LoggedAccolade) -> object:
        return [each[: _count_through(each, accolade.line)] for each in (kills, observed.kills)]

    awarding = _AWARDING.over(observed.accolades, _Awards(), (mapped, streaks), played_before)
    awards = awarding.state
    for accolade in awarding:
        kill = _on_line(kills, accolade.kill)
        if kill is None:
            continue
        logged = _on_line(observed.kills, accolade.kill)
        path = tag_path(accolade.tag)
        length = (logged.length if logged else None) or mapped.get(path)
        if accolade.is_chain and length:
            if kill.id not in awards.chains:
                awards.chains[kill.id] = LoggedAward(accolade.tag, length)
                awards.chain_tags.add(accolade.tag)
                awarding.results.append(_Earned(kill, awards.chains[kill.id], is_chain=True))
        elif path in streaks and kill.id not in awards.streaks:
            awards.streaks[kill.id] = LoggedAward(accolade.tag, streaks[path])
            awarding.results.append(_Earned(kill, awards.streaks[kill.id], is_chain=False))
    return awards, awarding.results


def _count_through(items: Sequence[Elimination | LoggedKill], line: int) -> int:
    return bisect_right(items, line, key=lambda item: item.line or 0)


def _on_line(items: Sequence[L], line: int | None) -> L | None:
    count = _count_through(items, line) if line else 0
    return items[count - 1] if count and items[count - 1].line == line else None


def _survivors(observed: Observed) -> dict[int | None, int]:
    """An end by the rules takes every run of its phase, but a logged one only the run that it names."""
    by_tag: dict[TagPath, list[LoggedPhase]] = {}
    for phase in observed.phases:
        by_tag.setdefault(tag_path(phase.tag), []).append(phase)
    survivors: dict[int | None, int] = {}
    for runs in by_tag.values():
        ends = sorted(run.end_at for run in runs if run.end_at is not None)
        for run in runs:
            if run.end_line is not None and run.end_at is not None and not run.cancelled_by:
                begun = bisect_right(runs, run.end_line, key=attrgetter("line"))
                survivors[run.end_line] = begun - bisect_right(ends, run.end_at)
    return {line: count for line, count in survivors.items() if count > 0}


def _second_ends(match: Match, observed: Observed) -> list[SecondEnd]:
    """Only a game whose starts wait ends a run twice, so each such run is an input and not nested in one."""
    twice = {phase.line: phase for phase in observed.phases if phase.second_end_line is not None}
    return [
        SecondEnd(start.id, start.tag, twice[start.line].second_end_by)
        for start in phase_inputs(match)
        if type(start) is StartPhase and start.line in twice
    ]
