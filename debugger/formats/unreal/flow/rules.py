"""Writes habits as a match's phases, observers, counters and first inputs."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from debugger.formats.unreal.findings import short_name
from debugger.formats.unreal.flow.habits import Counted, Finding, Habit, IsActive
from debugger.formats.unreal.graphs.control import limit_word, message_name
from debugger.formats.unreal.graphs.evaluator import TICK_SECONDS
from debugger.formats.unreal.graphs.nodes import Node
from debugger.formats.unreal.graphs.program import Program
from debugger.formats.unreal.graphs.world import Anchor, Deed, Stimulus
from debugger.model.basics.limits import MAX_ACTIONS_PER_CAUSE, MAX_NUMBER, MAX_OBSERVERS
from debugger.model.basics.tags import leaf_of, matches
from debugger.model.basics.wording import joined
from debugger.model.document.conditions import Compare, PhaseIs, StateCondition
from debugger.model.document.flow_rules import Observer, Phase, Trigger
from debugger.model.document.inputs import ChangeCounter, EndPhase, Input, SendMessage, StartPhase
from debugger.model.document.match import Match
from debugger.model.document.origin import Source, observer_key, parts_of, phase_key

MATCH_STARTS = message_name("MatchStarts")
_COUNTER_ENDINGS = {"phase_start": "Starts", "phase_end": "Ends", "class": "Class"}
_MOST_NODES_NAMED = 6
_LONGEST_NAME = 200


class Flow(Struct):
    phases: dict[str, Phase] = {}
    observers: list[Observer] = []
    inputs: list[Input] = []
    counters: dict[str, int] = {}
    sources: list[Source] = []
    # Some rule waits for a team's score, whatever feeds that score.
    has_teams: bool = False


def write_rules(findings: list[Finding], program: Program, stimuli: dict[str, Stimulus]) -> Flow:
    """Every rule comes with its source, and every message with what it stands for."""
    return _Writer(findings, program, stimuli).write()


class _Writer:
    def __init__(self, findings: list[Finding], program: Program, stimuli: dict[str, Stimulus]) -> None:
        self._found = findings
        self._program = program
        self._stimuli = stimuli
        self._notes = program.classes.findings
        self._flow = Flow()
        self._counters: dict[Anchor, str] = {}
        for test in (test for found in findings for test in found.tests if isinstance(test, Counted)):
            if test.anchor not in self._counters:
                name = leaf_of(test.anchor.name)[:_LONGEST_NAME] + _COUNTER_ENDINGS.get(
                    test.anchor.kind, "Count"
                )
                self._counters[test.anchor] = _unique(name.replace(" ", ""), list(self._counters.values()))

    def write(self) -> Flow:
        flow = self._flow
        for deed in (deed for found in self._found for deed in found.habit.deeds):
            flow.phases.setdefault(deed.tag.casefold(), Phase(deed.tag))
            source = Source(phase_key(deed.tag), deed.phase.asset, "GamePhaseTag")
            flow.sources += [source] * (source not in flow.sources)
        for anchor, name in self._counters.items():
            flow.counters[name] = 0
            if anchor.kind != "class":
                when, tag = _trigger(anchor)
                flow.observers.append(
                    Observer(name=f"Count {name}", when=when, tag=tag, do=(ChangeCounter(name),))
                )
        for found in self._found:
            if len(flow.observers) >= MAX_OBSERVERS:
                self._notes.could_not_read(f"Routes after the first {MAX_OBSERVERS:,} are left out.")
                break
            self._place(found)
        return flow

    def _place(self, found: Finding) -> None:
        habit = found.habit
        actions = self._actions(habit.deeds)
        if habit.anchor.kind == "match" and not found.tests:
            keys = [self._add_input(replace(action, at=habit.delay)) for action in actions]
        elif habit.anchor.kind == "callback" and self._is_inlined(habit.anchor.name):
            keys = [phase_key(deed.tag) for deed in habit.deeds]
        elif self._becomes_duration(found, actions):
            keys = [phase_key(habit.anchor.name)]
        else:
            observer = self._observer(found, actions)
            self._flow.observers.append(observer)
            keys = [observer_key(observer)]
        self._flow.sources += [Source(key, found.effect.node.asset, self._nodes_of(found)) for key in keys]
        self._note_assumptions(found)

    def _add_input(self, written: Input) -> str:
        inputs = self._flow.inputs
        inputs.append(written)
        keys = (
            key
            for key, path in parts_of(Match(inputs=tuple(inputs))).items()
            if path == ("inputs", len(inputs) - 1)
        )
        return next(keys, "")

    def _becomes_duration(self, found: Finding, actions: tuple[Input, ...]) -> bool:
        """A phase's own timer that does one plain thing is its Duration, which can be tuned by name."""
        key = found.habit.anchor.name.casefold()
        if not found.with_phase or not found.is_own or found.tests or len(actions) > 1:
            return False
        phase = self._flow.phases[key]
        action = actions[0]
        starts = isinstance(action, StartPhase) and not action.on_ended
        if phase.duration is not None or not (starts or action == EndPhase(phase.tag)):
            return False
        following = found.habit.deeds[0].tag if starts else None
        self._flow.phases[key] = replace(phase, duration=found.habit.delay, next=following)
        return True

    def _observer(self, found: Finding, actions: tuple[Input, ...]) -> Observer:
        habit = found.habit
        during = next((t for t in found.tests if isinstance(t, IsActive) and self._suits_during(t)), None)
        deeds = joined(f"{deed.kind}s {leaf_of(deed.tag)}" for deed in habit.deeds)
        when, tag = _trigger(habit.anchor)
        is_score = self._is_score(habit)
        event = "Score limit" if is_score else found.effect.route.event[:_LONGEST_NAME] or "Unnamed event"
        taken = [other.name for other in self._flow.observers]
        name = f"{event} {deeds}"[:_LONGEST_NAME] if event in taken else event
        observer = Observer(
            name=_unique(name, taken),
            when=when,
            tag=self._message_of(found) if habit.anchor.kind == "message" else tag,
            after=habit.delay,
            with_phase=found.with_phase,
            during=during.tag if during else None,
            conditions=tuple(self._condition(test) for test in found.tests if test is not during),
            do=actions,
        )
        if habit.anchor.kind == "match" and SendMessage(MATCH_STARTS, at=0.0) not in self._flow.inputs:
            self._add_input(SendMessage(MATCH_STARTS, at=0.0))
        self._flow.has_teams |= habit.limit is not None and habit.limit.is_team
        if is_score and habit.limit is not None:
            return replace(observer, when="score", tag=None, count=min(habit.limit.count, int(MAX_NUMBER)))
        return observer

    def _suits_during(self, test: IsActive) -> bool:
        """`during` also holds for a phase's children, so it serves only a phase that has none."""
        tags = (phase.tag for phase in self._flow.phases.values())
        return test.is_active and sum(matches(tag, test.tag) for tag in tags) == 1

    def _is_score(self, habit: Habit) -> bool:
        return habit.limit is not None and habit.limit.what.lower() in self._program.kill_scores

    def _message_of(self, found: Finding) -> str:
        limit = found.habit.limit
        event = leaf_of(found.effect.route.event.removesuffix(".Message"))
        return found.habit.anchor.name if limit is None else message_name(event, limit_word(limit))

    def _condition(self, test: IsActive | Counted) -> StateCondition:
        if isinstance(test, IsActive):
            return PhaseIs(test.tag, test.is_active, "exact")
        return Compare(self._counters[test.anchor], ">=" if test.is_floor else "<=", float(test.count))

    def _actions(self, deeds: tuple[Deed, ...]) -> tuple[Input, ...]:
        return tuple(action for deed in deeds for action in self._action(deed))[:MAX_ACTIONS_PER_CAUSE]

    def _action(self, deed: Deed) -> Iterator[Input]:
        if deed.kind == "end":
            yield EndPhase(deed.tag)
            return
        if counter := self._counters.get(Anchor("class", deed.tag)):
            yield ChangeCounter(counter, to=deed.number)
        heard = self._callbacks(deed.callback)
        if self._is_inlined(deed.callback):
            on_ended = self._actions(tuple(inner for found in heard for inner in found.habit.deeds))
        else:
            on_ended = (SendMessage(message_name(deed.callback)),)
        yield StartPhase(deed.tag, on_ended=on_ended)

    def _callbacks(self, event: str) -> list[Finding]:
        return [found for found in self._found if found.habit.anchor == Anchor("callback", event)]

    def _is_inlined(self, event: str) -> bool:
        """A plain callback is written in its start. Any other is a message, which observers hear."""
        heard = self._callbacks(event)
        inner = (deed.callback for found in heard for deed in found.habit.deeds)
        is_plain = not any(found.tests or found.habit.delay for found in heard)
        return (
            is_plain
            and Anchor("callback", event) not in self._counters
            and not any(map(self._callbacks, inner))
        )

    def _nodes_of(self, found: Finding) -> str:
        route = found.effect.route
        steps = [
            route.event,
            *map(self._with_variables, route.via[:_MOST_NODES_NAMED]),
            found.effect.node.title,
        ]
        return " > ".join(steps) + (f", if {joined(dict.fromkeys(route.given))}" if route.given else "")

    def _with_variables(self, node: Node) -> str:
        variables = self._program.variables_in(node)[:_MOST_NODES_NAMED]
        return f"{node.title} ({', '.join(variables)})" if variables else node.title

    def _note_assumptions(self, found: Finding) -> None:
        habit = found.habit
        route = found.effect.route
        where = f"{route.event} in {short_name(found.effect.node.asset)}"
        if habit.anchor.kind == "message" and not self._is_score(habit):
            given = f", when {joined(dict.fromkeys(route.given))}" if route.given else ""
            meaning = self._stimuli[habit.anchor.name].meaning
            self._notes.assume(
                f"{self._message_of(found)} happens only when you send it. It stands for {meaning}{given}."
            )
        if route.event == "Tick":
            self._notes.assume(
                f"{where} is followed every {TICK_SECONDS} s, so its times may be late by that much."
            )
        if not found.is_explained:
            deed = habit.deeds[0]
            self._notes.assume(
                f"{where} always {deed.kind}s {leaf_of(deed.tag)}, "
                "though a variable or another event can prevent or move it."
            )


def _trigger(anchor: Anchor) -> tuple[Trigger, str]:
    if anchor.kind == "phase_start" or anchor.kind == "phase_end":
        return anchor.kind, anchor.name
    if anchor.kind == "callback":
        return "message", message_name(anchor.name)
    return "message", anchor.name or MATCH_STARTS


def _unique(name: str, taken: list[str] | list[str | None]) -> str:
    names = (f"{name} {number}" if number > 1 else name for number in range(1, len(taken) + 2))
    return next(candidate for candidate in names if candidate not in taken)
