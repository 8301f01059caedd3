"""The pictures of the tuner's guide and the lab's manual. The guide's each carry on from the one before."""

from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

import debugger
from debugger.editing.goals import with_goals
from debugger.formats.bundled import sample_path
from debugger.formats.opening import read_matches
from debugger.model.document.document import Document
from debugger.model.document.lab import Goal

_GOALS = (
    Goal("rate_2", "about", 0.2, 0.02),
    Goal("count_3", "at most", 15),
    Goal("top_fifth_share", "under", 0.5),
    Goal("created", "at most", 90),
)


def _open(window, sample):
    window.shell.workspace.open(read_matches(sample_path(sample))[0].document)
    window.shell.docks.use_layout("Tuning")
    window.settle()


def write_kill_feeds(match, folder):
    """Ten playtests, as a game would write them."""
    folder.mkdir()
    for seed in range(1, 11):
        kills = debugger.table(Document(replace(match, seed=seed)), "eliminations")
        columns = zip(kills["seconds"], kills["instigator"], kills["target"], strict=True)
        rows = [f"{seconds:.3f},{killer or ''},{victim}" for seconds, killer, victim in columns]
        (folder / f"match-{seed:02}.csv").write_text("\n".join(["seconds,killer,victim", *rows]))


def _limit(window):
    _open(window, "deathmatch")
    matches = window.shell.docks.show_panel("curve").studies.matches
    with TemporaryDirectory() as temporary:
        folder = Path(temporary, "Friday")
        write_kill_feeds(window.shell.workspace.match, folder)
        matches.use_folder(folder, lambda _: matches.use_open_rules(True))
        window.settle()


def _goals(window):
    _limit(window)
    workspace = window.shell.workspace
    workspace.edit("Set goals", with_goals(workspace.document, _GOALS))
    window.shell.docks.show_panel("goals")
    window.settle()
    return window.shell.docks.docks["goals"]


def _pool(window):
    _goals(window)
    window.shell.docks.show_panel("frontier")
    window.settle()
    return window.shell.docks.docks["frontier"]


def _differences(window):
    _goals(window).panel().apply.click()
    window.settle()
    window.shell.actions.trigger("lab.next")
    window.settle()


def _unreal(window):
    _differences(window)
    window.shell.actions.trigger("unreal.show")
    window.settle()
    return window.shell.docks.docks["unreal"]


def _economy(window):
    _open(window, "horde")
    window.shell.tuning.tune({"Grunt.1.ChanceAtMin": 0.6})
    window.shell.docks.show_panel("economy")
    window.settle()
    return window.shell.docks.docks["economy"]


def _map(window):
    _open(window, "horde")
    window.shell.actions.trigger("pool.map")
    window.settle()
    dock = window.shell.docks.docks["pool"]
    attached = [place for place in dock.panel().map.places.loot if place.parent]
    window.shell.workspace.select(max(attached, key=lambda place: abs(place.position[1])).subject)
    window.settle()
    return dock


PICTURES = {
    "tuner-limit": _limit,
    "tuner-goals": _goals,
    "tuner-pool": _pool,
    "tuner-differences": _differences,
    "tuner-unreal": _unreal,
    "economy": _economy,
    "loot-map": _map,
}
