"""A log's word on what each start cancelled and each elimination earned, which overrides the rules."""

from typing import NamedTuple

from debugger.model.basics.tags import TagPath, tag_path
from debugger.model.document.inputs import Elimination, Input, StartPhase, with_nested
from debugger.model.document.match import Match
from debugger.model.document.observed import Observed
from debugger.model.engine.flow.events import Ruling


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


class Witness:
    def __init__(self, match: Match, observed: Observed) -> None:
        """`match` is normalised, so that an elimination's id is the key of its event."""
        self._inputs = match.inputs
        self._cancelled: dict[int | None, set[TagPath]] = {phase.line: set() for phase in observed.phases}
        for phase in observed.phases:
            for line in phase.cancelled_by:
                self._cancelled.setdefault(line, set()).add(tag_path(phase.tag))
        self.second_ends = _second_ends(match, observed)
        # By the key of the elimination that earned them.
        self.chain_awards: dict[int, LoggedAward] = {}
        self.streak_awards: dict[int, LoggedAward] = {}
        keys = {each.line: each.id for each in match.inputs if type(each) is Elimination}
        lengths = {kill.line: kill.length for kill in observed.kills}
        mapped = {tag_path(tag): length for length, tag in match.chains.tags.items()}
        streaks = {tag_path(tag): count for count, tag in match.streaks.tags.items()}
        for accolade in observed.accolades:
            if accolade.kill is None or accolade.kill not in keys:
                continue
            key = keys[accolade.kill]
            path = tag_path(accolade.tag)
            if accolade.is_chain and (length := lengths.get(accolade.kill) or mapped.get(path)):
                self.chain_awards.setdefault(key, LoggedAward(accolade.tag, length))
            elif path in streaks:
                self.streak_awards.setdefault(key, LoggedAward(accolade.tag, streaks[path]))

    @property
    def channels(self) -> set[str]:
        """The chain accolades that the game sent, which the rules may not know."""
        return {award.tag for award in self.chain_awards.values()}

    def told_otherwise(self, other: "Witness") -> list[Input]:
        """The inputs of which another reading of the log says something else."""
        awards = self.chain_awards.items() ^ other.chain_awards.items()
        keys = {key for key, _ in awards | (self.streak_awards.items() ^ other.streak_awards.items())}
        keys |= {end.run for end in {*self.second_ends} ^ {*other.second_ends}}
        starts = self._cancelled.keys() | other._cancelled.keys()
        lines = {line for line in starts if self._cancelled.get(line) != other._cancelled.get(line)}
        return [
            root
            for root in (self._inputs if keys or lines else ())
            if root.id in keys
            or (type(root) is StartPhase and any(a.line in lines for a in with_nested(root)))
        ]

    def ruling(self, start_line: int | None, active: str, cancellable: bool, by_rule: Ruling) -> Ruling:
        """What the start on that line did to an active phase; `by_rule` if the log has no such start."""
        cancelled = self._cancelled.get(start_line)
        if cancelled is None:
            return by_rule
        if tag_path(active) not in cancelled:
            return "kept"
        return "cancelled" if cancellable else "uncancellable"


def _second_ends(match: Match, observed: Observed) -> list[SecondEnd]:
    """Only a game whose starts wait ends a run twice, so each such run is an input and not nested in one."""
    twice = {phase.line: phase for phase in observed.phases if phase.second_end_line is not None}
    return [
        SecondEnd(start.id, start.tag, twice[start.line].second_end_by)
        for start in (match.inputs if twice else ())
        if type(start) is StartPhase and start.line in twice
    ]
