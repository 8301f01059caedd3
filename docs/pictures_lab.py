"""The pictures of the tuner's guide. Each stage carries on from the one before."""

from debugger.formats.bundled import sample_path
from debugger.formats.opening import read_matches


def _limit(window):
    window.shell.workspace.open(read_matches(sample_path("deathmatch"))[0].document)
    window.shell.docks.use_layout("Tuning")
    window.settle()
    panel = window.shell.docks.show_panel("curve")
    panel.length = 3
    panel.show_view("Target")
    panel.studies.matches.use_seeds(20)
    window.settle()
    widest = max(panel.ranges, key=lambda found: found.high - found.low)
    window.shell.tuning.tune({"ChainTimeLimit": widest.choice})
    window.settle()


def _pool(window):
    _limit(window)
    window.shell.actions.trigger("lab.one")
    panel = window.shell.docks.show_panel("frontier")
    panel.set_budget(80)
    window.settle()
    return window.shell.docks.docks["frontier"]


def _differences(window):
    _pool(window).panel().apply.click()
    window.settle()
    window.shell.actions.trigger("lab.next")
    window.settle()


def _unreal(window):
    _differences(window)
    window.shell.actions.trigger("unreal.show")
    window.settle()
    return window.shell.docks.docks["unreal"]


PICTURES = {
    "tuner-limit": _limit,
    "tuner-pool": _pool,
    "tuner-differences": _differences,
    "tuner-unreal": _unreal,
}
