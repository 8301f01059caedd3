"""Plays the match in which nothing unknown happens, and then forks it for each thing that may."""

from collections import deque
from collections.abc import Sequence

from msgspec import Struct

from debugger.formats.progress import Progress
from debugger.formats.unreal.graphs.evaluator import Evaluator
from debugger.formats.unreal.graphs.expressions import OutOfSteps
from debugger.formats.unreal.graphs.nodes import Node
from debugger.formats.unreal.graphs.program import Program
from debugger.formats.unreal.graphs.values import Delegate
from debugger.formats.unreal.graphs.world import Anchor, GraphWorld, Instance, State, Stimulus
from debugger.model.basics.limits import MAX_SECONDS
from debugger.model.basics.wording import clock
from debugger.model.document.flow_rules import PhaseRule

MAX_STEPS = 1_500_000
MAX_STEPS_A_MATCH = 500_000
MAX_MATCHES = 600
# How often one phase or one message is followed.
MAX_REPEATS = 120
# How long timers poll with no start or end to show for it.
MAX_QUIET_SECONDS = 3_900
# A fork is left once it has made this many starts in a row that other matches have made.
_FAMILIAR_STARTS = 4


class Exploration(Struct, frozen=True):
    # The first is the match in which nothing unknown happens.
    worlds: list[GraphWorld]
    # Every state in which a match has waited, with the messages that it could hear there.
    stages: set[tuple[State, frozenset[str]]]
    stimuli: dict[str, Stimulus]


class _Stage(Struct, frozen=True):
    world: GraphWorld
    # What became of it when it was left alone.
    outcome: GraphWorld


def explore(
    program: Program, players: int, rule: PhaseRule, progress: Progress, forced: Sequence[Node] = ()
) -> Exploration:
    """Bounded in steps, matches and repeats. Reaching a bound is reported among the program's findings."""
    return _Explorer(Evaluator(program, players, rule, forced), progress).explore()


class _Explorer:
    def __init__(self, evaluator: Evaluator, progress: Progress) -> None:
        self._evaluator = evaluator
        self._findings = evaluator.findings
        self._progress = progress
        self._found = Exploration([], set(), {})
        self._stages: deque[_Stage] = deque()
        self._seen: set[object] = set()
        self._steps_left = MAX_STEPS

    def explore(self) -> Exploration:
        self._play(GraphWorld(), None)
        while self._stages:
            stage = self._stages.popleft()
            for stimulus in stage.world.stimuli.values():
                if not self._is_new(stage.world, stimulus):
                    continue
                if self._steps_left <= 0 or len(self._found.worlds) >= MAX_MATCHES:
                    self._findings.could_not_read(
                        "The graphs allow more courses of a match than were followed."
                    )
                    return self._found
                self._progress(1 - self._steps_left / MAX_STEPS)
                self._found.stimuli.setdefault(stimulus.name, stimulus)
                known = len(stage.world.occurrences)
                self._evaluator.foreseen = {
                    (effect.node, effect.time): effect.cause
                    for effect in stage.outcome.effects
                    if effect.cause < known
                }
                self._play(stage.world.forked(), stimulus)
        return self._found

    def _is_new(self, world: GraphWorld, stimulus: Stimulus) -> bool:
        """Whether the stimulus is worth trying here. It never is twice with the same values."""
        phases = frozenset(world.instances[run].blueprint for run in world.active)
        place = (stimulus.name, stimulus.task.wire, phases)
        anchors = [
            Anchor("message", stimulus.name),
            *(Anchor("phase_start", tag) for tag in world.state().active),
        ]
        turns = {(place, anchor, min(world.counts.get(anchor, 0), MAX_REPEATS)) for anchor in anchors}
        living = [each for number, each in enumerate(world.instances) if world.is_alive(number)]
        values = (place, frozenset(map(_memory_of, living)))
        if values in self._seen:
            return False
        # Once in each round, and once more when some message that only sets a flag has come before it.
        sent = frozenset(anchor for anchor in world.counts if anchor.kind == "message")
        is_first = self._note((place, sent)) or not turns <= self._seen
        self._seen |= {*turns, values} if is_first else set()
        return is_first

    def _note(self, key: object) -> bool:
        """Whether it is seen for the first time."""
        is_first = key not in self._seen
        self._seen.add(key)
        return is_first

    def _play(self, world: GraphWorld, stimulus: Stimulus | None) -> None:
        evaluator = self._evaluator
        evaluator.data.world = world
        evaluator.data.steps_left = MAX_STEPS_A_MATCH
        self._found.worlds.append(world)
        before = (world.version, {**world.timers}, {**world.stimuli})
        try:
            evaluator.data.start_event()
            if stimulus is None:
                evaluator.begin()
            else:
                evaluator.fire_stimulus(stimulus)
            if stimulus is not None and before == (world.version, world.timers, world.stimuli):
                world.cut_at = world.now + 1e-3
            else:
                self._run_timers(world, is_fork=stimulus is not None)
        except OutOfSteps:
            evaluator.recover()
            world.cut_at = world.now
            self._findings.could_not_read(
                f"The graphs loop or nest beyond what is followed, {clock(round(world.now))} into the match."
            )
        self._steps_left -= MAX_STEPS_A_MATCH - evaluator.data.steps_left

    def _run_timers(self, world: GraphWorld, is_fork: bool) -> None:
        staged: object = None
        familiar = 0
        examined = len(world.occurrences)
        while not world.has_travelled:
            key = _next_timer(world)
            due = None if key is None else world.timers[key].due
            if due is None or due > world.now:
                # It waits here. That is a new stage only if something has happened, or is newly awaited.
                present = (len(world.occurrences), tuple(world.stimuli))
                if present != staged:
                    staged = present
                    self._found.stages.add(
                        (world.state(), frozenset(each.name for each in world.stimuli.values()))
                    )
                    self._stages.append(_Stage(world.forked(), world))
                if due is None:
                    return
            for occurrence in world.occurrences[examined:]:
                if occurrence.anchor.kind == "phase_start":
                    is_first = self._note((occurrence.anchor, world.counts[occurrence.anchor]))
                    familiar = 0 if is_first else familiar + 1
            examined = len(world.occurrences)
            if (is_fork and familiar > _FAMILIAR_STARTS) or self._is_over_a_bound(world, key):
                world.cut_at = world.now + 1e-3
                return
            timer = world.timers[key]
            if timer.polls and timer.due - world.occurrences[-1].time > MAX_QUIET_SECONDS:
                self._findings.assume(
                    f"{timer.task.route.event} changes no phase after an hour without doing so."
                )
                del world.timers[key]
            else:
                self._evaluator.data.start_event()
                self._evaluator.fire_timer(key)

    def _is_over_a_bound(self, world: GraphWorld, key: object) -> bool:
        if world.counts[world.occurrences[-1].anchor] > MAX_REPEATS or world.timers[key].due > MAX_SECONDS:
            self._findings.assume(f"The phases go on as they do in their first {MAX_REPEATS} rounds.")
            return True
        return False


def _memory_of(instance: Instance) -> object:
    """What its graphs could act on: its variables and its latches."""
    latches = (item for item in instance.values.items() if isinstance(item[0], Node))
    variables = (item for item in instance.variables.items() if not isinstance(item[1], Delegate))
    return instance.blueprint, frozenset((*variables, *latches))


def _next_timer(world: GraphWorld) -> object:
    """The key of the earliest that is awake; of two, the one that was set first."""
    awake = [key for key, timer in world.timers.items() if timer.idle_at != world.version]
    return min(awake, key=lambda key: world.timers[key].due, default=None)
