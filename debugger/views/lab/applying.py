"""From a figure back to a match: applying its values, or opening a match behind it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QPoint

from debugger.analysis.lab.population import Member
from debugger.analysis.lab.scores import Values
from debugger.views.kit.widgets import popup_menu
from debugger.views.shell import Shell
from debugger.workspace.studies import studies_of


@dataclass(frozen=True)
class Behind:
    """The matches behind one figure."""

    members: Sequence[Member]
    values: Values
    # As `statistics.examples` gives them.
    examples: dict[str, tuple[int, float]]
    text: Callable[[float], str]


def apply_values(shell: Shell, values: Values, gesture: object = None) -> None:
    """Tune the whole match, never from the cursor on, since the lab's figures are about starting values."""
    if shell.tuning.from_cursor:
        shell.tuning.set_from_cursor(False)
    shell.attempt(partial(shell.tuning.tune, values, gesture))


def open_behind(shell: Shell, behind: Behind, which: str = "typical") -> None:
    """Open the typical, lowest or highest match behind a figure, under that figure's values."""
    place, value = behind.examples[which]
    member = behind.members[place]
    if member.found is None and not member.reseeded:
        apply_values(shell, behind.values)
    elif member.found is None or shell.may_leave():
        shell.say(f"The {which} match is {member.label}, with {behind.text(value)}")
        shell.attempt(partial(studies_of(shell.workspace).matches.open_member, member, behind.values))


def offer_behind(shell: Shell, behind: Behind, at: QPoint) -> None:
    """Show a figure's menu: apply its values, or open one of its matches."""
    menu = popup_menu(shell.window)
    shell.offer(menu, "Apply to the open match", partial(apply_values, shell, behind.values))
    for which, (place, value) in behind.examples.items() if behind.members[1:] else ():
        text = f"Open the {which} match: {behind.members[place].label}, with {behind.text(value)}"
        shell.offer(menu, text, partial(open_behind, shell, behind, which))
    menu.popup(at)
