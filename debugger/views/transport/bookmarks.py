"""Bookmarks and the loop range: their keys, their menus and their marks on the rulers."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu

from debugger.editing import marks
from debugger.model.basics.wording import clock
from debugger.model.document.match import with_value_at
from debugger.views.frame.actions import Action
from debugger.views.shell import Shell, Target
from debugger.workspace.timespan import Mark

_MENU = "Match/Bookmarks and loop"


class Bookmarks(QObject):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell = shell
        self._workspace = shell.workspace
        mark = partial(Action, menu=_MENU, group=70)
        loop = partial(Action, menu=_MENU, group=71)
        shell.actions.add(
            mark("bookmark.add", "Bookmark the cursor, or write its note", self.mark, keys=("M",)),
            mark(
                "bookmark.remove",
                "Remove the cursor's bookmark",
                self.remove,
                keys=("Shift+M",),
                enabled=self._is_marked,
            ),
            mark("bookmark.previous", "Previous bookmark", partial(self.jump, -1), keys=("Ctrl+Up",)),
            mark("bookmark.next", "Next bookmark", partial(self.jump, 1), keys=("Ctrl+Down",)),
            loop(
                "loop.start", "Start the loop at the cursor", partial(self.set_loop_edge, True), keys=("I",)
            ),
            loop("loop.end", "End the loop at the cursor", partial(self.set_loop_edge, False), keys=("O",)),
            loop("loop.clear", "Clear the loop", self.clear_loop, keys=("Shift+O",), enabled=self._has_loop),
        )
        shell.menu_providers.append(self._fill_menu)
        shell.workspace.document_changed.connect(self._show_marks)

    def mark(self, tick: int | None = None) -> None:
        """Add a bookmark, without interrupting playback. If the tick has one already, ask for its note."""
        tick = self._tick(tick)
        note = marks.note_at(self._workspace.document, tick)
        if note is None:
            self._write("Add bookmark", tick, "")
            self._shell.say(f"Bookmarked {self._clock(tick)}. Press M there again to write a note.")
            return
        from debugger.views.kit.prompt import Prompt, Question

        title = f"Bookmark at {self._clock(tick)}"
        write = partial(self._write, "Edit bookmark", tick)
        Prompt(self._shell.window, title, [Question("Note", note)], write).open()

    def remove(self, tick: int | None = None) -> None:
        self._write("Remove bookmark", self._tick(tick), None)

    def jump(self, direction: int) -> None:
        """Go to the next bookmark for a `direction` of 1, and the previous for -1."""
        here = self._workspace.cursor.tick
        found = marks.bookmarks_of(self._workspace.document)
        onward = next((mark for mark in found[::direction] if (mark[0] - here) * direction > 0), None)
        if onward is None:
            self._shell.say(f"No bookmark {'after' if direction > 0 else 'before'} the cursor. M adds one.")
        else:
            self._workspace.seek(onward[0])
            self._shell.say(onward[1])

    def set_loop_edge(self, is_start: bool, tick: int | None = None) -> None:
        """Start or end the loop at a tick, or else at the cursor."""
        workspace = self._workspace
        last_tick = workspace.recording.last_tick
        workspace.edit(
            "Set loop", marks.with_loop_edge(workspace.document, self._tick(tick), last_tick, is_start)
        )

    def clear_loop(self) -> None:
        self._workspace.edit("Clear loop", with_value_at(self._workspace.document, ("notes", "loop"), None))

    def _fill_menu(self, menu: QMenu, target: Target) -> None:
        if target.place != "ruler":
            return
        offer = partial(self._shell.offer, menu)
        span = self._workspace.span
        # A click cannot hit one tick among thousands.
        ticks = (tick for tick, _ in marks.bookmarks_of(self._workspace.document))
        near = min(ticks, key=lambda tick: abs(tick - target.tick), default=None)
        if near is not None and abs(near - target.tick) <= span.width / 100:
            offer(f"Edit the note at {self._clock(near)}…", partial(self.mark, near))
            offer("Remove that bookmark", partial(self.remove, near))
        else:
            offer(f"Bookmark {self._clock(target.tick)}", partial(self.mark, target.tick))
        offer("Start the loop here", partial(self.set_loop_edge, True, target.tick))
        offer("End the loop here", partial(self.set_loop_edge, False, target.tick))
        if self._has_loop():
            offer("Clear the loop", self.clear_loop)

    def _show_marks(self) -> None:
        found = marks.bookmarks_of(self._workspace.document)
        self._workspace.span.set_marks(
            "bookmarks", [Mark(t, note or "Bookmark", "bookmark") for t, note in found]
        )

    def _write(self, label: str, tick: int, note: str | None) -> None:
        self._workspace.edit(label, marks.with_bookmark(self._workspace.document, tick, note))

    def _is_marked(self) -> bool:
        return marks.note_at(self._workspace.document, self._workspace.cursor.tick) is not None

    def _has_loop(self) -> bool:
        return self._workspace.document.notes.loop is not None

    def _tick(self, tick: int | None) -> int:
        return self._workspace.cursor.tick if tick is None else tick

    def _clock(self, tick: int) -> str:
        return clock(tick, self._workspace.match.tick_rate)
