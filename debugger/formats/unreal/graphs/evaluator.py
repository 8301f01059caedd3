"""The nodes that wait, listen and change phases, in an imagined match."""

import math
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from debugger.formats.unreal.assets.tables import Ref
from debugger.formats.unreal.classes import Blueprint
from debugger.formats.unreal.graphs.control import Control, message_name
from debugger.formats.unreal.graphs.expressions import Frame, Strand
from debugger.formats.unreal.graphs.nodes import Node, Op, Wire
from debugger.formats.unreal.graphs.program import Program
from debugger.formats.unreal.graphs.values import Delegate, is_number
from debugger.formats.unreal.graphs.world import (
    Anchor,
    Deed,
    Effect,
    GraphTimer,
    Instance,
    Route,
    Stimulus,
    Task,
    Watcher,
)
from debugger.model.basics.limits import MAX_SECONDS
from debugger.model.basics.tags import matches, matches_as, same_tag, tag_fault
from debugger.model.document.flow_rules import PhaseRule
from debugger.model.document.inputs import ELIMINATION_CHANNEL
from debugger.model.engine.flow.cancellation import cancels

FRAME_SECONDS = 1 / 30
# Tick is followed this coarsely, to keep a long match quick to follow.
TICK_SECONDS = 0.25
_BEGIN = "ReceiveBeginPlay"
_TICK = "ReceiveTick"
_ACTIVATE = "K2_ActivateAbility"
_ON_END = "K2_OnEndAbility"
# The engine calls these, and never at a moment that matters to the flow.
_NOT_STIMULI = (_BEGIN, _TICK, _ACTIVATE, _ON_END, "ReceiveEndPlay", "UserConstructionScript")


