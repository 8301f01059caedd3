from typing import get_args

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from debugger.analysis.timeline.subjects import EventSubject, HostSubject, PhaseSubject, PlayerSubject
from debugger.model.basics.errors import InputError
from debugger.model.document.inputs import Input
from debugger.model.engine.flow.events import Eliminated
from tests.builders import agent, document, kill, sample, show, start, starting
from tests.driving import rows_of
from tests.views.editor.hands import LEFT

COINS = {"assets": {"Coin": {}}, "drops": {"Grunt": [{"asset": "Coin"}]}}


def times(hands):
    return [written.at for written in hands.workspace.match.inputs]


def four_kills(hands):
    show(hands.window, document(kill(1), kill(2, "Cy"), kill(3), kill(4, "Cy"), duration=60))
    return hands.panel("inputs")


def choose(hands, place, subject, entry, tick=None):
    hands.shell.pop_up(place, subject, QPoint(50, 50), tick)
    hands.pick(entry)


def test_several_inputs_are_moved_muted_copied_and_deleted_together(hands):
    table = four_kills(hands).table
    hands.click_row(table, 0)
    hands.click_row(table, 2, Qt.KeyboardModifier.ControlModifier)
    hands.press("F2")
    hands.answer("+0.5 s")
    assert times(hands) == [1.5, 2, 3.5, 4]
    hands.press("Ctrl+M")
    assert [written.muted for written in hands.workspace.match.inputs] == [True, False, True, False]
    assert len(hands.workspace.recording.flow_events(Eliminated)) == 2
    hands.workspace.seek(300)
    hands.press("Ctrl+C", "Ctrl+V")
    assert times(hands) == [1.5, 2, 3.5, 4, 10, 12]
    hands.click_row(table, 1)
    hands.press("Shift+Down", "Shift+Down", "Del")
    assert times(hands) == [1.5, 10, 12] and hands.workspace.undo.count() == 4


def test_select_all_takes_only_what_the_filter_shows(hands):
    panel = four_kills(hands)
    panel.filter.setText("cy elim")
    hands.window.settle()
    panel.table.setFocus()
    hands.press("Ctrl+A", "Del")
    assert times(hands) == [1, 3]


def test_a_refused_move_or_paste_says_why(hands):
    panel = four_kills(hands)
    hands.click_row(panel.table, 0)
    hands.press("F2")
    hands.answer("-5 s")
    assert "before the match begins" in QApplication.activeModalWidget().error.text()
    hands.press("Esc")
    QGuiApplication.clipboard().setText("a shopping list")
    hands.press("Ctrl+V")
    assert "no inputs" in panel.details.footer.text() and times(hands) == [1, 2, 3, 4]


def test_reordering_within_a_tick_changes_which_phase_wins(hands):
    show(hands.window, document(start(1, "G.A"), start(1, "G.B")))
    hands.click_row(hands.panel("inputs").table, 1)
    hands.press("Alt+Up")
    assert [run.tag for run in hands.workspace.recording.summary().phases if run.end is None] == ["G.A"]


def test_each_kind_of_input_can_be_added_from_the_table(hands):
    show(hands.window, document(counters={"Rounds": 0}))
    panel = hands.panel("inputs")
    for kind in ("Start", "End", "Elimination", "Agent", "Set", "Claim", "Flag", "Message", "Count"):
        QTest.mouseClick(panel.buttons["Add"], LEFT)
        hands.pick(kind)
        assert panel.table.ids == {hands.workspace.match.inputs[-1].id} and panel.details.view.count >= 3
    assert {type(written) for written in hands.workspace.match.inputs} == set(get_args(Input))
    assert all(rows_of(panel.table))


def test_dragging_a_generated_kill_moves_it_alone_in_one_step(hands):
    workspace = show(hands.window, sample("extraction"))
    original, kills = workspace.document, workspace.recording.flow_events(Eliminated)
    gesture = object()
    for tick in (kills[5].tick + 9, kills[5].tick + 40):
        hands.shell.drag_kill(kills[5], tick, gesture)
    hands.window.settle()
    expected = {event.key: event.tick for event in kills} | {kills[5].key: kills[5].tick + 40}
    assert {event.key: event.tick for event in workspace.recording.flow_events(Eliminated)} == expected
    assert workspace.undo.count() == 1 and workspace.match.traffic.waves == original.match.traffic.waves
    hands.shell.drag_kill(kills[5], kills[5].tick, gesture)
    assert workspace.document == original and workspace.undo.isClean()


