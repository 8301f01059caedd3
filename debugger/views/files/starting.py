"""Ways to begin: a new match, a template, a recent file, or work left by a window that died."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from debugger.editing.new_match import USUAL_LINE_UPS, new_document
from debugger.formats.bundled import resources_folder
from debugger.formats.matchfile.codec import SUFFIX
from debugger.formats.opening import read_matches
from debugger.model.basics.errors import InputError
from debugger.model.document.document import Document
from debugger.views.files.opening import open_path
from debugger.views.files.state import state_of
from debugger.views.frame.actions import Action
from debugger.views.kit.prompt import Prompt, Question
from debugger.views.shell import Shell
from debugger.workspace.disk import DiskFile
from debugger.workspace.recovery import Copy, Recovery, Unsaved

_RECOVERY_TOPIC = "recovery"
_DAMAGED_TOPIC = "damaged recovery"


def add_new_actions(shell: Shell) -> None:
    shell.actions.add(Action("file.new", "New…", partial(_ask_for_new, shell), "File", ("Ctrl+N",), 5))
    for path in sorted((resources_folder() / "templates").glob(f"*{SUFFIX}")):
        name = path.name.removesuffix(SUFFIX)
        label = name.replace("-", " ").capitalize()
        run = partial(_use_template, shell, path)
        shell.actions.add(Action(f"file.new.{name}", label, run, "File/New from template", group=5))


def _ask_for_new(shell: Shell) -> None:
    def make(line_up: str, first_phase: str) -> None:
        _begin(shell, new_document(line_up, first_phase))

    questions = [Question("Players", USUAL_LINE_UPS[0], USUAL_LINE_UPS), Question("First phase", "Warmup")]
    Prompt(shell.window, "A new match", questions, make).open()


def _use_template(shell: Shell, template: Path) -> None:
    _begin(shell, read_matches(template)[0].document)


def _begin(shell: Shell, document: Document) -> None:
    def follow_edits() -> None:
        shell.workspace.baseline_follows = True

    if shell.may_leave():
        shell.workspace.open(document, then=follow_edits)
        shell.docks.show_panel("scoreboard")
        shell.docks.show_panel("rules")


class RecentFiles(QObject):
    def __init__(self, shell: Shell, disk: DiskFile) -> None:
        super().__init__(shell)
        self._shell = shell
        self._state = state_of(shell)
        self._menu = shell.actions.menu("File/Open recent", 10)
        self._menu.aboutToShow.connect(self._fill)
        disk.saved.connect(self._remember_saved_file)

    def open(self, path: Path) -> None:
        if not path.exists():
            self._state.set_recent_paths([other for other in self._state.recent_paths() if other != path])
            raise InputError("it is no longer there", file=str(path))
        open_path(self._shell, path)

    def _remember_saved_file(self) -> None:
        if self._shell.workspace.path is not None:
            self._state.remember_recent(self._shell.workspace.path)

    def _fill(self) -> None:
        self._menu.clear()
        for path in self._state.recent_paths():
            self._shell.offer(self._menu, f"{path.name}  –  {path.parent}", partial(self.open, path))
        if self._menu.isEmpty():
            self._menu.addAction("No recent files").setEnabled(False)
        else:
            self._menu.addSeparator()
            self._shell.offer(self._menu, "Clear this list", partial(self._state.set_recent_paths, []))


class RecoveryOffers(QObject):
    """Offers each dead window's work in turn. What the user only dismisses is offered again next time."""

    def __init__(self, shell: Shell, disk: DiskFile) -> None:
        super().__init__(shell)
        self.recovery = Recovery(shell.workspace, disk, shell.data_folder / "recovery")
        self._shell = shell
        self._waiting: list[Copy] = []
        self.recovery.failed.connect(self._warn)
        shell.on_launch.append(self.look)
        shell.closing.connect(self.recovery.close)

    def look(self) -> None:
        self._waiting = self.recovery.left_behind()
        self._offer()

    def _offer(self) -> None:
        """Offer the newest copy that can be read."""
        while self._waiting:
            try:
                unsaved = self._waiting[0].read()
            except InputError as error:
                damaged = self._waiting.pop(0)
                self._shell.notices.post(str(error), "error", [("Discard", damaged.discard)], _DAMAGED_TOPIC)
            else:
                self._ask(self._waiting[0], unsaved)
                return

    def _ask(self, copy: Copy, unsaved: Unsaved) -> None:
        name = Path(unsaved.path).name if unsaved.path else unsaved.document.match.name or "an untitled match"
        text = f"Matchscope closed without saving your edits to {name}."
        choices = [("Recover", partial(self._recover, copy)), ("Discard", partial(self._discard, copy))]
        self._shell.notices.post(text, "warning", choices, _RECOVERY_TOPIC)

    def _recover(self, copy: Copy) -> None:
        if self._shell.may_leave():
            self._waiting.remove(copy)
            self._shell.attempt(partial(self.recovery.restore, copy))
        self._offer()

    def _discard(self, copy: Copy) -> None:
        self._waiting.remove(copy)
        copy.discard()
        self._offer()

    def _warn(self, error: InputError) -> None:
        self._shell.notices.post(
            f"Your edits are not protected against a crash, so save soon. {error}", "warning"
        )
