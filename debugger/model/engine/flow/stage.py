"""Runs the flow: timers, then inputs, on only those ticks that have any."""

from debugger.model.document.inputs import Elimination, EndPhase, Input, SetValue, StartPhase
from debugger.model.document.match import Match
from debugger.model.engine.commands import NEVER, TIMER_SLOT, Command
from debugger.model.engine.events import AGENT_STEP, child_key
from debugger.model.engine.flow.chains import chain_bus
from debugger.model.engine.flow.context import FlowContext
from debugger.model.engine.flow.events import Eliminated
from debugger.model.engine.flow.messages import VerbMessage, elimination_message
from debugger.model.engine.flow.observers import Observers
from debugger.model.engine.flow.phases import Phases
from debugger.model.engine.flow.scoring import Scorer
from debugger.model.engine.flow.state import FlowState
from debugger.model.engine.flow.timers import next_due, pop_timer
from debugger.model.engine.schedule import Schedule, is_for_flow
from debugger.model.engine.stage import Stage


class FlowStage(Stage[FlowState]):
    context: FlowContext

    def __init__(self, match: Match, schedule: Schedule, state: FlowState | None = None) -> None:
        """Start from nothing, or from a copy of `state`."""
        self.state = FlowState() if state is None else state.copy()
        self.context = context = FlowContext(match, self.state)
        # What the loot stage must act on.
        self.passed_on: list[Command] = []
        self._commands = schedule.flow
        self._observers = Observers(context, self._perform)
        self._phases = Phases(context, self._observers, self._perform, schedule.spellings)
        self._scorer = Scorer(context, self._observers)
        self._bus = chain_bus(context, self._tell_observers)

    def next_tick(self) -> int:
        place, timer = self.state.next_command, next_due(self.state)
        command = self._commands[place].tick if place < len(self._commands) else NEVER
        return command if command < timer else timer

    def _run_tick(self, tick: int) -> None:
        context, state, commands = self.context, self.state, self._commands
        state.tick = state.last_activity = tick
        while state.timer_heap and state.timer_heap[0][0] <= tick and next_due(state) == tick:
            context.begin_root(TIMER_SLOT)
            timer = pop_timer(state)
            if timer.observer is not None:
                self._observers.timer_fired(timer, timer.observer)
            elif timer.run is not None:
                self._phases.time_up(timer.run, timer.key, timer.set_at)
        while state.next_command < len(commands) and (command := commands[state.next_command]).tick == tick:
            state.next_command += 1
            context.begin_root(command.slot)
            if type(command.action) is StartPhase:
                context.spend(command.key)
            self._perform(command.action, command.key, None)

    def _perform(self, action: Input, key: int, cause: int | None) -> None:
        if isinstance(action, Elimination):
            self._eliminate(action, key, cause)
        elif isinstance(action, StartPhase):
            self._phases.start(action, key, cause)
        elif isinstance(action, EndPhase):
            self._phases.end(action.tag, key, cause)
        elif isinstance(action, SetValue) and is_for_flow(self.context.rules, action):
            self.context.emit(self.context.set_value(action.name, action.value, key, cause))
        else:
            self.passed_on.append(Command(self.state.tick, self.context.slot, key, action, cause))

    def _eliminate(self, kill: Elimination, key: int, cause: int | None) -> None:
        context, tick, instigator = self.context, self.state.tick, kill.instigator
        context.emit(Eliminated(tick, key, cause, kill))
        if kill.target is not None:
            self.passed_on.append(Command(tick, context.slot, child_key(key, AGENT_STEP), kill, key))
        self._bus.broadcast(elimination_message(kill), key)
        if instigator is not None and instigator != kill.target:
            self._scorer.score(instigator, key)

    def _tell_observers(self, message: VerbMessage, cause: int) -> None:
        self._observers.notify("message", message.verb, cause)
