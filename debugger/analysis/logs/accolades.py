"""The accolades that a log's eliminations were due, by the model's own processors.

The processors run twice: with every gap as long as it can have been and the limit at its lowest, and the
other way round. Only what both runs agree on is held against the game.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from debugger.analysis.logs.evidence import Evidence, KillNews, News, PhaseNews
from debugger.model.basics.passes import Passes
from debugger.model.basics.tags import TagPath, tag_path
from debugger.model.basics.work import Work
from debugger.model.document.flow_rules import ChainRules
from debugger.model.document.match import Match
from debugger.model.document.observed import LoggedAccolade, LoggedKill
from debugger.model.engine.flow.chains import ChainAwarded
from debugger.model.engine.flow.context import FlowContext
from debugger.model.engine.flow.events import AccoladeAwarded
from debugger.model.engine.flow.limit_fit import HITCH_MILLISECONDS, fit_limit, roundest_limit
from debugger.model.engine.flow.messages import elimination_message
from debugger.model.engine.flow.processors import processor_bus
from debugger.model.engine.flow.state import ActivePhase, FlowState

_RATE = 1000
_HITCH_SECONDS = HITCH_MILLISECONDS / 1000
# An elimination's accolades, by the kind of event with which each processor awards.
_Awards = dict[type[AccoladeAwarded], AccoladeAwarded]


class Missing(Struct, frozen=True):
    kill: KillNews
    award: AccoladeAwarded


class Undue(Struct, frozen=True):
    """A chain accolade for an elimination that came too long after the last."""

    accolade: LoggedAccolade
    gap: float


class Awarding(Struct, frozen=True):
    # The ChainTimeLimit that the game was held to.
    limit: float
    missing: list[Missing]
    undue: list[Undue]


class _Owed(Struct):
    """What the news so far leaves: the state of each run, and what the game has yet to send."""

    strict: FlowState
    generous: FlowState
    # By the line of the elimination.
    unsent: dict[int | None, list[Missing]] = {}
    last_kill_at: float = 0.0
    # The seconds that stalls may have cost up to then.
    lost: float = 0.0

    def __copy__(self) -> "_Owed":
        return replace(
            self, strict=self.strict.copy(), generous=self.generous.copy(), unsent=self.unsent.copy()
        )

    def note_sent(self, accolade: LoggedAccolade) -> None:
        sent = tag_path(accolade.tag)
        owed = self.unsent.get(accolade.kill, ())
        if left := [each for each in owed if tag_path(each.award.message.verb) != sent]:
            self.unsent[accolade.kill] = left
        else:
            self.unsent.pop(accolade.kill, None)


class _Run:
    """The processors under one ChainTimeLimit."""

    def __init__(self, rules: Match, limit: float, state: FlowState) -> None:
        self._state = state
        self._context = FlowContext(
            replace(rules, chains=replace(rules.chains, chain_time_limit=limit)), state
        )
        self._bus = processor_bus(self._context)

    def awards_for(self, news: KillNews, at: float) -> _Awards:
        self._state.tick = round(at * _RATE)
        self._state.event_count = 0
        self._context.events.clear()
        self._bus.broadcast(elimination_message(news.kill), news.line)
        return {type(event): event for event in self._context.events if isinstance(event, AccoladeAwarded)}

    def note_phase(self, news: PhaseNews) -> None:
        if news.what == "active":
            self._state.active[news.run.line] = ActivePhase(news.run.line, news.run.tag, 0)
        else:
            self._state.active.pop(news.run.line, None)


_OWING = Passes[News, _Owed, None]()
_CHAINING = Passes[LoggedKill, dict[int | None, LoggedKill], tuple[int | None, float]]()


def auditing_accolades(evidence: Evidence) -> Work[Awarding]:
    """Compare what the game awarded with what was due."""
    lowest, highest = _limits(evidence)
    unsent = yield from _unsent(evidence, lowest, highest)
    kills, gaps = _chained(evidence.observed.kills, highest)
    missing = [
        each
        for each in unsent
        if not _is_chain_of(each.award, kills.get(each.kill.line))
        and not _may_be_cut_off(each.kill, evidence)
    ]
    if not evidence.observed.has_times:
        missing = [each for each in missing if not isinstance(each.award, ChainAwarded)]
    accolades = evidence.observed.accolades if gaps and evidence.has_rules and evidence.kills else ()
    undue = [Undue(each, gaps[each.kill]) for each in accolades if each.is_chain and each.kill in gaps]
    return Awarding(lowest, missing, undue)


def _limits(evidence: Evidence) -> tuple[float, float]:
    """Without rules the limit is Lyra's, unless the logged accolades prove that it is longer."""
    if evidence.has_rules:
        return evidence.lowest.chains.chain_time_limit, evidence.highest.chains.chain_time_limit
    stock = ChainRules().chain_time_limit
    fit = fit_limit(evidence.observed.kills, evidence.observed.chain_lengths)
    fitted = max(stock, roundest_limit(fit, stock))
    return fitted, fitted


