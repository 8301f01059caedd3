"""UEliminationChainProcessor."""

from collections.abc import Collection
from typing import ClassVar, Literal

from debugger.model.basics.ticks import exact, longest_gap
from debugger.model.document.match import Match
from debugger.model.engine.events import Event, Kind, child_key
from debugger.model.engine.flow.events import AccoladeAwarded
from debugger.model.engine.flow.messages import VerbMessage
from debugger.model.engine.flow.processor import Processor
from debugger.model.engine.flow.state import ChainInfo

ChainOutcome = Literal["first", "after_tick_zero", "continued", "broken", "self", "world", "outside_phase"]


class ChainStepped(Event, frozen=True):
    kind: ClassVar[Kind] = Kind.CHAIN
    player: str | None
    outcome: ChainOutcome
    # Ticks since the player's previous counted elimination.
    gap: int | None
    limit: float
    counter_before: int
    # 0 when the processor ignored the elimination.
    counter: int


class ChainAwarded(AccoladeAwarded, frozen=True):
    kind: ClassVar[Kind] = Kind.ACCOLADE


def continues(gap: int, limit: float, rate: int) -> bool:
    """A gap equal to the limit continues the chain, and the limit is never rounded."""
    return gap <= longest_gap(limit, rate)


def seconds_left(info: ChainInfo | None, tick: int, limit: float, rate: int) -> float | None:
    """How long the player has for the next elimination, or None with no chain open."""
    if info is None or info.last_tick == 0 or not continues(tick - info.last_tick, limit, rate):
        return None
    return float((exact(limit) * rate - (tick - info.last_tick)) / rate)


class ChainProcessor(Processor):
    events = (ChainStepped, ChainAwarded)
    state_fields = ("chains",)

    @staticmethod
    def channels(match: Match) -> Collection[str]:
        return match.chains.tags.values()

    @classmethod
    def is_used(cls, match: Match) -> bool:
        """The lanes draw chains whether or not they award anything."""
        return True

    def on_elimination(self, message: VerbMessage, cause: int) -> None:
        context = self._context
        state = context.state
        rules = context.rules.chains
        player = message.instigator
        tick = state.tick
        key = child_key(cause, ChainStepped.kind)
        limit = rules.chain_time_limit
        outcome: ChainOutcome
        if player is None or player == message.target or not context.active.allows(rules.during):
            outcome = "world" if player is None else "self" if player == message.target else "outside_phase"
            context.emit(ChainStepped(tick, key, cause, player, outcome, None, limit, 0, 0))
            self._award_as_logged(message, cause, key)
            return
        info = state.chains.get(player)
        gap = None if info is None else tick - info.last_tick
        before = 0 if info is None else info.counter
        if info is None or gap is None:
            outcome = "first"
        elif info.last_tick == 0:
            outcome = "after_tick_zero"
        else:
            outcome = "continued" if continues(gap, limit, context.rules.tick_rate) else "broken"
        counter = before + 1 if outcome == "continued" else 1
        state.chains[player] = ChainInfo(tick, counter)
        context.emit(ChainStepped(tick, key, cause, player, outcome, gap, limit, before, counter))
        if context.witness is not None:
            self._award_as_logged(message, cause, key)
        elif outcome == "continued" and counter in rules.tags:
            self._award(ChainAwarded, rules.tags[counter], counter, message, key)

    def _award_as_logged(self, kill: VerbMessage, kill_key: int, step: int) -> None:
        witness = self._context.witness
        if witness is not None and (logged := witness.chain_awards.get(kill_key)) is not None:
            self._award(ChainAwarded, logged.tag, logged.magnitude, kill, step)
