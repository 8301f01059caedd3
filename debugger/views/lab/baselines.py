"""Where a baseline comes from: the present state, another file, or a variant."""

from functools import partial
from itertools import count
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtWidgets import QMenu

from debugger.analysis.lab.population import naming
from debugger.analysis.logs.as_logged import showing
from debugger.editing.presets import under_variant, with_variant, without_variant
from debugger.formats.importers import patterns_of
from debugger.formats.opening import read_matches
from debugger.model.basics.work import Work
from debugger.model.document.lab import Preset
from debugger.model.recording.recording import Recording
from debugger.views.frame.asking import ask_for_file
from debugger.views.kit.dialog import Dialog
from debugger.views.kit.prompt import Prompt, Question
from debugger.views.kit.widgets import label, menu_text
from debugger.views.shell import Shell
from debugger.workspace.reading import reading

_KINDS = f"Matches, logs and tables ({patterns_of('match', 'log', 'table')})"


def pin_baseline(shell: Shell) -> None:
    """Make the open match, as it is now, the baseline."""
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
    """Read and run a file, and make its first match the baseline."""

    def running() -> Work[Recording]:
        found = yield from reading(path, partial(read_matches, path))
        if found[1:]:
            shell.notices.post(
                f"{path.name} holds {len(found)} matches; the baseline is the first.", "warning"
            )
        return (yield from naming(str(path), showing(found[0].document)))

    _adopt(shell, running(), path.name)
    shell.docks.show_panel("compare")


def name_variant(shell: Shell) -> None:
    """Ask for a name, and keep the present rules under it."""
    taken = [variant.name for variant in shell.workspace.document.lab.presets]
    proposed = next(name for number in count(1) if (name := f"Variant {number}") not in taken)

    def keep(name: str) -> None:
        if name in taken:
            _ask_to_replace(shell, name)
        else:
            _keep(shell, name)

    Prompt(shell.window, "Keep these rules as a variant", [Question("Name", proposed)], keep).open()


def fill_variants(shell: Shell, menu: QMenu) -> None:
    """Make the menu of variants afresh."""
    for old in menu.findChildren(QMenu):
        old.deleteLater()
    menu.clear()
    for variant in shell.workspace.document.lab.presets:
        inner = menu.addMenu(menu_text(variant.name) + (" (numbers only)" if variant.rules is None else ""))
        shell.offer(inner, "Apply", partial(_apply, shell, variant))
        shell.offer(inner, "Use as the baseline", partial(_use_variant, shell, variant))
        shell.offer(inner, "Delete", partial(_delete, shell, variant))
    shell.offer(menu, "Keep these rules…", partial(name_variant, shell))


def _keep(shell: Shell, name: str) -> None:
    shell.workspace.edit(f"Keep variant {name}", with_variant(shell.workspace.document, name))
    shell.say(f"These rules are kept as {name}")


def _ask_to_replace(shell: Shell, name: str) -> None:
    dialog = Dialog(shell.window, "Replace a variant")

    def confirm() -> None:
        _keep(shell, name)
        dialog.accept()

    question = label(f"There is already a variant named {name}. Replace its rules with these?", wrap=True)
    dialog.fill("", [question], {"Replace": confirm})
    dialog.open()


def _apply(shell: Shell, variant: Preset) -> None:
    shell.workspace.edit_match(f"Apply variant {variant.name}", under_variant(shell.workspace.match, variant))


def _use_variant(shell: Shell, variant: Preset) -> None:
    workspace = shell.workspace
    document = replace(workspace.document, match=under_variant(workspace.match, variant))
    _adopt(shell, showing(document, workspace.recording), variant.name)


def _delete(shell: Shell, variant: Preset) -> None:
    workspace = shell.workspace
    workspace.edit(f"Delete variant {variant.name}", without_variant(workspace.document, variant.name))


def _adopt(shell: Shell, work: Work[Recording], name: str) -> None:
    def adopt(recording: Recording) -> None:
        shell.workspace.set_baseline(recording)
        shell.say(f"The baseline is now {name}")

    shell.workspace.jobs.start(
        "lab.baseline", work, adopt, label="Running the baseline", cancelled=lambda: None
    )
