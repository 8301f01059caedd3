"""Edits to the inputs, each as one undo step. Those that make inputs return their ids."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtGui import QGuiApplication

from debugger.editing import inputs
from debugger.editing.typed import completed
from debugger.model.basics.errors import InputError
from debugger.model.basics.wording import clock, counted, parse_position
from debugger.model.document.inputs import Input, SendMessage
from debugger.model.document.match import Match
from debugger.model.engine.flow.events import Eliminated
from debugger.views.editor.busy import busy
from debugger.views.kit.prompt import Prompt, Question
from debugger.views.shell import Shell


class _Drag(NamedTuple):
    """Each move starts again from the match that the drag began on, so a detour leaves no trace."""

    gesture: object
    before: Match
    # The same match, with the dragged kill as a written input.
    movable: Match
    first_tick: int


class InputCommands:
    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._workspace = shell.workspace
        self._drag: _Drag | None = None

    def add(self, actions: Sequence[Input], tick: int | None = None) -> set[int]:
        workspace = self._workspace
        tick = workspace.cursor.tick if tick is None else tick
        made = self._making("Add", len(actions), inputs.added(workspace.match, actions, tick))
        # To the tick's end, where what has just been added shows.
        if tick == workspace.cursor.tick:
            workspace.seek(tick)
        return made

    def ask_to_send(self) -> None:
        """Ask for a message to send at the cursor, offering those that observers listen for."""
        observers = self._workspace.match.observers
        heard = list(dict.fromkeys(each.tag for each in observers if each.when == "message" and each.tag))
        time = clock(self._workspace.cursor.tick, self._workspace.match.tick_rate)
        question = Question("Message", next(iter(heard), ""), heard)
        Prompt(
            self._shell.window,
            f"Send a message at {time}",
            [question],
            lambda tag: self.add([SendMessage(completed(tag, heard))]),
        ).open()

    def move(self, ids: set[int], ticks: int) -> None:
        self._edit("Move", len(ids), inputs.moved(self._workspace.match, ids, ticks))

    def move_to_cursor(self, ids: set[int]) -> None:
        self.move(ids, self._workspace.cursor.tick - self._first_tick(ids))

    def ask_to_move(self, ids: set[int]) -> None:
        rate = self._workspace.match.tick_rate
        first = self._first_tick(ids)

        def answer(text: str) -> None:
            sign = {"+": 1, "-": -1}.get(text[:1])
            self.move(
                ids, sign * parse_position(text[1:], rate) if sign else parse_position(text, rate) - first
            )

        title = f"Move {counted(len(ids), 'input')} to a time (1:30), or by seconds (+2.5 s) or ticks (-10)"
        Prompt(self._shell.window, title, [Question("To, or by", clock(first, rate))], answer).open()

    def reorder(self, input_id: int, step: int) -> None:
        self._edit("Reorder", 1, inputs.reordered(self._workspace.match, input_id, step))

    def toggle_mute(self, ids: set[int]) -> None:
        match = self._workspace.match
        mute = not all(written.muted for written in inputs.chosen(match, ids))
        self._edit("Mute" if mute else "Unmute", len(ids), inputs.muted(match, ids, mute))

    def delete(self, ids: set[int]) -> None:
        self._edit("Delete", len(ids), inputs.deleted(self._workspace.match, ids))

    def copy(self, ids: set[int]) -> None:
        QGuiApplication.clipboard().setText(inputs.as_text(inputs.chosen(self._workspace.match, ids)))
        self._shell.say(f"Copied {counted(len(ids), 'input')}. Ctrl+V pastes at the cursor.")

    def cut(self, ids: set[int]) -> None:
        self.copy(ids)
        self.delete(ids)

    def paste(self) -> set[int]:
        return self._placing("Paste", inputs.from_text(QGuiApplication.clipboard().text()))

    def duplicate(self, ids: set[int]) -> set[int]:
        return self._placing("Duplicate", inputs.chosen(self._workspace.match, ids))

    @busy()
    def write_traffic(self) -> None:
        workspace = self._workspace
        match = inputs.with_traffic_written(workspace.match, workspace.recording.schedule)
        count = len(match.inputs) - len(workspace.match.inputs)
        workspace.edit_match("Turn traffic into inputs", match)
        self._shell.say(f"The traffic is now {counted(count, 'ordinary input')}.")

    def drag_kill(self, kill: Eliminated, tick: int, gesture: object) -> None:
        workspace = self._workspace
        if self._drag is None or self._drag.gesture is not gesture:
            movable = self.with_input_of(kill)
            written = inputs.chosen(movable, {kill.key})[0]
            self._drag = _Drag(gesture, workspace.match, movable, movable.tick_of(written))
        _, before, movable, origin = self._drag
        match = before if tick == origin else inputs.moved(movable, {kill.key}, max(0, tick) - origin)
        workspace.edit_match("Move an elimination", match, gesture)
        if movable is not before and match is not before:
            self._shell.say("The generated fights are now ordinary inputs, so that this one can move.")

    def with_input_of(self, kill: Eliminated) -> Match:
        """The match with this kill as a written input, which for a generated one means all the fights."""
        workspace = self._workspace
        match = self._workspace.match
        if kill.cause is None and not inputs.chosen(match, {kill.key}):
            match = inputs.with_traffic_written(match, workspace.recording.schedule, agents=False)
        if kill.cause is not None or not inputs.chosen(match, {kill.key}):
            raise InputError("this elimination is not an input: an observer or a nested action makes it")
        return match

    def _first_tick(self, ids: set[int]) -> int:
        match = self._workspace.match
        return min(map(match.tick_of, inputs.chosen(match, ids)), default=0)

    def _placing(self, verb: str, copies: Sequence[Input]) -> set[int]:
        workspace = self._workspace
        if not copies:
            return set()
        return self._making(verb, len(copies), inputs.pasted(workspace.match, copies, workspace.cursor.tick))

    def _making(self, verb: str, count: int, match: Match) -> set[int]:
        """Make the edit, and return the ids that it gave to the inputs that had none."""
        self._edit(verb, count, match)
        return {
            new.id for old, new in zip(match.inputs, self._workspace.match.inputs, strict=False) if not old.id
        }

    def _edit(self, verb: str, count: int, match: Match) -> None:
        self._workspace.edit_match(f"{verb} {counted(count, 'input')}", match)
