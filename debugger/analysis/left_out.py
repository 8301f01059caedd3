"""The eliminations of a feed or a log that the rules ignore, because they come outside a phase."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from debugger.analysis.lab.stages import running_flow
from debugger.model.basics.passes import Passes
from debugger.model.basics.tags import leaf_of
from debugger.model.basics.wording import counted, listed
from debugger.model.basics.work import finish
from debugger.model.document.match import Match, written_kills
from debugger.model.engine.engine import schedule_of
from debugger.model.engine.events import Event
from debugger.model.engine.flow.chains import ChainStepped
from debugger.model.engine.flow.events import Scored

if TYPE_CHECKING:
    from debugger.model.recording.recording import Recording

_JUDGING = (ChainStepped, Scored)
_Outcome = tuple[type[Event], str]
_COUNTING = Passes[ChainStepped | Scored, Counter[_Outcome], None]()


class Outside(Struct, frozen=True):
    """How many eliminations one rule ignored, and the phases that it waited for."""

    count: int = 0
    phases: tuple[str, ...] = ()

    def __str__(self) -> str:
        return listed(map(leaf_of, self.phases), 3)


class LeftOut(Struct, frozen=True):
    """Of one run, or of many added up."""

    eliminations: int = 0
    chains: Outside = Outside()
    scores: Outside = Outside()

    @property
    def count(self) -> int:
        """By the rule that ignored more."""
        return max(self.chains.count, self.scores.count)

    def parts(self) -> list[tuple[str, Outside]]:
        """What the ignored eliminations do not count for, in one part if both rules ignored the same."""
        both = [("chain or score", self.chains)]
        each = [("chain", self.chains), ("score", self.scores)]
        return [part for part in (both if self.chains == self.scores else each) if part[1].count]

    def share(self, outside: Outside) -> str:
        """Such as "83 of 85 eliminations"."""
        return f"{outside.count:,} of {counted(self.eliminations, 'elimination')}"

    def sentences(self) -> list[str]:
        """None, if nothing was ignored."""
        return [
            f"{self.share(outside)} fell outside {outside}, and counted for no {what}."
            for what, outside in self.parts()
        ]


def left_out_in(match: Match, events: Iterable[Event]) -> LeftOut:
    """From a run's events, of which only the chain steps and scores are read."""
    return _counted(match, _outcomes(events)) if _is_data(match) else LeftOut()


def left_out_of(recording: Recording) -> LeftOut:
    """Use `recording.derived(left_out_of)`."""
    if not _may_leave_out(recording.match):
        return LeftOut()
    counting = _COUNTING.over(recording.flow.events_of(*_JUDGING), Counter())
    for part in counting.slices():
        counting.state.update(_outcomes(part))
    return _counted(recording.match, counting.state)


def left_out_by_running(match: Match) -> LeftOut:
    """For a caller that has kept no events. The flow is run only if it might leave something out."""
    if not _may_leave_out(match):
        return LeftOut()
    return left_out_in(match, finish(running_flow(schedule_of(match))).context.events)


def added_up(runs: Sequence[LeftOut]) -> LeftOut:
    """The total of several matches."""
    return LeftOut(
        sum(run.eliminations for run in runs),
        _added([run.chains for run in runs]),
        _added([run.scores for run in runs]),
    )


def _outcomes(events: Iterable[Event]) -> Counter[_Outcome]:
    return Counter((type(each), each.outcome) for each in events if isinstance(each, _JUDGING))


def _counted(match: Match, outcomes: Counter[_Outcome]) -> LeftOut:
    return LeftOut(
        sum(count for (kind, _), count in outcomes.items() if kind is ChainStepped),
        _outside(outcomes[ChainStepped, "outside_phase"], match.chains.during),
        _outside(outcomes[Scored, "outside_phase"], match.scoring.during),
    )


def _is_data(match: Match) -> bool:
    """Eliminations that were typed in or generated are where their author wanted them."""
    return any(kill.line for kill in written_kills(match))


def _may_leave_out(match: Match) -> bool:
    return (match.chains.during is not None or match.scoring.during is not None) and _is_data(match)


def _outside(count: int, during: str | None) -> Outside:
    return Outside(count, (during,)) if count and during else Outside()


def _added(parts: Sequence[Outside]) -> Outside:
    phases = dict.fromkeys(tag for part in parts for tag in part.phases)
    return Outside(sum(part.count for part in parts), tuple(phases))
