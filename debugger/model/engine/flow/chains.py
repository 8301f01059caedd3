"""UEliminationChainProcessor."""

from debugger.model.basics.tags import tag_path
from debugger.model.basics.ticks import exact, longest_gap
from debugger.model.document.inputs import ELIMINATION_CHANNEL
from debugger.model.engine.events import ACCOLADE_STEP, CHAIN_STEP, child_key
from debugger.model.engine.flow.accolades import AccoladeRelay
from debugger.model.engine.flow.context import FlowContext
from debugger.model.engine.flow.events import AccoladeAwarded, ChainOutcome, ChainStepped
from debugger.model.engine.flow.messages import Listener, MessageBus, VerbMessage
from debugger.model.engine.flow.state import ChainInfo


def continues(gap: int, limit: float, rate: int) -> bool:
    """A gap equal to the limit continues the chain, and the limit is never rounded."""
    return gap <= longest_gap(limit, rate)


def seconds_left(info: ChainInfo | None, tick: int, limit: float, rate: int) -> float | None:
    """How long the player has for the next elimination, or None with no chain open."""
    if info is None or info.last_tick == 0 or not continues(tick - info.last_tick, limit, rate):
        return None
    return float((exact(limit) * rate - (tick - info.last_tick)) / rate)


def chain_bus(context: FlowContext, *listeners: Listener) -> MessageBus:
    """A bus on which the processor hears eliminations, and the relay and then `listeners` hear accolades."""
    bus, relay = MessageBus(), AccoladeRelay(context)
    ChainProcessor(context, bus)
    for channel in {tag_path(tag): tag for tag in context.rules.chains.tags.values()}.values():
        for listener in (relay.on_accolade, *listeners):
            bus.listen(channel, listener)
    return bus


class ChainProcessor:
    def __init__(self, context: FlowContext, bus: MessageBus) -> None:
        self._context = context
        self._bus = bus
        bus.listen(ELIMINATION_CHANNEL, self._on_elimination)

    def _on_elimination(self, message: VerbMessage, cause: int) -> None:
        context, state = self._context, self._context.state
        rules, player, tick = context.rules.chains, message.instigator, state.tick
        key, limit = child_key(cause, CHAIN_STEP), rules.chain_time_limit
        outcome: ChainOutcome
        if player is None or player == message.target or not state.allows(rules.during):
            outcome = "world" if player is None else "self" if player == message.target else "outside_phase"
            context.emit(ChainStepped(tick, key, cause, player, outcome, None, limit, 0, 0))
            return
        info = state.chains.get(player)
        gap, before = (None, 0) if info is None else (tick - info.last_tick, info.counter)
        if info is None or gap is None:
            outcome = "first"
        elif info.last_tick == 0:
            outcome = "after_tick_zero"
        else:
            outcome = "continued" if continues(gap, limit, context.rules.tick_rate) else "broken"
        counter = before + 1 if outcome == "continued" else 1
        state.chains[player] = ChainInfo(tick, counter)
        context.emit(ChainStepped(tick, key, cause, player, outcome, gap, limit, before, counter))
        if outcome == "continued" and counter in rules.tags:
            self._award(rules.tags[counter], counter, message, key)

    def _award(self, tag: str, length: int, kill: VerbMessage, cause: int) -> None:
        message = VerbMessage(tag, kill.instigator, None, kill.instigator_tags, kill.context_tags, length)
        key = child_key(cause, ACCOLADE_STEP)
        self._context.emit(AccoladeAwarded(self._context.state.tick, key, cause, message))
        self._bus.broadcast(message, key)