def test_an_observers_kill_cannot_be_dragged(hands):
    observer = {"when": "phase_start", "tag": "G.A", "do": {"type": "elimination", "instigator": "Ada"}}
    workspace = show(hands.window, document(start(1, "G.A"), observers=[observer]))
    with pytest.raises(InputError, match="observer"):
        hands.shell.drag_kill(workspace.recording.flow_events(Eliminated)[0], 90, object())


def test_turning_traffic_into_inputs_leaves_the_result_as_it_was(hands):
    workspace = show(hands.window, sample("extraction"))
    before = workspace.recording.summary()
    QTest.mouseClick(hands.panel("inputs").write_out, LEFT)
    hands.window.settle()
    assert workspace.match.traffic.is_empty and len(workspace.match.inputs) > 500
    assert workspace.recording.summary() == before


def test_the_tree_and_lane_menus_rewrite_the_match(hands):
    workspace = show(hands.window, document(start(0, "G.A"), players=["a&b", "Bo"], duration=60))
    workspace.seek(60)
    choose(hands, "phases", PhaseSubject("G.A"), "End A")
    choose(hands, "chains", PlayerSubject("a&b"), "Add an elimination by a&&b", 90)
    assert workspace.recording.summary().phases[0].end == 60
    (event,) = workspace.recording.flow_events(Eliminated)
    assert (event.tick, event.kill.instigator, event.kill.target) == (90, "a&b", "Bo")
    choose(hands, "chains", EventSubject(event.key), "Edit this input")
    assert hands.shell.docks.docks["inputs"].panel().table.ids == {event.key}


def test_a_wave_is_killed_an_item_claimed_and_a_host_flagged(hands):
    workspace = show(hands.window, document(agent(0, 7, "Sleeping"), loot=COINS, duration=60))
    workspace.seek(30)
    choose(hands, "pool", None, "Kill a wave")
    hands.answer("Grunt", "3")
    workspace.seek(60)
    choose(hands, "pool", HostSubject(1), "Claim its item")
    choose(hands, "pool", HostSubject(2), "Flag its host")
    loot = workspace.recording.summary().loot
    assert (loot.born, loot.collected, loot.destroyed, loot.expired) == (3, 1, 1, 1)
    assert workspace.moment.loot.agents[7].state == "Sleeping"


def test_a_phase_is_added_renamed_reparented_and_deleted_from_its_menu(hands):
    observer = {"when": "phase_start", "tag": "G.A", "after": 1, "do": starting("G.B")}
    workspace = show(hands.window, document(start(0, "G.A"), observers=[observer]))
    choose(hands, "phases", PhaseSubject("G.B"), "Rename")
    hands.answer("G.")
    assert "empty segment" in QApplication.activeModalWidget().error.text()
    hands.answer("G.Late")
    choose(hands, "phases", PhaseSubject("G.Late"), "Move under")
    hands.answer("A")
    assert [run.tag for run in workspace.recording.summary().phases] == ["G.A", "G.A.Late"]
    choose(hands, "phases", PhaseSubject("G.A"), "Add a phase under")
    hands.type("Early")
    assert [phase.tag for phase in workspace.match.phases.tags] == ["G.A.Early"]
    choose(hands, "phases", PhaseSubject("G.A"), "Delete")
    assert hands.window.statusBar().currentMessage().endswith("Also deleted 1 phase, 1 observer, 1 input.")


def test_bookmarks_and_the_loop_are_set_by_key(hands):
    workspace = show(hands.window, document(duration=60))
    workspace.seek(90)
    hands.press("M", "I", "M")
    hands.answer("<b>here")
    workspace.seek(150)
    hands.press("O", "Ctrl+Up")
    assert workspace.cursor.tick == 90 and workspace.document.notes.loop == (3, 5)
    assert [(mark.tick, mark.label) for mark in workspace.span.marks["bookmarks"]] == [(90, "<b>here")]
    hands.press("End")
    hands.command("<b>here")
    assert workspace.cursor.tick == 90
    hands.press("Shift+M", "Shift+O")
    assert workspace.document.notes == document().notes


def test_the_shortcuts_page_lists_every_key_and_no_key_has_two_meanings(hands):
    keys = [key for action in hands.shell.actions.entries.values() for key in action.keys]
    assert len(set(keys)) == len(keys)
    hands.press("F1")
    listed = {entry.label for entry in QApplication.activeModalWidget().shown}
    assert {action.label for action in hands.shell.actions.entries.values() if action.keys} <= listed
    hands.press("Esc")


def test_inputs_shows_a_selection_made_while_it_was_behind_a_tab(hands):
    show(hands.window, document(kill(1), kill(2)))
    chosen = hands.workspace.match.inputs[1].id
    hands.panel("pool")
    hands.workspace.select(EventSubject(chosen))
    assert hands.panel("inputs").table.ids == {chosen}
