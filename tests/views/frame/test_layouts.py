"""The window as a whole: what each layout shows, enlarging a panel, and the first launch."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QAbstractButton, QFileDialog

from debugger.formats.bundled import FIRST_SAMPLE, resources_folder, sample_path
from debugger.views.chains.timeline import Timeline
from debugger.views.files.opening import open_path
from debugger.views.frame.dock import LAYOUTS
from debugger.views.frame.welcome import OPEN_YOUR_OWN, welcome
from debugger.views.lab.small_curve import SmallCurve
from debugger.views.phases.tree import PhaseTree
from tests.driving import press

BOMB = resources_folder() / "templates" / "bomb.match.json"
DEATHMATCH = sample_path(FIRST_SAMPLE)
LOG = resources_folder() / "samples" / "playtest.log"


def open_file(window, path):
    open_path(window.shell, path)
    window.settle()


def in_front(window):
    window.settle()
    return {name: dock.geometry() for name, dock in window.shell.docks.docks.items() if dock.is_in_front()}


def double_click_title(qtbot, dock):
    qtbot.mouseDClick(dock.titleBarWidget(), Qt.MouseButton.LeftButton, pos=QPoint(4, 10))


def button(parent, text):
    return next(b for b in parent.findChildren(QAbstractButton) if b.text() == text and b.isVisible())


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("path", [DEATHMATCH, LOG], ids=["match", "log"])
def test_a_double_click_on_a_title_enlarges_the_panel_and_puts_it_back(window, qtbot, layout, path):
    window.shell.docks.use_layout(layout)
    open_file(window, path)
    before = in_front(window)
    dock = window.shell.docks.docks["phases"]
    double_click_title(qtbot, dock)
    assert list(in_front(window)) == ["phases"]
    assert not dock.isFloating() and dock.width() > 1300
    double_click_title(qtbot, dock)
    assert in_front(window) == before


def test_an_enlarged_panel_shows_the_way_back(window, qtbot):
    before = in_front(window)
    dock = window.shell.docks.docks["why"]
    double_click_title(qtbot, dock)
    button(dock, "Put back").click()
    assert in_front(window) == before


def test_the_key_puts_an_enlarged_panel_back_wherever_the_focus_is(window):
    before = in_front(window)
    window.shell.docks.toggle_enlarged("why")
    window.setFocus()
    window.shell.actions.trigger("view.enlarge")
    assert in_front(window) == before


@pytest.mark.parametrize("layout", LAYOUTS)
def test_ten_lanes_and_ten_phases_fit_a_small_screen(window, layout):
    window.shell.docks.use_layout(layout)
    open_file(window, BOMB)
    timeline = window.findChild(Timeline)
    tree = window.findChild(PhaseTree)
    assert len(timeline.players) == 10 and timeline.lane_top(10) <= timeline.viewport().height()
    assert len(tree.nodes) >= 10 and 10 * tree.pitch <= tree.viewport().height()
    assert (window.width(), window.height()) == (1366, 768)


def test_many_figures_leave_the_curve_in_view(window):
    open_file(window, DEATHMATCH)
    curve = window.findChild(SmallCurve)
    table = window.shell.docks.docks["tuning"].panel().table
    assert curve.visibleRegion().boundingRect().height() == curve.height()
    assert table.verticalScrollBar().isVisible()


def test_a_tab_with_nothing_to_show_gives_way(window):
    window.shell.docks.show_panel("matches")
    open_file(window, DEATHMATCH)
    assert "chains" in in_front(window)
    open_file(window, LOG)
    assert "log" in in_front(window)
    open_file(window, DEATHMATCH)
    assert "pool" in in_front(window)
    open_file(window, BOMB)
    assert "rules" in in_front(window)


def test_a_layout_saved_by_the_first_release_is_passed_over(window):
    docks = window.shell.docks
    docks.use_layout("QA")
    usual = in_front(window)
    docks.docks["phases"].close()
    saved = window.saveState(1)
    docks.use_layout("Design")
    window.shell.settings.setValue("layouts/QA", saved)
    docks.use_layout("QA")
    assert in_front(window).keys() == usual.keys()


def test_the_welcome_stays_with_the_sample_and_comes_once(window):
    notices = window.shell.notices
    welcome(window.shell)
    open_file(window, DEATHMATCH)
    assert "Left and Right step" in notices.texts["welcome"]
    open_file(window, BOMB)
    assert "welcome" not in notices.texts
    welcome(window.shell)
    assert "welcome" not in notices.texts


def test_the_way_to_ones_own_game_is_always_in_view(window):
    button(window.menuBar(), OPEN_YOUR_OWN).click()
    kinds = window.findChild(QFileDialog).nameFilters()[0]
    assert "*.uproject" in kinds and "*.log" in kinds


def test_space_still_plays_after_a_notice_is_answered(window):
    open_file(window, DEATHMATCH)
    window.shell.notices.post("Not saved", "error", [("Try again", lambda: None)])
    answer = button(window.shell.notices, "Try again")
    answer.setFocus()
    answer.click()
    press(window, "Space")
    assert window.shell.playback.direction == 1
