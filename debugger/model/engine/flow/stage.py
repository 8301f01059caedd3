"""Runs the flow: timers, then registrations, then inputs, on only those ticks that have any."""

import sys
from contextlib import suppress
from typing import assert_never

from debugger.model.basics.limits import MAX_ACTIONS_PER_CAUSE
from debugger.model.document.inputs import (
    PLAYER_KIND,
    AgentChange,
    ChangeCounter,
    ClaimLoot,
    Elimination,
    EndPhase,
    FlagHost,
    Input,
    SendMessage,
    SetValue,
    StartPhase,
)
from debugger.model.document.match import Match
from debugger.model.engine.commands import (
    GENERATED_AGENT_SLOT,
    GENERATED_KILL_SLOT,
    NEVER,
    TIMER_SLOT,
    Command,
)
from debugger.model.engine.events import AGENT_STEP, EventReached, child_key
from debugger.model.engine.flow.context import FlowContext
from debugger.model.engine.flow.events import Eliminated, MessageSent
from debugger.model.engine.flow.fights import Aiming
from debugger.model.engine.flow.lives import die, respawn
from debugger.model.engine.flow.messages import VerbMessage, elimination_message
from debugger.model.engine.flow.observers import Observers
from debugger.model.engine.flow.phases import Phases
from debugger.model.engine.flow.processors import processor_bus
from debugger.model.engine.flow.scoring import Scorer, change_counter
from debugger.model.engine.flow.state import FlowState, Timer
from debugger.model.engine.flow.timers import next_due, pop_timer
from debugger.model.engine.schedule import Schedule, is_for_flow

# A root's actions can all nest inside each other, each about a dozen calls deep.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 1_000 + 15 * MAX_ACTIONS_PER_CAUSE))


class FlowStage:
    def __init__(self, match: Match, schedule: Schedule, state: FlowState | None = None) -> None:
        """Start from nothing, or from a copy of `state`."""
        self.state = FlowState() if state is None else state.copy()
        self.context = context = FlowContext(match, self.state, schedule.witness)
        # What the loot stage must act on.
        self.passed_on: list[Command] = []
        self._commands = schedule.flow
        self._next_input = self._tick_of_input(self.state.next_command)
        self._observers = Observers(context, self._perform)
        self._phases = Phases(context, self._observers, self._perform, schedule.spellings)
        self._scorer = Scorer(context, self._observers)
        is_heard = any(observer.when == "message" for observer in match.observers)
        self._bus = processor_bus(context, self._tell_observers) if is_heard else processor_bus(context)
        fights = match.traffic.fights
        self._aiming = Aiming(context, fights) if fights and match.traffic.follows_state else None

    def run(self, until: int, pause_at: int = NEVER) -> bool:
        """Run through tick `until` and return True, or pause between ticks after `pause_at` events."""
        state = self.state
        observers = self._observers
        while True:
            timer_due = next_due(state)
            tick = min(timer_due, observers.next_registration, self._next_input)
            if tick > until:
                state.tick = max(state.tick, until)
                return True
            if tick > state.tick and state.event_count >= pause_at:
                return False
            state.tick = tick
            if tick == timer_due:
                self._run_timer(pop_timer(state))
            elif tick == observers.next_registration:
                self._register_observer()
            else:
                self._run_input(self._take_input())

    def run_to_event(self, tick: int, event_count: int) -> None:
        """Stop inside `tick` once the match has had `event_count` events. The stage cannot run on."""
        self.run(tick - 1)
        if self.state.event_count < event_count:
            self.context.stop_at = event_count
            with suppress(EventReached):
                self.run(tick)
        self.state.tick = tick

    def _tick_of_input(self, place: int) -> int:
        return self._commands[place].tick if place < len(self._commands) else NEVER

    def _take_input(self) -> Command:
        place = self.state.next_command
        self.state.next_command = place + 1
        self._next_input = self._tick_of_input(place + 1)
        return self._commands[place]

    def _run_timer(self, timer: Timer) -> None:
        self.context.begin_root(TIMER_SLOT)
        if timer.observer is not None:
            self._observers.timer_fired(timer, timer.observer)
        elif timer.player is not None:
            respawn(self.context, timer.player, timer.key)
        elif timer.run is not None:
            self._phases.time_up(timer.run, timer.key, timer.set_at)
        self._end_root()

    def _register_observer(self) -> None:
        self.context.begin_root(TIMER_SLOT)
        self._observers.register_next()
        self._end_root()

    def _run_input(self, command: Command) -> None:
        action: Input | None = command.action
        if self._aiming and command.slot == GENERATED_KILL_SLOT and isinstance(action, Elimination):
            action = self._aiming.aimed(action, command.key, self.state)
        if action is None:
            # A draw that is dropped is no root.
            return
        self.context.begin_root(command.slot, command.key)
        if type(action) is StartPhase:
            self.context.spend(command.key)
        if command.slot == GENERATED_AGENT_SLOT:
            # The loot stage has the generated agents already.
            self._tell_of_death(action, command.key)
        else:
            self._perform(action, command.key, None)
        self._end_root()

    def _end_root(self) -> None:
        self.state.last_activity = self.state.tick
        if self._observers.watchers:
            self._observers.examine_conditions()

    def _perform(self, action: Input, key: int, cause: int | None) -> None:
        context = self.context
        match action:
            case Elimination():
                self._eliminate(action, key, cause)
            case StartPhase():
                self._phases.start(action, key, cause)
            case EndPhase():
                self._phases.end(action, key, cause)
            case SendMessage():
                context.emit(MessageSent(self.state.tick, key, cause, action.tag))
                self._observers.notify("message", action.tag, key)
            case ChangeCounter():
                change_counter(context, action, key, cause)
            case SetValue() if is_for_flow(context.rules, action):
                context.emit(context.set_value(action.name, action.value, key, cause))
            case SetValue() | AgentChange() | ClaimLoot() | FlagHost():
                self.passed_on.append(Command(self.state.tick, context.slot, key, action, cause))
                self._tell_of_death(action, key)
            case _:
                assert_never(action)

    def _eliminate(self, kill: Elimination, key: int, cause: int | None) -> None:
        """The target dies, the processors hear of it in turn, and then it scores."""
        context = self.context
        tick = self.state.tick
        context.emit(Eliminated(tick, key, cause, kill))
        if kill.target is not None:
            self.passed_on.append(Command(tick, context.slot, child_key(key, AGENT_STEP), kill, key))
            die(context, kill.target, key)
        self._bus.broadcast(elimination_message(kill), key)
        if kill.instigator is not None and kill.instigator != kill.target:
            self._scorer.score(kill.instigator, kill.target, key)
        if kill.target is not None and self._observers.by_agent_kind:
            self._observers.notify_death(PLAYER_KIND, key)

    def _tell_of_death(self, action: Input, key: int) -> None:
        if type(action) is AgentChange and action.state == "Dying" and self._observers.by_agent_kind:
            self._observers.notify_death(action.kind, key)

    def _tell_observers(self, message: VerbMessage, cause: int) -> None:
        self._observers.notify("message", message.verb, cause)
