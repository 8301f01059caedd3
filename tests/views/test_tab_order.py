from itertools import groupby

from PySide6.QtWidgets import QDockWidget

from debugger.views.frame.tab_order import move_focus
from tests.builders import sample, show


def stops(window, forward):
    window.setFocus()
    found = []
    while move_focus(window, forward) and window.focusWidget() not in found:
        found.append(window.focusWidget())
    return found


def dock_of(widget):
    while widget is not None and not isinstance(widget, QDockWidget):
        widget = widget.parent()
    return widget and widget.objectName()


def test_tab_goes_down_each_column_and_only_to_what_can_be_seen(window):
    show(window, sample("deathmatch"))
    for name in ("flow", "inputs", "problems", "events", "chains", "rules"):
        window.shell.docks.show_panel(name)
        window.settle()
    found = stops(window, True)
    docks = [name for name, _ in groupby(map(dock_of, found)) if name]
    assert docks == ["phases", "events", "chains", "rules", "problems", "why"]
    assert all(not widget.visibleRegion().isEmpty() for widget in found if dock_of(widget) is None)
    assert stops(window, False) == found[::-1]


def test_tab_carries_on_from_a_panel_that_holds_the_focus_itself(window):
    window.shell.docks.show_panel("rules").setFocus()
    window.settle()
    move_focus(window, True)
    assert window.focusWidget().accessibleName() == "Sections"


def test_every_stop_shows_that_it_has_the_focus(window):
    show(window, sample("deathmatch"))
    window.shell.docks.show_panel("flow")
    window.settle()
    found = stops(window, True)
    window.setFocus()
    plain = [widget.grab().toImage() for widget in found]
    for widget, before in zip(found, plain, strict=True):
        move_focus(window, True)
        assert widget.grab().toImage() != before, widget.accessibleName()
