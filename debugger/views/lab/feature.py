"""The lab's panels and its part of the Tune menu. All else is imported when it is first used."""

from functools import partial

from debugger.views.frame.actions import Action
from debugger.views.frame.docks import PanelSpec
from debugger.views.kit.late import late
from debugger.views.lab.small_curve import SmallCurve
from debugger.views.shell import Shell

_PANELS = (
    ("curve", "Chain curve", "curve_panel:CurvePanel"),
    ("frontier", "Pool frontier", "frontier_panel:FrontierPanel"),
    ("sweep", "Sweep", "sweep_panel:SweepPanel"),
    ("compare", "A against B", "compare_panel:ComparePanel"),
)
# An id, a label, the function that takes the shell, a menu group, and any keys.
_ACTIONS = (
    ("lab.sweep", "Run the sweep", "sweep_panel:run_sweep", 60, ()),
    ("lab.pin", "Pin numbers to Tuning…", "pins:choose_pins", 60, ()),
    ("lab.one", "Study the open match", "sources:use_open_match", 65, ()),
    ("lab.seeds", "Study many seeds…", "sources:choose_seeds", 65, ()),
    ("lab.folder", "Study a folder of playtests…", "sources:choose_folder", 65, ()),
    ("lab.baseline", "Pin this state as the baseline", "baselines:pin_baseline", 70, ()),
    ("lab.against", "Compare with a file…", "baselines:choose_baseline_file", 70, ()),
    ("lab.next", "Next difference", "compare_panel:next_difference", 70, ("D",)),
    ("lab.previous", "Previous difference", "compare_panel:previous_difference", 70, ("Shift+D",)),
    ("lab.preset", "Keep these values as a preset…", "baselines:name_preset", 75, ()),
)


def install(shell: Shell) -> None:
    docks, add = shell.docks, shell.actions.add
    for name, title, panel in _PANELS:
        in_front = ("Tuning",) if name == "curve" else ()
        docks.add(PanelSpec(name, title, late(f"lab.{panel}", shell), "centre_bottom", ("Tuning",), in_front))
    shell.tuning_extras.append(partial(SmallCurve, shell))
    add(Action("lab.curve", "Find a ChainTimeLimit", partial(docks.focus_panel, "curve"), "Tune", group=60))
    add(Action("lab.pool", "Find a pool setting", partial(docks.focus_panel, "frontier"), "Tune", group=60))
    for name, text, function, group, keys in _ACTIONS:
        add(Action(name, text, late(f"lab.{function}", shell), "Tune", keys, group))
    presets = shell.actions.menu("Tune/Presets", 75)
    presets.aboutToShow.connect(late("lab.baselines:fill_presets", shell, presets))
