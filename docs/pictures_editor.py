"""The pictures of the editing pages."""

from debugger.editing.phases import PHASES, add_phase
from debugger.formats.bundled import resources_folder, sample_path
from debugger.formats.opening import read_matches
from debugger.model.document.flow_rules import Observer, Phase
from debugger.model.document.inputs import StartPhase
from debugger.model.document.match import with_value_at

PLAYING = "GamePhase.Playing"
STANDARD, SUDDEN_DEATH = f"{PLAYING}.Standard", f"{PLAYING}.SuddenDeath"


def _with_new_phases():
    document = read_matches(resources_folder() / "templates" / "timed-deathmatch.match.json")[0].document
    document = add_phase(add_phase(document, STANDARD), SUDDEN_DEATH)
    return with_value_at(document, (*PHASES, 2), Phase(STANDARD, 120.0, SUDDEN_DEATH))


def _show(window, document, path, seconds=0):
    shell = window.shell
    shell.workspace.open(document)
    window.settle()
    shell.workspace.seek(seconds * document.match.tick_rate)
    shell.docks.show_panel("flow")
    panel = shell.docks.show_panel("rules")
    panel.show_path(path)
    window.settle()
    return panel


def designer_phases(window):
    _show(window, _with_new_phases(), (*PHASES, 2))


def designer_observers(window):
    observers = (
        Observer(when="phase_start", tag=PLAYING, do=StartPhase(STANDARD)),
        Observer(
            when="message",
            tag="Accolade.DoubleKill",
            during=SUDDEN_DEATH,
            do=StartPhase("GamePhase.PostGame"),
        ),
    )
    document = with_value_at(_with_new_phases(), ("match", "observers"), observers)
    _show(window, document, ("match", "observers", 1), seconds=131)


def editing_loot(window):
    document = read_matches(sample_path("extraction"))[0].document
    return _show(window, document, ("match", "loot", "drops", "Guard", 0, "spawn_probability"))


PICTURES = {
    "designer-phases": designer_phases,
    "designer-observers": designer_observers,
    "editing-loot": editing_loot,
}
