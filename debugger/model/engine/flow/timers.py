"""Phase timers and world timers, firing in the order they were set."""

from heapq import heappop, heappush

from debugger.model.basics.limits import MAX_PENDING_TIMERS
from debugger.model.basics.ticks import length_in_ticks
from debugger.model.engine.commands import NEVER
from debugger.model.engine.events import child_key
from debugger.model.engine.flow.context import FlowContext
from debugger.model.engine.flow.events import LimitReached, TimerSet
from debugger.model.engine.flow.state import FlowState, Timer


def set_timer(
    context: FlowContext, seconds: float, cause: int, run: int | None, tag: str | None, observer: int | None
) -> None:
    """The new timer's number is `timers_set` as it stood before the call."""
    state = context.state
    key = child_key(cause, TimerSet.kind)
    if len(state.timers) >= MAX_PENDING_TIMERS:
        state.timers_set += 1
        context.emit(LimitReached(state.tick, key, cause, "timers"))
        return
    # A random delay can roll 0.
    due = state.tick + (length_in_ticks(seconds, context.rules.tick_rate) or 1)
    add_timer(state, Timer(due, state.tick, key, run, tag, observer))
    context.emit(TimerSet(state.tick, key, cause, due, tag, observer))


def add_timer(state: FlowState, timer: Timer) -> int:
    """Returns its number, by which `kill_timer` knows it."""
    number = state.timers_set
    state.timers_set += 1
    state.timers[number] = timer
    heappush(state.timer_heap, (timer.due, number))
    return number


def kill_timer(state: FlowState, number: int | None) -> None:
    """It never fires. One that has fired already is left alone."""
    if number is not None:
        state.timers.pop(number, None)


def next_due(state: FlowState) -> int:
    """The tick of the next timer. Killed ones stay in the heap until they come to its top."""
    heap = state.timer_heap
    while heap and heap[0][1] not in state.timers:
        heappop(heap)
    return heap[0][0] if heap else NEVER


def pop_timer(state: FlowState) -> Timer:
    """The timer that `next_due` has just announced."""
    return state.timers.pop(heappop(state.timer_heap)[1])
