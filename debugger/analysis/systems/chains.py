"""Eliminations, and the chains that they make."""

from collections.abc import Iterable
from typing import assert_never

from debugger.analysis.describe import (
    Spell,
    accolade_name,
    describe_action,
    short_tag,
)
from debugger.analysis.systems.accolades import award_figures, award_line
from debugger.analysis.systems.system import About, Figure, Look, Stops, System
from debugger.analysis.timeline.lanes import Lanes, lateness
from debugger.model.basics.wording import number, seconds
from debugger.model.document.checks import BrokenChainBreak
from debugger.model.document.match import Match
from debugger.model.engine.events import Event, Kind
from debugger.model.engine.flow import events as flow
from debugger.model.engine.flow.chains import ChainAwarded, ChainStepped, seconds_left
from debugger.model.recording.recording import Moment, Recording

ChainEvent = flow.Eliminated | ChainStepped | ChainAwarded


class ChainSystem(System[ChainEvent, BrokenChainBreak]):
    name = "chains"
    events = ChainEvent
    main_kinds = (Kind.ELIMINATION, Kind.ACCOLADE)
    breakpoints = BrokenChainBreak

    def line(self, recording: Recording, event: ChainEvent) -> str:
        match event:
            case flow.Eliminated(kill=kill):
                return describe_action(kill) if kill.instigator else "T" + describe_action(kill)[1:]
            case ChainStepped():
                if not event.counter:
                    return "No chain counted"
                return f"{event.player}'s chain {'is' if event.counter > 1 else 'starts at'} {event.counter}"
            case ChainAwarded():
                return award_line(recording, event)
            case _:
                assert_never(event)

    def why(self, recording: Recording, event: ChainEvent) -> list[str]:
        near: list[Event | None]
        match event:
            case flow.Eliminated():
                near = [*recording.effects(event)]
            case ChainStepped():
                near = [event]
            case ChainAwarded():
                near = [recording.cause_of(event)]
            case _:
                assert_never(event)
        return [text for step in near if isinstance(step, ChainStepped) for text in _told(recording, step)]

    def look(self, event: ChainEvent) -> Look:
        match event:
            case flow.Eliminated():
                return Look("dot", "blue")
            case ChainStepped():
                return Look()
            case ChainAwarded():
                return Look("star", "orange")
            case _:
                assert_never(event)

    def about(self, recording: Recording, event: ChainEvent) -> About:
        match event:
            case flow.Eliminated(kill=kill):
                return About(player=kill.instigator or kill.target)
            case ChainStepped():
                return About(player=event.player)
            case ChainAwarded():
                return About(player=event.message.instigator)
            case _:
                assert_never(event)

    def breakpoint_line(self, point: BrokenChainBreak, spell: Spell) -> str:
        return f"{point.player or 'Anyone'}'s chain breaks"

    def stops(self, point: BrokenChainBreak, recording: Recording) -> Stops:
        broken = (step for step in recording.flow_events(ChainStepped) if step.outcome == "broken")
        return Stops.at(step for step in broken if point.player in (None, step.player))

    def figures(self, match: Match) -> Iterable[Figure]:
        # No chain is awarded for its first elimination.
        tags = {length: tag for length, tag in match.chains.tags.items() if length > 1}
        return award_figures(match, tags, ChainAwarded, "rate", is_rate=True)


def _told(recording: Recording, step: ChainStepped) -> list[str]:
    """The rules' reasoning, after what the game did if that was something else."""
    ghost = recording.differing_ghost
    twin = ghost.derived(Lanes).twin(step) if ghost else None
    sent = recording.derived(Lanes).accolade(step)
    if ghost is None or twin is None or sent == ghost.derived(Lanes).accolade(twin):
        return _step(recording, step)
    did = f"The game sent {accolade_name(recording, sent) if sent else 'no accolade'}."
    return [f"{did} The rules say otherwise:", *_step(recording, step)]


def _step(recording: Recording, step: ChainStepped) -> list[str]:
    rules = recording.match.chains
    rate = recording.match.tick_rate
    gap = f"It came {number((step.gap or 0) / rate)} s after {step.player}'s previous elimination"
    limit = f"ChainTimeLimit ({number(step.limit, 6)} s)"
    if step.outcome == "continued":
        tag = rules.tags.get(step.counter)
        award = (
            f"That awards {accolade_name(recording, tag)}."
            if tag
            else "No accolade is mapped to that length."
        )
        change = f"ChainCounter went from {step.counter_before} to {step.counter}"
        return [f"{gap}, within {limit}, so {change}.", award]
    if step.outcome == "broken":
        tag = rules.tags.get(step.counter_before + 1)
        missed = accolade_name(recording, tag) if tag else "longer chain"
        late = f"No {missed}: {seconds(lateness(step, rate))} late."
        return [late, f"{gap}, past {limit}, so ChainCounter went back to 1."]
    return [
        {
            "first": f"It is {step.player}'s first counted elimination, so it opens a chain at 1."
            if step.tick
            else "It cannot begin a chain: the engine reads a LastEliminationTime of 0.0 as none.",
            "after_tick_zero": "No chain: the last kill was at time 0.0, which the engine reads as none.",
            "self": "A self-elimination changes no chain and no score.",
            "world": "It has no instigator, so it changes no chain and no score.",
            "outside_phase": f"Chains count only during {short_tag(recording, rules.during or '')}.",
        }[step.outcome]
    ]


def explain_chain(recording: Recording, moment: Moment, player: str) -> tuple[str, list[str], Event | None]:
    """A headline on the player's chain at the cursor, sentences, and their latest counted elimination."""
    state = moment.flow
    rate = recording.match.tick_rate
    info = state.chains.get(player)
    if info is None:
        return f"{player} has no counted elimination yet.", [], None
    steps = recording.derived(Lanes).between(player, info.last_tick, info.last_tick)
    latest = recording.cause_of(steps[-1]) if steps else None
    left = seconds_left(info, state.tick, moment.rules.chains.chain_time_limit, rate)
    if left is None:
        ago = f"The last elimination was {seconds((state.tick - info.last_tick) / rate)} ago."
        return f"{player} has no chain open.", [ago], latest
    tag = moment.rules.chains.tags.get(info.counter + 1)
    prize = accolade_name(recording, tag) if tag else f"a chain of {info.counter + 1}"
    return f"{player}'s chain is at {info.counter}.", [f"{seconds(left)} left for {prize}."], latest
