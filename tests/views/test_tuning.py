import pytest
from PySide6.QtCore import QLocale, QPointF, Qt
from PySide6.QtTest import QTest

from debugger.model.engine.flow import context
from tests.builders import document, kill, sample, show, start
from tests.driving import drag, panel, press, rows_of, type_into

GAPS_OF_FIVE = document(kill(1), kill(6), kill(20), kill(25), duration=40)


def accolade_ticks(workspace):
    return [award.tick for award in workspace.recording.summary().accolades]


def test_a_drag_rescores_as_it_goes_keeps_the_cursor_and_is_one_undo_step(window):
    workspace, tuning = show(window, GAPS_OF_FIVE), panel(window, "tuning")
    workspace.seek(200)
    slider = tuning.rows["ChainTimeLimit"].slider
    points = [QPointF(slider.x_of(position), 9) for position in (90, 95, 110, 60, 120)]
    assert [len(accolade_ticks(workspace)) for _ in drag(window, slider, *points)] == [0, 2, 0, 2]
    assert rows_of(tuning.table)[0] == "DoubleKill   0   2   +2"
    assert panel(window, "chains").caption == "dashed: baseline at 4.5 s"
    assert (workspace.cursor.tick, workspace.undo.count()) == (200, 1)


def test_tuning_goes_on_while_playing(window):
    workspace = show(window, GAPS_OF_FIVE)
    press(window, "Space")
    type_into(window, panel(window, "tuning").rows["ChainTimeLimit"].field, "5")
    assert window.shell.playback.direction == 1 and accolade_ticks(workspace) == [180, 750]


def test_from_this_tick_on_leaves_the_past_alone(window):
    workspace, tuning = show(window, GAPS_OF_FIVE), panel(window, "tuning")
    QTest.keyClick(tuning.mode, Qt.Key.Key_Down)
    workspace.seek(750)
    field = tuning.rows["ChainTimeLimit"].field
    for text in ("3", "5"):
        type_into(window, field, text)
    assert (accolade_ticks(workspace), len(workspace.match.inputs), field.text()) == ([750], 5, "5 s")
    workspace.seek(749)
    window.settle()
    assert field.text() == "4.5 s"
    window.shell.actions.trigger("tuning.from_cursor")
    window.settle()
    assert tuning.mode.currentText() == "whole match"


@pytest.mark.parametrize("text", ["4,125", "4.125", "4.125 s"])
def test_a_typed_number_is_exact_in_a_german_locale(window, text):
    workspace = show(window, GAPS_OF_FIVE)
    window.setLocale(QLocale("de_DE"))
    type_into(window, panel(window, "tuning").rows["ChainTimeLimit"].field, text)
    assert workspace.match.chains.chain_time_limit == 4.125


@pytest.mark.parametrize(
    ("text", "reason"), [("nan", "not a number"), ("-1", "from 0"), ("1.5", "whole number")]
)
def test_a_bad_number_is_refused_in_place(window, text, reason):
    workspace, field = show(window, GAPS_OF_FIVE), panel(window, "tuning").rows["PoolMinimum"].field
    type_into(window, field, text)
    assert reason in field.error and field.text() == text and workspace.undo.count() == 0


@pytest.mark.parametrize("key", ["Right", pytest.param("Num+Right", id="as macOS sends it")])
def test_a_focused_slider_takes_the_arrow_keys(window, key):
    workspace = show(window, GAPS_OF_FIVE)
    panel(window, "tuning").rows["ChainTimeLimit"].slider.setFocus()
    press(window, key)
    assert (workspace.match.chains.chain_time_limit, workspace.cursor.tick) == (4.55, 0)


def test_quick_pool_moves_end_on_the_last_value(window):
    workspace, gesture = show(window, sample("horde")), object()
    for value in (20, 25, 40):
        window.shell.tuning.tune({"PoolIdleLifeSpan": value}, gesture)
    window.settle()
    assert workspace.recording.match == workspace.match and not workspace.recording.is_preview
    assert workspace.recording.summary().pool.created < workspace.baseline.summary().pool.created / 2


def test_a_value_that_makes_the_match_run_away_stays_until_it_is_undone(window, monkeypatch):
    monkeypatch.setattr(context, "MAX_FLOW_EVENTS", 500)
    loop = {"tags": [{"tag": "A", "duration": 10, "next": "A"}]}
    workspace = show(window, document(start(0, "A"), phases=loop, duration=60))
    window.shell.tuning.tune({"A.Duration": 0.01})
    window.settle()
    assert workspace.match.phases.tags[0].duration == 0.01
    assert "limit" in window.shell.notices.texts["refusal"]
    workspace.undo.undo()
    window.settle()
    assert workspace.match.phases.tags[0].duration == 10 and not workspace.is_stale