def _unsent(evidence: Evidence, lowest: float, highest: float) -> Work[list[Missing]]:
    """The accolades that were surely due and are not in the log, in order."""
    observed = evidence.observed
    rules = replace(evidence.rules, tick_rate=_RATE, players=())
    first = _Owed(FlowState(), FlowState())

    def stalls_through(news: News) -> object:
        # By the last elimination's time, since a phase line takes the first time of its frame.
        count = bisect_right(evidence.kills, news.line, key=attrgetter("line"))
        return count and observed.stalls_before(evidence.kills[count - 1].at or 0.0)

    owing = _OWING.over(evidence.news, first, (rules, lowest, highest), stalls_through)
    owed = owing.state
    strict = _Run(rules, max(0.0, lowest - _HITCH_SECONDS), owed.strict)
    generous = _Run(rules, highest + _HITCH_SECONDS, owed.generous)
    for news in owing:
        if isinstance(news, KillNews):
            owed.lost += observed.stalled_between(owed.last_kill_at, news.at)
            owed.last_kill_at = news.at
            if sure := _agreed(
                strict.awards_for(news, news.at), generous.awards_for(news, news.at - owed.lost)
            ):
                owed.unsent[news.line] = [Missing(news, award) for award in sure.values()]
        elif isinstance(news, PhaseNews):
            strict.note_phase(news)
            generous.note_phase(news)
        else:
            owed.note_sent(news)
        yield None
    # Accolades logged after the teardown are not among the news, and still count as sent.
    late = bisect_left(observed.accolades, observed.teardown_line or math.inf, key=attrgetter("line"))
    for accolade in observed.accolades[late:]:
        owed.note_sent(accolade)
    return [each for of_kill in owed.unsent.values() for each in of_kill]


def _agreed(first: _Awards, second: _Awards) -> dict[TagPath, AccoladeAwarded]:
    return {
        tag_path(award.message.verb): award
        for kind, award in first.items()
        if kind in second and second[kind].message == award.message
    }


def _is_chain_of(award: AccoladeAwarded, kill: LoggedKill | None) -> bool:
    """A chain of the right length counts as sent, even if the rules have another tag for it."""
    return isinstance(award, ChainAwarded) and kill is not None and award.message.magnitude == kill.length


def _may_be_cut_off(kill: KillNews, evidence: Evidence) -> bool:
    """The log stops at this elimination, so its accolade may have been the next line."""
    return evidence.observed.teardown_line is None and evidence.end - kill.at <= evidence.instant


def _chained(
    kills: Sequence[LoggedKill], limit: float
) -> tuple[dict[int | None, LoggedKill], dict[int | None, float]]:
    """By line: the kills, and the gap before each that the game counted in a chain though it came late."""
    chaining = _CHAINING.over(kills, {}, limit)
    by_line = chaining.state
    for kill in chaining:
        by_line[kill.line] = kill
        earlier = by_line.get(kill.previous)
        if kill.length is not None and earlier is not None:
            gap = kill.at - earlier.at
            if gap - kill.stalled > limit + _HITCH_SECONDS:
                chaining.results.append((kill.line, gap))
    return by_line, dict(chaining.results)
