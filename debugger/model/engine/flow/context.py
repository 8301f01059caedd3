"""What the parts of the flow stage share while it runs."""

from collections.abc import Callable

from debugger.model.basics.errors import InputError
from debugger.model.basics.limits import (
    MAX_ACTIONS_PER_CAUSE,
    MAX_FLOW_EVENTS,
    MAX_TUNING_CHANGES,
    STEPS_PER_EVENT,
)
from debugger.model.basics.refusals import past_limit
from debugger.model.document.inputs import Input
from debugger.model.document.match import Match
from debugger.model.document.tunables import VALUES_SET, find_tunable, with_values
from debugger.model.engine.events import START_STEP, Event, EventReached, Kind, child_key
from debugger.model.engine.flow.active_tags import ActiveTags
from debugger.model.engine.flow.events import LimitReached, ValueSet
from debugger.model.engine.flow.state import FlowState
from debugger.model.engine.flow.witness import Witness

# Runs an action, given its key and its cause.
Perform = Callable[[Input, int, int | None], None]
# Real matches have far fewer phases active at once.
_MANY_PHASES = 50
_MULTIPLYING = "observers or timers that multiply each other"
_MANY_ACTIONS = "observers that run many actions very often"
_STEPS_TO_ACT = 2 * STEPS_PER_EVENT


class FlowContext:
    def __init__(self, match: Match, state: FlowState, witness: Witness | None = None) -> None:
        self.state = state
        self.witness = witness
        self.active = ActiveTags(state.active)
        # The match as `set` inputs have left it.
        self.rules = with_values(match, state.values)
        self.events: list[Event] = []
        self.slots: list[int] = []
        self.slot = 0
        self.stop_at = MAX_FLOW_EVENTS + 1
        # The root has used up its budget, and its further actions are dropped.
        self.is_spent = False
        self._steps = 0
        self._budget = 0
        self._root_place = 0
        self._input_key = 0

    def emit(self, event: Event) -> int:
        """Record an event whose change to the state is already made, and return its key."""
        self.events.append(event)
        self.slots.append(self.slot)
        self.state.event_count = count = self.state.event_count + 1
        if count >= self.stop_at:
            if count <= MAX_FLOW_EVENTS:
                raise EventReached
            raise self._refusal(_MULTIPLYING)
        return event.key

    def count_steps(self, steps: int, suspects: str) -> None:
        """Count work that leaves no event against the limit on events. A refusal names the suspects.

        Only what format 2 added is counted, so that every file of format 1 still runs.
        """
        self._steps += steps
        if self.state.event_count + self._steps // STEPS_PER_EVENT > MAX_FLOW_EVENTS:
            is_mostly_steps = self._steps // STEPS_PER_EVENT > self.state.event_count
            raise self._refusal(suspects if is_mostly_steps else _MULTIPLYING)

    def _refusal(self, suspects: str) -> InputError:
        active = len(self.state.active)
        if active > _MANY_PHASES:
            suspects = f"phases that never end: {active:,} are active at once, and each start tests them all"
        tests = ", counting its tests" if self._steps else ""
        things = f"phase and chain events{tests}; look for {suspects}"
        return past_limit(MAX_FLOW_EVENTS, things, self.state.tick, self.rules.tick_rate)

    def set_value(self, name: str, value: float, key: int, cause: int | None) -> ValueSet:
        tunable = find_tunable(self.rules, name)
        old = tunable.value(self.rules)
        self.state.value_changes += 1
        if self.state.value_changes > MAX_TUNING_CHANGES:
            raise past_limit(MAX_TUNING_CHANGES, VALUES_SET, self.state.tick, self.rules.tick_rate)
        self.state.values[tunable.name] = value
        self.rules = tunable.applied(self.rules, value)
        return ValueSet(self.state.tick, key, cause, tunable.name, old, value)

    def begin_root(self, slot: int, input_key: int = 0) -> None:
        """A root is a timer, a registration or an input. Each has its own budget of actions."""
        self.slot = slot
        self.is_spent = False
        self._budget = MAX_ACTIONS_PER_CAUSE
        self._root_place = len(self.events)
        self._input_key = input_key

    @property
    def root_key(self) -> int:
        """The key of the present input, or of the first event of a timer or a registration."""
        return self._input_key or self.events[self._root_place].key

    def spend(self, cause: int) -> bool:
        """Count one start or other action against its root; False means drop it."""
        self._budget -= 1
        if self._budget == -1:
            self.is_spent = True
            self.emit(LimitReached(self.state.tick, child_key(cause, Kind.LIMIT), cause, "actions"))
        return self._budget >= 0


def run_actions(context: FlowContext, perform: Perform, actions: tuple[Input, ...], cause: int) -> None:
    """An observer's or a callback's actions, in order, as far as the root's budget goes."""
    for place, action in enumerate(actions):
        if not context.spend(cause):
            return
        if place:
            # The event that ran them pays for the first, and an action on loot leaves none of its own.
            context.count_steps(_STEPS_TO_ACT, _MANY_ACTIONS)
        perform(action, child_key(cause, START_STEP + 64 * place), cause)
