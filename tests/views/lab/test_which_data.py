from itertools import pairwise

import debugger
from debugger.analysis.systems.pacing import BORROWED_LENGTH
from debugger.editing.goals import with_goals
from debugger.formats.saving import save_document
from debugger.model.document.lab import Goal
from debugger.model.engine.engine import Engine, schedule_of
from debugger.views.pool.map import LootMap
from debugger.workspace.studies import studies_of
from tests.analysis.test_left_out import RULES, SAID, write_feed
from tests.builders import document, kill, sample, show
from tests.driving import panel
from tests.views.lab.test_lab_window import growing_waves, panel_on


def study_folder(window, folder, *documents):
    folder.mkdir()
    for place, each in enumerate(documents):
        save_document(each, folder / f"{place}.match.json")
    matches = studies_of(window.shell.workspace).matches
    matches.use_folder(folder, lambda _: None)
    window.settle()
    return matches


def test_zoomed_out_each_label_of_the_pool_is_one_whole_wave(window):
    workspace = show(window, sample("horde"))
    plot = window.shell.docks.show_panel("pool").plot
    workspace.span.show(0, workspace.recording.last_tick)
    window.settle()
    engine = Engine(schedule_of(workspace.match))
    totals = []
    for wave in range(9):
        engine.jump((10 + 45 * wave) * 30 - 1)
        totals.append(engine.loot().pool.created)
    assert [burst.hosts for burst in plot.created] == [b - a for a, b in pairwise(totals) if b > a]
    assert sum(burst.hosts for burst in plot.trimmed) == workspace.recording.summary().pool.trimmed


def test_a_value_tuned_from_a_tick_on_shows_on_the_ruler_in_the_frontier_and_for_unreal(window):
    panel = panel_on(window, growing_waves(), "frontier")
    workspace = window.shell.workspace
    assert not panel.timed.isVisible()
    workspace.seek(900)
    window.shell.tuning.set_from_cursor(True)
    window.shell.tuning.tune({"PoolIdleLifeSpan": 40})
    window.settle()
    said = "PoolIdleLifeSpan is 40 from 0:30 on"
    assert [(mark.tick, mark.label) for mark in workspace.span.marks["tuned"]] == [(900, said)]
    assert panel.timed.isVisible() and panel.timed.text().startswith(said)
    unreal = window.shell.docks.show_panel("unreal")
    window.settle()
    assert unreal.rows.row_text(0).startswith("PoolIdleLifeSpan from 0:30 on (needs game code)")
    workspace.undo.undo()
    assert workspace.span.marks["tuned"] == []


def test_figures_name_their_data_and_a_study_ends_with_another_file(window, tmp_path):
    panel = panel_on(window, sample("deathmatch"), "curve")
    matches = study_folder(window, tmp_path / "friday", document(kill(1), kill(2)))
    assert panel.foot.text().startswith("Playtests in friday, under their own rules: 1 match.")
    assert window.shell.docks.show_panel("tuning").table.columns[0].title == "in Deathmatch"
    assert window.shell.docks.show_panel("compare").figure_table.columns[0].title == "in Deathmatch"
    window.shell.docks.show_panel("curve")
    show(window, sample("horde"))
    assert matches.is_open_match and panel.foot.text().startswith("Horde: 1 generated match.")
    matches.use_seeds(2)
    show(window, sample("deathmatch"))
    assert matches.is_open_match


def test_players_of_different_matches_are_kept_apart_unless_joined_by_name(window, tmp_path):
    panel = panel_on(window, document(), "curve")
    study_folder(window, tmp_path / "p", document(kill(1), kill(2), kill(30)), document(kill(1), kill(20)))
    panel.show_view("Players")
    window.settle()
    rows = [panel.table.row_text(row).split("   ")[:3] for row in (1, 2)]
    assert rows == [["Ada (0.match.json)", "1", "33.3%"], ["Ada (1.match.json)", "0", "0.0%"]]
    panel.show_view("Names")
    window.settle()
    assert panel.table.count == 2 and panel.table.row_text(1).split()[:3] == ["Ada", "1", "20.0%"]


def test_every_figure_of_a_feed_says_once_what_the_rules_left_out(window, tmp_path):
    curve = panel_on(window, debugger.load(write_feed(tmp_path), rules=RULES), "curve")
    printed = f"{curve.timed.text()} {curve.foot.text()}"
    assert (printed.count("Only kills during GamePhase.Playing count"), printed.count(SAID)) == (1, 1)
    for name, said in (("tuning", f"{SAID} {BORROWED_LENGTH}"), ("compare", SAID)):
        doubts = window.shell.docks.show_panel(name).doubts
        window.settle()
        assert doubts.isVisible() and doubts.text() == said
    workspace = window.shell.workspace
    workspace.edit("Goal", with_goals(workspace.document, [Goal("rate_2", "at least", 0.1)]))
    assert SAID in panel(window, "goals").timed.text()
    assert not panel(window, "frontier").timed.isVisible()
    problems = window.shell.docks.show_panel("problems")
    window.settle()
    assert problems.code.text() == "No problems in what was checked"
    assert "3 of 5 eliminations (outside Playing)" in problems.text.toPlainText()


def test_a_curve_with_nothing_to_draw_blames_the_phase_and_not_the_feed(window, tmp_path):
    curve = panel_on(window, debugger.load(write_feed(tmp_path, (900, 901)), rules=RULES), "curve")
    assert "2 of 2 eliminations fell outside Playing" in curve.hint.text()


def test_the_map_says_when_the_data_has_no_positions_and_when_nothing_is_there(window, tmp_path):
    workspace = show(window, debugger.load(write_feed(tmp_path), rules=RULES))
    window.shell.actions.trigger("pool.map")
    loot_map = panel(window, "pool").findChild(LootMap)
    assert loot_map.hint == "No agent or loot is here at this time."
    workspace.seek(21_000)
    window.settle()
    assert loot_map.hint.startswith("This match gives no positions")
    show(window, sample("horde")).seek(600)
    window.settle()
    assert loot_map.hint == ""
