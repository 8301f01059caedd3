"""Where a baseline comes from: the present state, another file, or a preset."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu

from debugger.analysis.lab.population import naming
from debugger.analysis.logs.as_logged import showing
from debugger.editing.presets import changes_of, with_preset, without_preset
from debugger.formats.importers import patterns_of
from debugger.formats.opening import read_matches
from debugger.model.basics.work import Work
from debugger.model.document.lab import Preset
from debugger.model.engine.engine import tuned
from debugger.model.recording.recorder import simulating
from debugger.model.recording.recording import Recording
from debugger.views.frame.asking import ask_for_file
from debugger.views.kit.prompt import Prompt, Question
from debugger.views.kit.widgets import menu_text
from debugger.views.lab.applying import apply_values
from debugger.views.shell import Shell
from debugger.workspace.reading import reading

_KINDS = f"Matches, logs and tables ({patterns_of('match', 'log', 'table')})"


def pin_baseline(shell: Shell) -> None:
    workspace = shell.workspace
    if workspace.is_stale:
        _adopt(shell, showing(workspace.document, workspace.recording), "this state")
    else:
        workspace.jobs.drop("lab.baseline")
        workspace.set_baseline(workspace.recording)
        shell.say("The baseline is now this state")


def choose_baseline_file(shell: Shell) -> None:
    ask_for_file(shell, "Compare with a file", _KINDS, partial(use_baseline_file, shell))


def use_baseline_file(shell: Shell, path: Path) -> None:
    def running() -> Work[Recording]:
        found = yield from reading(path, partial(read_matches, path))
        if found[1:]:
            shell.notices.post(
                f"{path.name} holds {len(found)} matches; the baseline is the first.", "warning"
            )
        return (yield from naming(str(path), showing(found[0].document)))

    _adopt(shell, running(), path.name)
    shell.docks.show_panel("compare")


def name_preset(shell: Shell) -> None:
    workspace = shell.workspace
    proposed = f"Preset {len(workspace.document.lab.presets) + 1}"

    def keep(name: str) -> None:
        workspace.edit(f"Keep preset {name}", with_preset(workspace.document, name))

    Prompt(shell.window, "Keep these values as a preset", [Question("Name", proposed)], keep).open()


def fill_presets(shell: Shell, menu: QMenu) -> None:
    for old in menu.findChildren(QMenu):
        old.deleteLater()
    menu.clear()
    for preset in shell.workspace.document.lab.presets:
        inner = menu.addMenu(menu_text(preset.name))
        shell.offer(inner, "Apply", partial(_apply, shell, preset))
        shell.offer(inner, "Use as the baseline", partial(_use_preset, shell, preset))
        shell.offer(inner, "Delete", partial(_delete, shell, preset))
    shell.offer(menu, "Keep these values…", partial(name_preset, shell))


def _apply(shell: Shell, preset: Preset) -> None:
    apply_values(shell, changes_of(preset, shell.workspace.match))


def _use_preset(shell: Shell, preset: Preset) -> None:
    match = shell.workspace.match
    _adopt(shell, simulating(tuned(match, changes_of(preset, match)), shell.workspace.recording), preset.name)


def _delete(shell: Shell, preset: Preset) -> None:
    shell.workspace.edit(
        f"Delete preset {preset.name}", without_preset(shell.workspace.document, preset.name)
    )


def _adopt(shell: Shell, work: Work[Recording], name: str) -> None:
    def adopt(recording: Recording) -> None:
        shell.workspace.set_baseline(recording)
        shell.say(f"The baseline is now {name}")

    shell.workspace.jobs.start(
        "lab.baseline", work, adopt, label="Running the baseline", cancelled=lambda: None
    )
