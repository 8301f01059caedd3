"""The accolades that a log's eliminations were due, by the model's own processors.

The processors run twice: with every gap as long as it can have been and the limit at its lowest, and the
other way round. Only what both runs agree on is held against the game.
"""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from debugger.analysis.logs.evidence import Evidence, KillNews, PhaseNews
from debugger.model.basics.tags import TagPath, tag_path
from debugger.model.basics.work import Work
from debugger.model.document.flow_rules import ChainRules
from debugger.model.document.match import Match
from debugger.model.document.observed import LoggedAccolade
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


def auditing_accolades(evidence: Evidence) -> Work[Awarding]:
    """Compare what the game awarded with what was due."""
    lowest, highest = _limits(evidence)
    mean = yield from _awarding(evidence, max(0.0, lowest - _HITCH_SECONDS), skips_stalls=False)
    generous = yield from _awarding(evidence, highest + _HITCH_SECONDS, skips_stalls=True)
    logged: dict[int | None, list[LoggedAccolade]] = {}
    for accolade in evidence.observed.accolades:
        logged.setdefault(accolade.kill, []).append(accolade)
    lengths = {kill.line: kill.length for kill in evidence.observed.kills}
    missing: list[Missing] = []
    for kill in evidence.news:
        if isinstance(kill, KillNews) and not _may_be_cut_off(kill, evidence):
            given = {tag_path(each.tag) for each in logged.get(kill.line, ())}
            sure = _agreed(mean[kill.line], generous[kill.line])
            absent = [award for tag, award in sure.items() if tag not in given]
            missing += [
                Missing(kill, each) for each in absent if not _is_chain_of(each, lengths.get(kill.line))
            ]
        yield None
    if not evidence.observed.has_times:
        missing = [each for each in missing if not isinstance(each.award, ChainAwarded)]
    undue = list(_undue(evidence, highest)) if evidence.has_rules and evidence.kills else []
    return Awarding(lowest, missing, undue)


def _limits(evidence: Evidence) -> tuple[float, float]:
    """Without rules the limit is Lyra's, unless the logged accolades prove that it is longer."""
    if evidence.has_rules:
        return evidence.lowest.chains.chain_time_limit, evidence.highest.chains.chain_time_limit
    stock = ChainRules().chain_time_limit
    fit = fit_limit(evidence.observed.kills, evidence.observed.chain_lengths)
    fitted = max(stock, roundest_limit(fit, stock))
    return fitted, fitted


def _awarding(evidence: Evidence, limit: float, skips_stalls: bool) -> Work[dict[int, _Awards]]:
    """What each elimination earns, by its line."""
    match: Match = replace(evidence.match, tick_rate=_RATE)
    state = FlowState()
    context = FlowContext(replace(match, chains=replace(match.chains, chain_time_limit=limit)), state)
    bus = processor_bus(context)
    awards: dict[int, _Awards] = {}
    last = lost = 0.0
    for news in evidence.news:
        if isinstance(news, KillNews):
            lost += evidence.observed.stalled_between(last, news.at) if skips_stalls else 0.0
            last = news.at
            state.tick = round((news.at - lost) * _RATE)
            context.events.clear()
            state.event_count = 0
            bus.broadcast(elimination_message(news.kill), news.line)
            awards[news.line] = {type(e): e for e in context.events if isinstance(e, AccoladeAwarded)}
        elif isinstance(news, PhaseNews) and news.what == "active":
            state.active[news.run.line] = ActivePhase(news.run.line, news.run.tag, 0)
        elif isinstance(news, PhaseNews):
            state.active.pop(news.run.line, None)
        yield None
    return awards


def _agreed(first: _Awards, second: _Awards) -> dict[TagPath, AccoladeAwarded]:
    return {
        tag_path(award.message.verb): award
        for kind, award in first.items()
        if kind in second and second[kind].message == award.message
    }


def _is_chain_of(award: AccoladeAwarded, length: int | None) -> bool:
    """A chain of the right length counts as sent, even if the rules have another tag for it."""
    return isinstance(award, ChainAwarded) and award.message.magnitude == length


def _may_be_cut_off(kill: KillNews, evidence: Evidence) -> bool:
    """The log stops at this elimination, so its accolade may have been the next line."""
    return evidence.observed.teardown_line is None and evidence.end - kill.at <= evidence.instant


def _undue(evidence: Evidence, limit: float) -> Iterator[Undue]:
    kills = {kill.line: kill for kill in evidence.observed.kills}
    for accolade in evidence.observed.accolades:
        kill = kills.get(accolade.kill or 0)
        earlier = None if kill is None else kills.get(kill.previous or 0)
        if accolade.is_chain and kill is not None and earlier is not None:
            gap = kill.at - earlier.at
            if gap - kill.stalled > limit + _HITCH_SECONDS:
                yield Undue(accolade, gap)
