"""The lab's panels and its part of the Tune menu. All else is imported when it is first used."""

from functools import partial

from PySide6.QtWidgets import QMenu

from debugger.views.frame.actions import Action
from debugger.views.frame.dock import PanelSpec
from debugger.views.kit.panel import Panel
from debugger.views.lab.small_curve import SmallCurve
from debugger.views.shell import Shell


def install(shell: Shell) -> None:
    docks = shell.docks
    add = shell.actions.add
    for name, title, panel in _PANELS:
        in_front = ("Tuning",) if name == "curve" else ()
        docks.add(PanelSpec(name, title, partial(panel, shell), "centre_bottom", ("Tuning",), in_front))
    shell.tuning_extras.append(partial(SmallCurve, shell))
    add(Action("lab.goals", "State goals", partial(docks.focus_panel, "goals"), "Tune", group=60))
    add(Action("lab.curve", "Find a ChainTimeLimit", partial(docks.focus_panel, "curve"), "Tune", group=60))
    add(Action("lab.pool", "Find a pool setting", partial(docks.focus_panel, "frontier"), "Tune", group=60))
    for name, text, function, group, keys in _ACTIONS:
        add(Action(name, text, partial(function, shell), "Tune", keys, group))
    variants = shell.actions.menu("Tune/Variants", 75)
    variants.aboutToShow.connect(partial(_fill_variants, shell, variants))


def _curve_panel(shell: Shell) -> Panel:
    from debugger.views.lab.curve_panel import CurvePanel

    return CurvePanel(shell)


def _goals_panel(shell: Shell) -> Panel:
    from debugger.views.lab.goals.panel import GoalsPanel

    return GoalsPanel(shell)


def _frontier_panel(shell: Shell) -> Panel:
    from debugger.views.lab.frontier_panel import FrontierPanel

    return FrontierPanel(shell)


def _sweep_panel(shell: Shell) -> Panel:
    from debugger.views.lab.sweep_panel import SweepPanel

    return SweepPanel(shell)


def _compare_panel(shell: Shell) -> Panel:
    from debugger.views.lab.compare_panel import ComparePanel

    return ComparePanel(shell)


def _run_sweep(shell: Shell) -> None:
    from debugger.views.lab.sweep_panel import run_sweep

    run_sweep(shell)


def _propose_answer(shell: Shell) -> None:
    from debugger.views.lab.goals.proposals import propose_answer

    propose_answer(shell)


def _propose_tuned(shell: Shell) -> None:
    from debugger.views.lab.goals.proposals import propose_tuned

    propose_tuned(shell)


def _choose_pins(shell: Shell) -> None:
    from debugger.views.lab.pins import choose_pins

    choose_pins(shell)


def _use_open_match(shell: Shell) -> None:
    from debugger.views.lab.study_choice import use_open_match

    use_open_match(shell)


def _choose_seeds(shell: Shell) -> None:
    from debugger.views.lab.study_choice import choose_seeds

    choose_seeds(shell)


def _choose_folder(shell: Shell) -> None:
    from debugger.views.lab.study_choice import choose_folder

    choose_folder(shell)


def _pin_baseline(shell: Shell) -> None:
    from debugger.views.lab.baselines import pin_baseline

    pin_baseline(shell)


def _choose_baseline_file(shell: Shell) -> None:
    from debugger.views.lab.baselines import choose_baseline_file

    choose_baseline_file(shell)


def _next_difference(shell: Shell) -> None:
    from debugger.views.lab.compare_panel import next_difference

    next_difference(shell)


def _previous_difference(shell: Shell) -> None:
    from debugger.views.lab.compare_panel import previous_difference

    previous_difference(shell)


def _name_variant(shell: Shell) -> None:
    from debugger.views.lab.baselines import name_variant

    name_variant(shell)


def _fill_variants(shell: Shell, menu: QMenu) -> None:
    from debugger.views.lab.baselines import fill_variants

    fill_variants(shell, menu)


_PANELS = (
    ("curve", "Chain curve", _curve_panel),
    ("goals", "Goals", _goals_panel),
    ("frontier", "Pool frontier", _frontier_panel),
    ("sweep", "Sweep", _sweep_panel),
    ("compare", "A against B", _compare_panel),
)
# An id, a label, the function that takes the shell, a menu group, and any keys.
_ACTIONS = (
    ("lab.sweep", "Run the sweep", _run_sweep, 60, ()),
    ("lab.pin", "Pin numbers to Tuning…", _choose_pins, 60, ()),
    ("lab.propose", "Write a proposal for the goals' values…", _propose_answer, 62, ()),
    ("lab.propose_tuned", "Write a proposal for the values as tuned…", _propose_tuned, 62, ()),
    ("lab.one", "Study the open match", _use_open_match, 65, ()),
    ("lab.seeds", "Study many seeds…", _choose_seeds, 65, ()),
    ("lab.folder", "Study a folder of playtests…", _choose_folder, 65, ()),
    ("lab.baseline", "Pin this state as the baseline", _pin_baseline, 70, ()),
    ("lab.against", "Compare with a file…", _choose_baseline_file, 70, ()),
    ("lab.next", "Next difference", _next_difference, 70, ("D",)),
    ("lab.previous", "Previous difference", _previous_difference, 70, ("Shift+D",)),
    ("lab.variant", "Keep these rules as a variant…", _name_variant, 75, ()),
)
