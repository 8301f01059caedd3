"""The edits that Flow makes. Each is one undo step, taken when its dialog is accepted."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from msgspec import Struct
from msgspec.structs import replace
from PySide6.QtCore import QPoint

from debugger.analysis.describe import describe_action, describe_observer
from debugger.analysis.flow.graph import FlowGraph, is_tag, title_of
from debugger.analysis.flow.links import INPUTS, Link, Starter
from debugger.analysis.timeline.subjects import PhaseSubject
from debugger.editing.drafts import DRAFT, Draft
from debugger.editing.links import observer_between, with_starter, with_timer, without_starts
from debugger.editing.phases import add_phase, place_of, root_of
from debugger.editing.typed import parse_seconds
from debugger.model.basics.ticks import seconds_at
from debugger.model.basics.wording import number, seconds
from debugger.model.document.document import Document
from debugger.model.document.fields import Seconds, Tag, about
from debugger.model.document.flow_rules import PHASE_TRIGGERS, Observer, Phase, Trigger
from debugger.model.document.inputs import StartPhase
from debugger.model.document.match import value_at, with_value_at
from debugger.views.editor.details.record_dialog import RecordDialog
from debugger.views.kit.prompt import Prompt, Question
from debugger.views.kit.widgets import popup_menu
from debugger.views.shell import Shell

_FIRST_DURATION = 10.0
_TRIGGERS: dict[Trigger, str] = {
    "phase_end": "When {} finishes…",
    "phase_start": "When {} starts…",
    "condition": "When a condition holds…",
    "score": "When a score is reached…",
    "message": "When a message is broadcast…",
    "agent_death": "When an agent dies…",
}
# The row on which an observer's dialog opens, where that is not its conditions.
_MAIN_FIELDS = {"phase_start": "after", "score": "count", "message": "tag", "agent_death": "kind"}


class PhaseTimer(Struct, frozen=True):
    """The part of a phase that Flow edits."""

    duration: Annotated[Seconds | None, about("Duration", "A timer that dies with the phase's run.")] = None
    next: Annotated[Tag | None, about("Next", "The timer starts this; with none, the phase finishes.")] = None


class FlowCommands:
    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._workspace = shell.workspace

    def offer_ways(self, source: str, target: str, at: QPoint) -> None:
        """Ask what should take the match from `source` to `target`, which may be a phase yet to be added."""
        if source == INPUTS:
            now = seconds_at(self._workspace.cursor.tick, self._workspace.match.tick_rate)
            self._connect(target, partial(with_starter, starter=StartPhase(target, at=now)))
            return
        menu = popup_menu(self._shell.window)
        offer = partial(self._shell.offer, menu)
        if is_tag(source):
            phase = self._declared(source)
            replaced = "" if phase.next is None else f", in place of {title_of(phase.next)}"
            offer(f"After a time{replaced}…", partial(self._ask_for_duration, phase, target))
            menu.addSeparator()
        for when, words in _TRIGGERS.items():
            if is_tag(source) or when not in PHASE_TRIGGERS:
                offer(words.format(title_of(source)), partial(self._ask_for_observer, source, target, when))
        menu.popup(at)
        menu.setActiveAction(menu.actions()[0])

    def ask_for_new_target(self, source: str, parent: str | None, at: QPoint) -> None:
        """For an arrow that was dropped on no phase."""
        stem = f"{parent or root_of(self._workspace.match)}."
        named: list[str] = []

        def answer(tag: str) -> None:
            self._declaring(self._workspace.document, tag)
            named.append(tag)

        question = Question("Tag", stem, selected_from=len(stem))
        prompt = Prompt(self._shell.window, f"Add a phase after {title_of(source)}", [question], answer)
        prompt.accepted.connect(lambda: self._shell.attempt(lambda: self.offer_ways(source, named[0], at)))
        prompt.open()

    def edit_timer(self, tag: str) -> None:
        phase = self._declared(tag)

        def describe(timer: PhaseTimer) -> str:
            if timer.duration is None:
                return f"{tag} runs until something ends it."
            then = "it finishes" if timer.next is None else f"start {timer.next}"
            return f"When {tag} has run for {seconds(timer.duration)}, {then}."

        def commit(document: Document, timer: PhaseTimer) -> None:
            self._workspace.edit("Change timer", with_timer(document, tag, timer.duration, timer.next))

        self._ask(
            f"{title_of(tag)}'s timer", "Change", PhaseTimer(phase.duration, phase.next), commit, describe
        )

    def edit(self, graph: FlowGraph, starter: Starter) -> None:
        """Open the rule or the input behind an arrow."""
        if starter.kind == "timer":
            self.edit_timer(starter.source)
            return
        path = ("match", *starter.rule)
        record = value_at(self._workspace.document, path)

        def commit(document: Document, changed: Observer | StartPhase) -> None:
            self._workspace.edit("Change arrow", with_value_at(document, path, changed))

        title = f"Observer {int(starter.rule[-1]) + 1}" if starter.kind == "observer" else "Start a phase"
        self._ask(title, "Change", record, commit, partial(_sentence, shorten=graph.short))

    def delete(self, graph: FlowGraph, link: Link) -> None:
        before = self._workspace.document
        if link.starter.kind == "timer":
            after = with_timer(before, link.source, self._declared(link.source).duration, None)
            kept = f" {title_of(link.source)} keeps its duration, and now finishes."
        else:
            after = without_starts(before, link.actions)
            stays = link.starter.kind == "observer" and len(after.match.observers) == len(
                before.match.observers
            )
            kept = " The observer keeps its other actions." if stays else ""
        self._workspace.edit("Delete arrow", after)
        sources = (
            other.source for other in graph.links if other == link or set(other.actions) & set(link.actions)
        )
        names = ", ".join(dict.fromkeys(map(title_of, sources)))
        self._shell.say(f"Deleted the arrow from {names} to {title_of(link.target)}.{kept}")

    def _ask_for_duration(self, phase: Phase, target: str) -> None:
        def answer(text: str) -> None:
            duration = parse_seconds(text.removesuffix("s").strip())
            self._connect(target, partial(with_timer, tag=phase.tag, duration=duration, following=target))

        first = _FIRST_DURATION if phase.duration is None else phase.duration
        title = f"Start {title_of(target)} when {title_of(phase.tag)} has run for"
        question = Question("Seconds", number(first, 6).replace(",", ""))
        Prompt(self._shell.window, title, [question], answer).open()

    def _ask_for_observer(self, source: str, target: str, when: Trigger) -> None:
        observer = observer_between(self._workspace.match, source if is_tag(source) else None, target, when)

        def commit(document: Document, made: Observer) -> None:
            self._connect(target, partial(with_starter, starter=made), document)

        title = f"From {title_of(source)} to {title_of(target)}"
        self._ask(
            title, "Connect", observer, commit, _sentence, self._declaring(self._workspace.document, target)
        )

    def _connect(
        self, target: str, change: Callable[[Document], Document], base: Document | None = None
    ) -> None:
        self._workspace.edit(
            "Connect phases", change(base or self._declaring(self._workspace.document, target))
        )
        self._workspace.select(PhaseSubject(target))

    def _ask(
        self,
        title: str,
        verb: str,
        record: Struct,
        commit: Callable[[Document, Any], None],
        describe: Callable[[Any], str],
        base: Document | None = None,
    ) -> None:
        draft = Draft(base or self._workspace.document, type(record), title, record)

        def accept(edited: Struct) -> None:
            # The draft's match, since the dialog may have added to it, as with a new counter.
            commit(replace(self._workspace.document, match=draft.document.match), edited)

        dialog = RecordDialog(self._shell, title, verb, draft, accept, describe)
        if isinstance(record, Observer):
            dialog.details.view.go_to((*DRAFT, _MAIN_FIELDS.get(record.when, "conditions")))
        dialog.open()

    def _declared(self, tag: str) -> Phase:
        place = place_of(self._workspace.match, tag)
        return Phase(tag) if place is None else self._workspace.match.phases.tags[place]

    @staticmethod
    def _declaring(document: Document, tag: str) -> Document:
        return add_phase(document, tag) if place_of(document.match, tag) is None else document


def _sentence(record: Observer | StartPhase, shorten: Callable[[str], str] = str) -> str:
    if isinstance(record, Observer):
        return f"{describe_observer(record, shorten)}."
    action = describe_action(record, shorten)
    return f"{action[0].upper()}{action[1:]}." if record.at is None else f"At {seconds(record.at)}, {action}."
