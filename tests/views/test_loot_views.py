import pytest
from PySide6.QtCore import Qt

from debugger.analysis.timeline.subjects import EventSubject
from tests.analysis.lab.test_economy import MIXED
from tests.builders import agent, document, sample, show

QUARTER_TURN = [0, 0, 0.5**0.5, 0.5**0.5]


def map_of(window, opened, seconds):
    workspace = show(window, opened)
    panel = window.shell.docks.show_panel("pool")
    panel.view.setCurrentText("map")
    panel.view.activated.emit(panel.view.currentIndex())
    workspace.seek(30 * seconds)
    window.settle()
    return panel.map


def scene():
    ahead = {"translation": [100, 0, 0]}
    entries = [
        {"asset": "Flag", "trigger": "Attacking", "attached": True, "transform": ahead},
        {"asset": "Coin", "trigger": "Attacking", "spawn_origin": "AtTarget", "transform": ahead, "delay": 5},
    ]
    return document(
        agent(0, 2, "Sleeping", "Tower", position=[-500, 300, 0]),
        agent(1, 1, "Attacking", position=[0, 0, 0], velocity=[200, 0, 0], rotation=QUARTER_TURN, target=2),
        loot={"assets": {"Flag": {}, "Coin": {}}, "drops": {"Grunt": entries}},
        format=2,
    )


def test_the_map_places_attached_and_offset_loot_where_arithmetic_does(window):
    view = map_of(window, scene(), 3)
    flag, coin = view.places.loot
    # Two seconds along X, and a quarter turn puts "ahead" along Y.
    assert flag.position == pytest.approx((400, 100, 0)) and flag.parent == (400, 0, 0)
    assert (coin.position, coin.origin, coin.status) == ((-400, 300, 0), (-500, 300, 0), "Waiting")
    assert view.point_of(flag.position).x() > view.point_of(flag.parent).x()
    assert view.point_of(coin.position).y() < view.point_of(coin.origin).y()


def test_loot_and_agents_are_picked_on_the_map_by_mouse_and_keys(qtbot, window):
    view = map_of(window, scene(), 3)
    workspace = window.shell.workspace
    qtbot.mouseDClick(view, Qt.MouseButton.LeftButton)
    qtbot.mouseClick(view, Qt.MouseButton.LeftButton, pos=view.point_of((400, 100, 0)).toPoint())
    window.settle()
    assert workspace.moment.loot.hosts[workspace.focus.host].config.asset == "Flag"
    assert "attached to" in view.selected.text(workspace.recording)
    qtbot.keyClick(view, Qt.Key.Key_Down)
    window.settle()
    assert "AtTarget, offset (100, 0, 0)" in view.selected.text(workspace.recording)
    qtbot.mouseClick(view, Qt.MouseButton.LeftButton, pos=view.point_of((-500, 300, 0)).toPoint())
    assert workspace.selection == EventSubject(workspace.moment.loot.agents[2].key)


def test_the_horde_sample_has_attached_and_offset_loot_at_its_cursor(window):
    loot = map_of(window, sample("horde"), 250).places.loot
    assert any(place.parent for place in loot)
    assert any(not place.drop.entry.config.attached and place.origin != place.position for place in loot)


def test_the_economy_shows_totals_minutes_and_phases_against_the_baseline(qtbot, window):
    workspace = show(window, MIXED)
    panel = window.shell.docks.show_panel("economy")
    window.shell.tuning.tune({"Coin.Value": 5})
    qtbot.mouseClick(panel.table.viewport(), Qt.MouseButton.LeftButton, pos=panel.table.row_centre(2))
    window.settle()
    collected = workspace.recording.loot.final.value_collected
    name, total, now, was = panel.table.row_text(2).replace(",", "").split("   ")
    assert (name, float(total)) == ("Value collected", collected) and float(now) == pytest.approx(
        2 * float(was), abs=0.2
    )
    assert sum(panel.bars.opts["height"]) == collected
    assert sum(float(panel.phases.row_text(row).replace(",", "").split()[1]) for row in (0, 1)) == collected
    qtbot.mouseClick(panel.plot.viewport(), Qt.MouseButton.LeftButton, pos=panel.pointer.pixel_of(1, 1))
    assert workspace.cursor.tick == pytest.approx(1800, abs=30)
