"""Choosing the matches that the lab studies."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QComboBox

from debugger.analysis.lab.playtests import Playtests
from debugger.analysis.lab.population import MAX_MATCHES
from debugger.model.basics.errors import InputError
from debugger.model.basics.wording import counted
from debugger.views.frame.asking import ask_for_folder
from debugger.views.kit.prompt import Prompt, Question
from debugger.views.kit.widgets import flat_choice
from debugger.views.shell import Shell
from debugger.workspace.studies import studies_of

_USUAL_SEEDS = (20, 200)


class SourceChoice:
    """The drop-down in a panel's header. All panels show the same choice."""

    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._matches = studies_of(shell.workspace).matches
        self._choices: dict[str, Callable[[], object]] = {}
        self.box = flat_choice("Matches to study", (), self._choose)
        self.box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._matches.changed.connect(self._fill)
        self._fill()

    def _choose(self, place: int) -> None:
        list(self._choices.values())[place]()
        self._fill()

    def _fill(self) -> None:
        matches = self._matches
        current = "the open match"
        choices: dict[str, Callable[[], object]] = {current: partial(matches.use_seeds, 0)}
        for seeds in sorted({*_USUAL_SEEDS, matches.seeds} - {0}):
            choices[counted(seeds, "seed")] = partial(matches.use_seeds, seeds)
        current = counted(matches.seeds, "seed") if matches.seeds else current
        if matches.playtests is not None:
            names = {False: "playtests, own rules", True: "playtests, these rules"}
            choices |= {name: partial(matches.use_open_rules, use) for use, name in names.items()}
            current = names[matches.uses_open_rules]
        choices["other seeds…"] = partial(choose_seeds, self._shell)
        choices["a folder of playtests…"] = partial(choose_folder, self._shell)
        self._choices = choices
        self.box.clear()
        self.box.addItems(list(choices))
        self.box.setCurrentText(current)


def use_open_match(shell: Shell) -> None:
    studies_of(shell.workspace).matches.use_seeds(0)


def choose_seeds(shell: Shell) -> None:
    def use(text: str) -> None:
        if not (text.isdecimal() and len(text) < 10):
            raise InputError(f"the number of seeds must be a whole number, not '{text[:20]}'")
        studies_of(shell.workspace).matches.use_seeds(int(text))
        _show_a_study(shell)

    Prompt(shell.window, "Study many seeds", [Question(f"Seeds (up to {MAX_MATCHES:,})", "50")], use).open()


def choose_folder(shell: Shell) -> None:
    ask_for_folder(shell, "Study a folder of playtests", partial(use_folder, shell))


def use_folder(shell: Shell, folder: Path) -> None:
    def report(playtests: Playtests) -> None:
        if skipped := playtests.skipped:
            shell.notices.post(f"{counted(len(skipped), 'file')} left out. {skipped[0]}", "warning")
        _show_a_study(shell)

    studies_of(shell.workspace).matches.use_folder(folder, report)


def _show_a_study(shell: Shell) -> None:
    docks = (shell.docks.docks[name] for name in ("curve", "goals", "frontier", "sweep"))
    if all(dock.visibleRegion().isEmpty() for dock in docks):
        shell.docks.show_panel("curve")
