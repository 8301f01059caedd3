"""Who is dead, and when they come back. The engine leaves this to game code."""

from debugger.model.basics.tags import same_tag
from debugger.model.basics.ticks import length_in_ticks
from debugger.model.engine.events import child_key
from debugger.model.engine.flow.context import FlowContext
from debugger.model.engine.flow.events import PlayerDied, PlayerRespawned
from debugger.model.engine.flow.state import Timer
from debugger.model.engine.flow.timers import add_timer, kill_timer

# Its timer and its respawn take longer than their two events, and so does making its elimination.
_STEPS_TO_DIE = 12


def die(context: FlowContext, player: str, cause: int) -> None:
    """A new death replaces the timer of an earlier one."""
    state = context.state
    wait = context.rules.lives.respawn_after
    if wait == 0:
        return
    context.count_steps(_STEPS_TO_DIE, "very long fights")
    key = child_key(cause, PlayerDied.kind)
    kill_timer(state, state.dead.get(player))
    until = None if wait is None else state.tick + length_in_ticks(wait, context.rules.tick_rate)
    timer = None if until is None else Timer(until, state.tick, key, None, None, None, player)
    state.dead[player] = None if timer is None else add_timer(state, timer)
    context.emit(PlayerDied(state.tick, key, cause, player, until))


def respawn(context: FlowContext, player: str, cause: int, phase: str | None = None, place: int = 0) -> None:
    """Bring a dead player back. When a `phase` brings several, `place` tells their events apart."""
    state = context.state
    kill_timer(state, state.dead.pop(player))
    key = child_key(cause, PlayerRespawned.kind + 64 * place)
    context.emit(PlayerRespawned(state.tick, key, cause, player, phase))


def respawn_on(context: FlowContext, started: str, cause: int) -> None:
    """Bring everyone back, if the rules say so for the phase that has started."""
    trigger = context.rules.lives.respawn_on
    if trigger is not None and same_tag(started, trigger):
        for place, player in enumerate(list(context.state.dead)):
            respawn(context, player, cause, started, place)