class Evaluator(Control):
    def __init__(self, program: Program, players: int, rule: PhaseRule, forced: Sequence[Node]) -> None:
        super().__init__(program, players)
        self._rule = rule
        # Starts that get a message of their own.
        self._forced = forced
        # Starts that were asked for during another start; None outside any.
        self._waiting: list[tuple[Blueprint, Delegate | None]] | None = None
        # What the match that this one forked from went on to do: the cause of each node's deed at each time.
        self.foreseen: dict[tuple[Node, float], int] = {}

    def begin(self) -> None:
        """Create the components and run their BeginPlay."""
        start = self.world.occur(Anchor("match"))
        standing = [blueprint for blueprint in self.program.blueprints if blueprint.phase_tag is None]
        for number in [self._create(blueprint) for blueprint in standing]:
            if (tick := self.entries(number).get(_TICK)) in self.program.leading and tick:
                task = Task(number, Wire(tick, ""), Route("Tick"))
                self.world.timers[number, tick] = GraphTimer(
                    task, start, TICK_SECONDS, TICK_SECONDS, True, True
                )
            self.invoke(Delegate(number, _BEGIN), start)

    def fire_timer(self, key: object) -> None:
        world = self.world
        timer = world.timers.pop(key)
        if timer.due < world.now:
            # It has slept through some of its turns.
            timer = replace(
                timer, due=timer.due + math.ceil((world.now - timer.due) / timer.period) * timer.period
            )
            world.timers[key] = timer
            return
        world.now = timer.due
        if timer.loops:
            world.timers[key] = replace(timer, due=timer.due + timer.period)
        self._drop_stimuli(poller=key)
        version = world.version
        strand = Strand(timer.cause, timer.cause, timer.task.route, key if timer.polls else None)
        if timer.task.wire.node.member == _TICK:
            self.enter(strand, timer.task.instance, timer.task.wire.node, {"DeltaSeconds": TICK_SECONDS})
        else:
            self.resume(strand, timer.task)
        if timer.polls and key in world.timers and version == world.version and not strand.has_read_clock:
            world.timers[key] = replace(world.timers[key], idle_at=version)

    def fire_stimulus(self, stimulus: Stimulus) -> None:
        world = self.world
        if stimulus.gate is not None:
            world.stimuli = {
                key: other for key, other in world.stimuli.items() if other.gate is not stimulus.gate
            }
            if stimulus.poller in world.timers and not world.timers[stimulus.poller].loops:
                # A Delay loop that takes this way does not come round again.
                del world.timers[stimulus.poller]
        cause = world.occur(Anchor("message", stimulus.name))
        self.resume(
            Strand(cause, cause, stimulus.task.route, is_supposing=True), stimulus.task, stimulus.values
        )

    def recover(self) -> None:
        """After a strand was stopped midway."""
        self._waiting = None
        self.data.depth = 0

    def act(self, frame: Frame, node: Node) -> str | None:
        match node.op:
            case Op.DELAY:
                self._delay(frame, node)
                return "then" if "OnFinish" in node.exits else None
            case Op.SET_TIMER:
                self._set_timer(frame, node)
            case Op.CLEAR_TIMER:
                self._clear_timer(frame, node)
            case Op.TASK:
                self._start_task(frame, node)
            case Op.BIND | Op.UNBIND:
                self._bind(frame, node)
            case Op.BROADCAST:
                self._broadcast(frame, node)
            case Op.WATCH_PHASE:
                self._watch(frame, node)
            case Op.START_PHASE:
                self._ask_to_start(frame, node)
            case Op.END_PHASE if frame.instance in self.world.active:
                self._record(frame, node, Deed("end", self.world.instances[frame.instance].blueprint))
                self._end(frame.instance)
            case Op.TRAVEL:
                self._travel(frame, node)
        return "then"

    def _create(self, blueprint: Blueprint) -> int:
        self.world.instances.append(Instance(blueprint))
        number = len(self.world.instances) - 1
        for name, entry in self.entries(number).items():
            is_outside = not self.program.is_called(entry) and name not in _NOT_STIMULI
            if is_outside and entry in self.program.leading and not name.startswith("OnRep_"):
                meaning = f"a call of {entry.place}, which none of the graphs that were read makes"
                self._await(
                    Delegate(number, name), entry, message_name(*name.split(".")), entry.meaning or meaning
                )
        for node in self._forced:
            if any(layer.package.name == node.asset for layer in blueprint.layers):
                event = self.program.event_above(node)
                meaning = f"{event} coming to {node.place}, under conditions that could not be worked out"
                name = message_name(
                    event, f"Starts{getattr(node.inputs.get('Phase'), 'name', '').removesuffix('_C')}"
                )
                self.world.stimuli[number, node] = Stimulus(
                    name, Task(number, Wire(node, ""), Route(event)), meaning
                )
        return number

    def _await(self, event: Delegate, key: object, name: str, meaning: str, channel: str = "") -> None:
        entry = self.entries(event.instance).get(event.event)
        if entry is not None and entry in self.program.leading:
            task = Task(event.instance, Wire(entry, ""), Route(entry.title))
            self.world.stimuli[event.instance, key] = Stimulus(name, task, meaning, channel)

    def _drop_stimuli(self, poller: object) -> None:
        stimuli = self.world.stimuli
        for key in [key for key, stimulus in stimuli.items() if stimulus.poller == poller]:
            del stimuli[key]

    def _delay(self, frame: Frame, node: Node) -> None:
        wire = node.exits.get("OnFinish" if "OnFinish" in node.exits else "then")
        key = (frame.instance, node)
        is_pending = key in self.world.timers and node.member == "Delay"
        if wire is not None and not is_pending:
            self._wait(
                frame, node, key, frame.instance, wire, self.data.input(frame, node, "Duration", "Time")
            )

    def _set_timer(self, frame: Frame, node: Node) -> None:
        event = self._timer_event(frame, node)
        entry = self.entries(event.instance).get(event.event) if event else None
        if event is None or entry is None:
            return
        frame.values[node, "ReturnValue"] = event
        self.world.timers.pop(event, None)
        length = self.data.input(frame, node, "Time")
        if not is_number(length) or length > 0:
            loops = self.data.input(frame, node, "bLooping") is True
            self._wait(frame, node, event, event.instance, Wire(entry, ""), length, loops)

    def _timer_event(self, frame: Frame, node: Node) -> Delegate | None:
        """A timer's handle is the event that it calls."""
        named = self.data.input(frame, node, "Handle", "Delegate", "FunctionName")
        if isinstance(named, str):
            return Delegate(frame.instance, named)
        return named if isinstance(named, Delegate) else None

    def _clear_timer(self, frame: Frame, node: Node) -> None:
        event = self._timer_event(frame, node)
        if timer := self.world.timers.pop(event, None):
            self.world.cleared.append((self.world.now, timer.task.route.event))
            self._drop_stimuli(poller=event)
            self.world.version += 1
            if "Pause" in node.member:
                self.findings.assume(f"The timer that {node.place} pauses is never resumed.")

    def _wait(
        self,
        frame: Frame,
        node: Node,
        key: object,
        instance: int,
        wire: Wire,
        length: Any,
        loops: bool = False,
    ) -> None:
        if wire.node not in self.program.leading or not self.world.is_alive(instance):
            return
        route = frame.strand.route
        event = wire.node.title if wire.node.op is Op.ENTRY else route.event
        is_again = node in route.via
        task = Task(instance, wire, replace(route, event=event, via=route.via + (node,) * (not is_again)))
        if length is None or (is_number(length) and length <= MAX_SECONDS):
            period = max(length or 0, FRAME_SECONDS)
            extra = self.data.input(frame, node, "InitialStartDelay")
            due = self.world.now + period + (min(max(extra, -period), MAX_SECONDS) if is_number(extra) else 0)
            self.world.timers[key] = GraphTimer(
                task, frame.strand.later, due, period, loops, loops or is_again
            )
        else:
            meaning = (
                f"the end of {node.place}, whose length ({getattr(length, 'what', length)}) is not known"
            )
            name = message_name(event, f"{node.title}Over")
            self.world.stimuli[key] = Stimulus(name, task, meaning, gate=None if loops else node)

    def _start_task(self, frame: Frame, node: Node) -> None:
        strand = frame.strand
        channel = self.data.input(frame, node, "Channel", "EventTag")
        channel = channel if isinstance(channel, str) and not tag_fault(channel) else ""
        for name, wire in node.exits.items():
            if name == "then" or wire is None or wire.node not in self.program.leading:
                continue
            if node.member == "WaitForExperienceReady":
                task = Task(frame.instance, wire, strand.route)
                timer = GraphTimer(task, strand.later, self.world.now, FRAME_SECONDS, False, False)
                self.world.timers[frame.instance, node] = timer
                continue
            is_kill = same_tag(channel, ELIMINATION_CHANNEL)
            event = "OnElimination" if is_kill else channel or node.title
            message = channel if channel and not is_kill else message_name(event, "" if is_kill else name)
            meaning = f"the message {channel}" if channel else f"{name} of {node.place}"
            task = Task(frame.instance, wire, Route(event))
            self.world.stimuli[frame.instance, node, name] = Stimulus(message, task, meaning, channel)

    def _bind(self, frame: Frame, node: Node) -> None:
        event = self.data.input(frame, node, "Delegate")
        if isinstance(event, Delegate) and node.op is Op.BIND:
            meaning = f"the event dispatcher {node.member}"
            self._await(event, (node.member, event.event), message_name(node.member), meaning, node.member)
        elif isinstance(event, Delegate):
            self.world.stimuli.pop((event.instance, (node.member, event.event)), None)

    def _broadcast(self, frame: Frame, node: Node) -> None:
        channel = node.channel or self.data.input(frame, node, "Channel")
        for heard in [stimulus for stimulus in self.world.stimuli.values() if stimulus.channel]:
            if heard.channel == channel and heard.task.wire.node.op is Op.ENTRY:
                arguments = self.data.arguments(frame, node)
                self.enter(frame.strand, heard.task.instance, heard.task.wire.node, arguments)
            elif heard.channel == channel:
                self.resume(frame.strand, heard.task)

    def _watch(self, frame: Frame, node: Node) -> None:
        tag = self.data.input(frame, node, "PhaseTag")
        event = self.data.input(frame, node, "WhenPhaseActive", "WhenPhaseEnd")
        if not isinstance(tag, str) or not isinstance(event, Delegate):
            self.findings.could_not_read(f"The tag or the event of {node.place} is not known.")
            return
        is_partial = "Partial" in str(self.data.input(frame, node, "MatchType"))
        watcher = Watcher("Starts" in node.member, tag, "partial" if is_partial else "exact", event)
        self.world.watchers.append(watcher)
        if watcher.on_start and any(matches(active, tag) for active in self.world.state().active):
            self.invoke(event, frame.strand.cause, frame.strand.later)

    def _record(self, frame: Frame, node: Node, deed: Deed) -> None:
        world = self.world
        strand = frame.strand
        cause = strand.cause if strand.poller is None else self.foreseen.get((node, world.now), strand.cause)
        world.effects.append(Effect(deed, world.now, cause, node, frame.instance, strand.route))
        world.version += 1

    def _ask_to_start(self, frame: Frame, node: Node) -> None:
        phase = self._phase_for(frame, node)
        if phase is None:
            return
        callback = self.data.input(frame, node, "PhaseEnded")
        entry = (
            self.entries(callback.instance).get(callback.event) if isinstance(callback, Delegate) else None
        )
        callback = callback if entry in self.program.leading else None
        deed = Deed("start", phase, self.program.class_number(phase), callback.event if callback else "")
        strand = frame.strand
        last = self.world.effects[-1:]
        if strand.route.given and any((each.deed, each.cause) == (deed, strand.cause) for each in last):
            # A loop over the teams: the condition was supposed for one of them, not for each.
            return
        self._record(frame, node, deed)
        if self._waiting is not None:
            self._waiting.append((phase, callback))
            return
        # Waits after a start are counted from it, so that they hold in every round.
        strand.later = self._start(phase, callback)
        strand.route = replace(strand.route, via=()) if strand.poller is None else strand.route
        if strand.poller in self.world.timers:
            self.world.timers[strand.poller] = replace(self.world.timers[strand.poller], cause=strand.later)

    def _phase_for(self, frame: Frame, node: Node) -> Blueprint | None:
        named = self.data.input(frame, node, "Phase", "PhaseAbility")
        if not isinstance(named, Ref) or named.is_native:
            what = (
                f"the C++ class {named.name}" if isinstance(named, Ref) else "a class that is not known here"
            )
            self.findings.could_not_read(f"{node.place} starts {what}, so that start is left out.")
            return None
        phase = self.program.classes.load(named, f"a phase that {node.place} starts")
        if phase is not None and (phase.phase_tag is None or tag_fault(phase.phase_tag)):
            self.findings.could_not_read(f"{phase.asset} stores no valid GamePhaseTag, so it is left out.")
            return None
        return phase

    def _start(self, phase: Blueprint, callback: Delegate | None) -> int:
        world = self.world
        tag = phase.phase_tag or ""
        self.data.step()
        self.data.depth += 1
        waiting = self._waiting = []
        for run in [run for run in world.active if cancels(self._rule, world.tag_of(run), tag)]:
            self._end(run)
        run = self._create(phase)
        world.active.append(run)
        world.instances[run].callback = callback
        world.counts[Anchor("class", tag)] = self.program.class_number(phase)
        start = world.occur(Anchor("phase_start", tag), run)
        self._notify(tag, True, start)
        self.invoke(Delegate(run, _ACTIVATE), start)
        self._waiting = None
        for queued in waiting:
            self._start(*queued)
        self.data.depth -= 1
        return start

    def _end(self, run: int) -> None:
        world = self.world
        instance = world.instances[run]
        if instance.is_ending:
            return
        instance.is_ending = True
        world.active.remove(run)
        end = world.occur(Anchor("phase_end", world.tag_of(run)))
        self.invoke(Delegate(run, _ON_END), end)
        instance.ended_at = world.now
        world.timers = {key: timer for key, timer in world.timers.items() if timer.task.instance != run}
        world.stimuli = {key: each for key, each in world.stimuli.items() if each.task.instance != run}
        if instance.callback is not None:
            self.invoke(
                instance.callback, world.occur(Anchor("callback", instance.callback.event)), later=end
            )
        self._notify(world.tag_of(run), False, end)

    def _notify(self, tag: str, on_start: bool, cause: int) -> None:
        for watcher in list(self.world.watchers):
            if watcher.on_start == on_start and matches_as(tag, watcher.tag, watcher.match):
                self.invoke(watcher.delegate, cause)

    def _travel(self, frame: Frame, node: Node) -> None:
        world = self.world
        for run in {world.tag_of(run): run for run in world.active}.values():
            self._record(frame, node, Deed("end", world.instances[run].blueprint))
        for run in world.active:
            world.instances[run].ended_at = world.now
        world.active = []
        world.cleared += [(world.now, timer.task.route.event) for timer in world.timers.values()]
        world.timers = {}
        world.stimuli = {}
        world.has_travelled = True
        world.history.append((world.now, world.state()))
