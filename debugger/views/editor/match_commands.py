"""Rewriting the match from the other panels: their right-click menus, and the Match menu's dialogs."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu

from debugger.analysis.describe import short_tag
from debugger.analysis.systems.loot import drop_of
from debugger.analysis.timeline.subjects import Focus, PhaseSubject
from debugger.editing import inputs, phases
from debugger.editing.side_effects import side_effects
from debugger.editing.typed import completed, names_for, parse_whole
from debugger.model.basics.errors import InputError
from debugger.model.basics.tags import leaf_of, lineage, matches, parent_of
from debugger.model.basics.wording import clock
from debugger.model.document.document import Document
from debugger.model.document.inputs import PLAYER_KIND, ClaimLoot, Elimination, EndPhase, FlagHost, StartPhase
from debugger.model.document.walk import FieldPath
from debugger.model.engine.events import Event
from debugger.model.engine.flow.events import Eliminated
from debugger.model.engine.loot.records import Drop
from debugger.views.editor.input_commands import InputCommands
from debugger.views.editor.inputs_panel import InputsPanel
from debugger.views.editor.rules_panel import RulesPanel
from debugger.views.kit.prompt import Prompt, Question
from debugger.views.shell import Shell, Target

AddEntry = Callable[[str, Callable[[], object]], None]


class MatchCommands:
    def __init__(self, shell: Shell) -> None:
        self.inputs = InputCommands(shell)
        self._shell = shell
        self._workspace = shell.workspace

    def fill_menu(self, menu: QMenu, target: Target) -> None:
        offer = partial(self._shell.offer, menu)
        focus = target.focus
        if target.place == "phases":
            self._offer_for_tag(menu, focus.tag, target.tick)
        elif target.place == "chains":
            self._offer_for_lane(offer, focus.player, target.tick)
        if target.place in ("pool", "events"):
            self._offer_for_drop(offer, focus)
        if target.place == "pool":
            offer("Kill a wave of agents…", partial(self.ask_for_wave, target.tick))
        if focus.event is not None and focus.event.cause is None:
            self._offer_for_input(offer, focus.event)

    def ask_for_phase_input(self, kind: type[StartPhase] | type[EndPhase]) -> None:
        tags = names_for(self._workspace.match, "tag")
        title = f"{'Start' if kind is StartPhase else 'End'} a phase at {self._clock(None)}"
        question = Question("Phase", self._workspace.focus.tag or "", tags)
        self._ask(title, [question], lambda tag: self.inputs.add([kind(completed(tag, tags))]))

    def ask_for_elimination(self, tick: int | None = None) -> None:
        players = self._workspace.match.players
        chosen = self._workspace.focus.player
        self._ask(
            f"Add an elimination at {self._clock(tick)}",
            [Question("Instigator", chosen or "", players), Question("Target", "", players)],
            lambda instigator, target: self.inputs.add(
                [Elimination(instigator or None, target or None)], tick
            ),
        )

    def ask_for_wave(self, tick: int | None = None) -> None:
        kinds = [kind for kind in names_for(self._workspace.match, "kind") if kind != PLAYER_KIND]

        def answer(kind: str, count: str) -> None:
            self.inputs.add(inputs.dying_wave(self._workspace.match, kind, parse_whole(count)), tick)

        questions = [Question("Kind", next(iter(kinds), "Grunt"), kinds), Question("Agents", "10")]
        self._ask(f"Kill a wave of new agents at {self._clock(tick)}", questions, answer)

    def claim(self, focus: Focus) -> None:
        drop = self._drop_in(focus)
        if drop is None or not self._can_claim(drop):
            raise InputError("select a host whose item is lying unclaimed at the cursor")
        self.inputs.add([ClaimLoot(drop.ref)])

    def flag(self, focus: Focus) -> None:
        drop = self._drop_in(focus)
        if drop is None or not self._can_flag(drop):
            raise InputError("select a host that is busy, and not yet flagged, at the cursor")
        self.inputs.add([FlagHost(drop.ref)])

    def ask_to_add_phase(self, parent: str | None = None) -> None:
        workspace = self._workspace
        stem = f"{parent or phases.root_of(workspace.match)}."

        def answer(tag: str) -> None:
            workspace.edit("Add phase", phases.add_phase(workspace.document, tag))
            workspace.select(PhaseSubject(tag))

        self._ask("Add a phase", [Question("Tag", stem, selected_from=len(stem))], answer)

    def ask_to_rename(self, tag: str) -> None:
        workspace = self._workspace

        def answer(new: str) -> None:
            self._edit_tag("Rename phase", tag, phases.rename_tag(workspace.document, tag, new))
            workspace.select(PhaseSubject(new))

        question = Question("Tag", tag, selected_from=len(tag) - len(leaf_of(tag)))
        self._ask(f"Rename {tag}, and every mention of it", [question], answer)

    def ask_to_reparent(self, tag: str) -> None:
        workspace = self._workspace
        known = dict.fromkeys(
            above for other in names_for(workspace.match, "tag") for above in lineage(other)
        )
        parents = [other for other in known if not matches(other, tag)]

        def answer(parent: str) -> None:
            moved = phases.reparent(workspace.document, tag, completed(parent, parents))
            self._edit_tag("Re-parent phase", tag, moved)
            workspace.select(None)

        self._ask(
            f"Move {tag} under another tag", [Question("Parent", parent_of(tag) or "", parents)], answer
        )

    def delete_phase(self, tag: str) -> None:
        self._edit_tag("Delete phase", tag, phases.delete_phase(self._workspace.document, tag))
        self._workspace.select(None)

    def edit_phase(self, tag: str) -> None:
        workspace = self._workspace
        if phases.place_of(workspace.match, tag) is None:
            workspace.edit("Declare phase", phases.add_phase(workspace.document, tag))
        self.show_rule((*phases.PHASES, phases.place_of(workspace.match, tag) or 0, "duration"))

    def show_rule(self, path: FieldPath) -> None:
        panel = self._shell.docks.show_panel("rules")
        assert isinstance(panel, RulesPanel)
        panel.show_path(path)

    def show_input(self, input_id: int) -> None:
        panel = self._shell.docks.show_panel("inputs")
        assert isinstance(panel, InputsPanel)
        panel.show_ids({input_id})
        panel.table.setFocus()

    def _edit_tag(self, label: str, tag: str, document: Document) -> None:
        """Make the edit, and say what it changed besides the tag's own declaration."""
        before = self._workspace.document
        place = phases.place_of(before.match, tag)
        self._workspace.edit(label, document)
        declaration = None if place is None else (*phases.PHASES, place)
        others = side_effects(before, self._workspace.document, declaration)
        self._shell.say(f"{label}: {tag}. {others}".strip())

    def _offer_for_tag(self, menu: QMenu, tag: str | None, tick: int) -> None:
        offer = partial(self._shell.offer, menu)
        if tag is None:
            offer("Add a phase…", self.ask_to_add_phase)
            return
        name = short_tag(self._workspace.recording, tag)
        time = self._clock(tick)
        offer(f"Start {name} at {time}", partial(self.inputs.add, [StartPhase(tag)], tick))
        offer(f"End {name} at {time}", partial(self.inputs.add, [EndPhase(tag)], tick))
        menu.addSeparator()
        is_declared = phases.place_of(self._workspace.match, tag) is not None
        offer("Edit its timer" if is_declared else "Declare it as a phase", partial(self.edit_phase, tag))
        offer("Add a phase under it…", partial(self.ask_to_add_phase, tag))
        offer("Rename…", partial(self.ask_to_rename, tag))
        offer("Move under another tag…", partial(self.ask_to_reparent, tag))
        offer("Delete, with all that depends on it", partial(self.delete_phase, tag))

    def _offer_for_lane(self, offer: AddEntry, player: str | None, tick: int) -> None:
        players = self._workspace.match.players
        if player in players:
            target = players[(players.index(player) + 1) % len(players)] if len(players) > 1 else None
            add = partial(self.inputs.add, [Elimination(player, target)], tick)
            offer(f"Add an elimination by {player} at {self._clock(tick)}", add)
        offer("Add an elimination…", partial(self.ask_for_elimination, tick))

    def _offer_for_drop(self, offer: AddEntry, focus: Focus) -> None:
        drop = self._drop_in(focus)
        if drop is not None and self._can_claim(drop):
            offer(f"Claim its item at {self._clock(None)}", partial(self.claim, focus))
        if drop is not None and self._can_flag(drop):
            offer(f"Flag its host for destruction at {self._clock(None)}", partial(self.flag, focus))

    def _offer_for_input(self, offer: AddEntry, event: Event) -> None:
        ids = {event.key}
        is_written = bool(inputs.chosen(self._workspace.match, {event.key}))
        if is_written:
            offer("Edit this input", partial(self.show_input, event.key))
            offer("Mute this input", partial(self.inputs.toggle_mute, ids))
            offer("Delete this input", partial(self.inputs.delete, ids))
        elif isinstance(event, Eliminated):
            offer("Turn the fights into inputs and edit this one", partial(self._edit_generated, event))
        elif not self._workspace.match.traffic.is_empty:
            offer("Turn traffic into inputs", self.inputs.write_traffic)

    def _edit_generated(self, kill: Eliminated) -> None:
        match = self.inputs.with_input_of(kill)
        self._workspace.edit_match("Turn fights into inputs", match)
        self.show_input(kill.key)

    def _drop_in(self, focus: Focus) -> Drop | None:
        if focus.event is not None:
            return drop_of(focus.event)
        host = self._workspace.moment.loot.hosts.get(focus.host or 0)
        return None if host is None else host.drop

    def _can_claim(self, drop: Drop) -> bool:
        return self._workspace.moment.loot.can_claim(drop)

    def _can_flag(self, drop: Drop) -> bool:
        loot = self._workspace.moment.loot
        return drop.serial in loot.busy and not loot.hosts[loot.busy[drop.serial]].should_destroy

    def _clock(self, tick: int | None) -> str:
        return clock(self._workspace.cursor.tick if tick is None else tick, self._workspace.match.tick_rate)

    def _ask(self, title: str, questions: list[Question], answer: Callable[..., object]) -> None:
        # The title names the cursor's time, which must still be true when the answer comes.
        self._shell.playback.pause()
        Prompt(self._shell.window, title, questions, answer).open()
