"""The breakpoints and expectations that a right-click offers on the thing under the pointer."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtWidgets import QMenu

from debugger.analysis.checks.sentences import describe_breakpoint, describe_expectation
from debugger.analysis.describe import short_tag
from debugger.model.basics.tags import matches
from debugger.model.basics.ticks import seconds_at
from debugger.model.document.checks import (
    AccoladeBreak,
    AccoladeCount,
    Breakpoint,
    BrokenChainBreak,
    ExpectAlways,
    ExpectAt,
    Expectation,
    ExpectNever,
    ExpectNeverAfter,
    ExpectOrder,
    ExpectTimes,
    HostBreak,
    PhaseBreak,
    PoolBreak,
    PoolCount,
    ProblemBreak,
)
from debugger.model.document.conditions import PhaseIs
from debugger.model.engine.flow.cancellation import conflict
from debugger.model.engine.flow.events import AccoladeAwarded, PhaseBegan
from debugger.model.recording.recording import Cursor, Moment, Recording
from debugger.views.checks.desk import Desk
from debugger.views.shell import Target

_MOST_RIVALS = 4
_LONGEST_ORDER_OFFERED = 12


def offer_checks(desk: Desk, menu: QMenu, target: Target) -> None:
    """Add Why not, Break when and Expect to a context menu."""
    recording = desk.workspace.recording
    offer = desk.shell.offer
    tick = min(max(0, target.tick), recording.last_tick)
    moment = recording.moment(Cursor(tick))

    def spell(tag: str) -> str:
        is_phase = any(matches(phase, tag) for phase in recording.schedule.spellings.values())
        return short_tag(recording, tag) if is_phase else tag

    asked = target.focus.tag
    if asked is not None and not moment.flow.is_phase_active(asked):
        offer(menu, f"Why has {spell(asked)} not started?", partial(desk.ask_why_not, asked, tick))
    breaks = menu.addMenu("Break when")
    for point in _breakpoints(desk, target, moment):
        offer(breaks, describe_breakpoint(point, spell), partial(desk.toggle_breakpoint, point))
        breaks.actions()[-1].setCheckable(True)
        breaks.actions()[-1].setChecked(point in desk.checks.breakpoints)
    breaks.addSeparator()
    offer(breaks, "Something else…", desk.ask_breakpoint)
    here = _as_it_is(recording, target, moment)
    if here:
        offer(menu, "Expect this here", partial(desk.expect_all, here))
    expects = menu.addMenu("Expect that")
    for stated in (*here[:_MOST_RIVALS], *_statements(recording, target, moment)):
        text = describe_expectation(stated, spell)
        offer(expects, text if len(text) < 90 else text[:88] + "…", partial(desk.put_expectation, stated))
    expects.addSeparator()
    offer(expects, "Something else…", desk.ask_expectation)


def _is_on_pool(target: Target) -> bool:
    return target.place == "pool" or target.focus.host is not None


def _accolade(target: Target) -> str | None:
    event = target.focus.event
    return event.message.verb if isinstance(event, AccoladeAwarded) else None


def _breakpoints(desk: Desk, target: Target, moment: Moment) -> Iterator[Breakpoint]:
    focus = target.focus
    pool = moment.loot.pool
    if focus.tag is not None:
        yield from (desk.phase_break(focus.tag, when) for when in ("starts", "finishes", "cancelled", "ends"))
        if desk.phase_break(focus.tag, "starts").match == "exact":
            yield from (PhaseBreak(focus.tag, when, "partial") for when in ("starts", "ends"))
    elif _is_on_pool(target):
        yield from (HostBreak(when) for when in ("created", "trimmed", "destroyed"))
        yield from (PoolBreak("busy", pool.busy), PoolBreak("idle", pool.idle))
    elif focus.player is not None or target.place == "chains":
        for player in dict.fromkeys((focus.player, None)):
            yield from (AccoladeBreak(tag, player) for tag in dict.fromkeys((_accolade(target), None)))
            yield BrokenChainBreak(player)
    yield ProblemBreak()


def _as_it_is(recording: Recording, target: Target, moment: Moment) -> list[Expectation]:
    """What is true of the thing now, as expectations."""
    focus = target.focus
    tick = moment.cursor.tick
    at = seconds_at(tick, recording.match.tick_rate)
    if focus.tag is not None:
        return [ExpectAt(PhaseIs(focus.tag, moment.flow.is_phase_active(focus.tag)), at)]
    if _is_on_pool(target):
        busy = moment.loot.pool.busy
        idle = moment.loot.pool.idle
        counts = (
            PoolCount("busy", at_least=busy, at_most=busy),
            PoolCount("idle", at_least=idle, at_most=idle),
        )
        return [ExpectAt(count, at) for count in counts]
    if focus.player is not None:
        tag = _accolade(target)
        so_far = sum(
            award.tick <= tick and award.player == focus.player and matches(award.tag, tag or award.tag)
            for award in recording.summary().accolades
        )
        return [ExpectAt(AccoladeCount(tag, focus.player, at_least=so_far, at_most=so_far), at)]
    return [ExpectAt(PhaseIs(tag), at) for tag in dict.fromkeys(p.tag for p in moment.flow.active.values())]


def _statements(recording: Recording, target: Target, moment: Moment) -> Iterator[Expectation]:
    """What should be true of it: perhaps the opposite, or something for the whole match."""
    tag = target.focus.tag
    rate = recording.match.tick_rate
    if tag is not None:
        at = seconds_at(moment.cursor.tick, rate)
        yield ExpectAt(PhaseIs(tag, not moment.flow.is_phase_active(tag)), at)
        rivals = dict.fromkeys(phase.tag for phase in moment.flow.active.values() if conflict(phase.tag, tag))
        yield from (ExpectNever(PhaseIs(tag), rival) for rival in list(rivals)[:_MOST_RIVALS])
        yield ExpectNever(PhaseIs(tag))
        yield ExpectTimes(PhaseIs(tag, match="exact"))
        yield from (ExpectNeverAfter(PhaseIs(tag), PhaseIs(rival)) for rival in list(rivals)[:_MOST_RIVALS])
        yield ExpectNever(AccoladeCount(at_least=1), tag)
    elif _is_on_pool(target):
        pool = recording.loot.pool
        yield ExpectAlways(PoolCount("busy", at_most=int(pool["busy"].max(initial=0))))
        yield ExpectAlways(PoolCount("created", at_most=recording.loot.final.pool.created))
    elif target.focus.player is not None:
        yield ExpectAt(AccoladeCount(_accolade(target), target.focus.player, at_least=1))
    else:
        begun = list(dict.fromkeys(began.tag for began in recording.flow_events(PhaseBegan)))
        if 2 <= len(begun) <= _LONGEST_ORDER_OFFERED:
            yield ExpectOrder(tuple(PhaseIs(tag, match="exact") for tag in begun))
