"""The pictures of unreal-files.md and tables.md."""

from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtWidgets import QDialog

from debugger.formats.bundled import resources_folder
from debugger.views.files.opening import open_path


def _open(window, name):
    open_path(window.shell, resources_folder() / "samples" / name)
    window.settle()


def log_against_rules(window):
    window.shell.docks.use_layout("QA")
    _open(window, "playtest.log")
    window.shell.tuning.tune({"ChainTimeLimit": 2})
    window.settle()
    window.shell.actions.trigger("log.first_difference")
    return window.shell.docks.docks["log"]


def import_tags(window):
    _open(window, "project-tags.ini")
    dialog = next(dialog for dialog in window.findChildren(QDialog) if dialog.isVisible())
    dialog.resize(dialog.width(), 460)
    dialog.toggle(dialog.choice.place_of("GamePhase.CountdownMessage"))
    return dialog


def import_table(window):
    rows = [
        "tick,event,attacker_name,attacker_team,user_name,user_team,weapon",
        "6400,knock,Ada,Red,Eli,Blue,Rifle",
        "6530,kill,Ada,Red,Eli,Blue,Rifle",
        "6720,kill,Ada,Red,Fay,Blue,Rifle",
        "7010,assist,Bo,Red,Fay,Blue,Pistol",
        "9024,kill,Gus,Blue,Ada,Red,Shotgun",
        "9300,knock,Gus,Blue,Bo,Red,Shotgun",
        "9416,kill,Gus,Blue,Bo,Red,Shotgun",
    ]
    with TemporaryDirectory() as folder:
        path = Path(folder) / "events.csv"
        path.write_text("\n".join(rows))
        open_path(window.shell, path)
        window.settle()
    dialog = next(dialog for dialog in window.findChildren(QDialog) if dialog.isVisible())
    dialog.resize(dialog.width(), 520)
    return dialog


PICTURES = {"import-table": import_table, "log-against-rules": log_against_rules, "import-tags": import_tags}
