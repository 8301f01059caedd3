import json
import multiprocessing

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QAbstractButton, QComboBox, QFileDialog, QLineEdit, QMenu

from debugger.analysis.lab import batch
from debugger.analysis.lab.frontier import WORST_TICK
from debugger.analysis.lab.scores import score_of
from debugger.editing.goals import with_host_bytes
from debugger.formats.saving import save_document
from debugger.views.frame.sharing import picture_of
from debugger.views.kit.prompt import Prompt
from debugger.views.kit.theme import current_theme
from debugger.views.lab.pins import PinDialog
from debugger.views.lab.small_curve import SmallCurve
from debugger.workspace.studies import studies_of
from tests.builders import agent, document, kill, sample, show, start, starting

LEFT = Qt.MouseButton.LeftButton
LOOT = {"assets": {"Coin": {"life_span": 2}}, "drops": {"Grunt": [{"asset": "Coin"}]}}


def panel_on(window, opened, name):
    show(window, opened)
    window.shell.docks.use_layout("Tuning")
    panel = window.shell.docks.show_panel(name)
    window.settle()
    return panel


def growing_waves():
    return document(
        *(agent(20 * wave, uid) for wave in (1, 2, 3) for uid in range(3 * wave)), loot=LOOT, duration=120
    )


def click(qtbot, window, widget, at=None):
    qtbot.mouseClick(widget, LEFT, pos=at or widget.rect().center())
    window.settle()


def click_cell(qtbot, window, table, row, column):
    left, width = table.spans()[column]
    click(qtbot, window, table.viewport(), QPoint(round(left + width / 2), table.row_centre(row).y()))


def enter(qtbot, window, field, text):
    field.selectAll()
    qtbot.keyClicks(field, text)
    qtbot.keyClick(field, Qt.Key.Key_Return)
    window.settle()


def answer(window, kind, text):
    dialog = next(found for found in window.findChildren(kind) if found.isVisible())
    dialog.findChild(QLineEdit).setText(str(text))
    dialog.accept()
    window.settle()


def pixels_of(image, colour):
    # `constBits` does not keep its image alive.
    converted = image.convertToFormat(QImage.Format.Format_RGBX8888)
    return bytes(converted.constBits()).count(bytes(colour.getRgb()))


def test_dragging_on_the_curve_tunes_in_one_undo_step_and_computes_nothing_again(qtbot, window):
    panel = panel_on(window, sample("deathmatch"), "curve")
    workspace, plot = window.shell.workspace, panel.plot
    curve = panel.studies.own_curve.result
    qtbot.mousePress(plot.widget.viewport(), LEFT, pos=plot.pointer.pixel_of(3, 10))
    qtbot.mouseMove(plot.widget.viewport(), plot.pointer.pixel_of(12, 10))
    qtbot.mouseRelease(plot.widget.viewport(), LEFT, pos=plot.pointer.pixel_of(12, 10))
    window.settle()
    assert plot.marker.value() == workspace.match.chains.chain_time_limit == pytest.approx(12, abs=0.15)
    assert panel.table.row_text(0).split()[3] == str(score_of(workspace.recording).accolades[2])
    assert workspace.undo.count() == 1 and panel.studies.own_curve.result is curve
    assert "1 generated match." in panel.foot.text() and "acted the same" in panel.foot.text()


def test_arrow_keys_tune_from_the_focused_curve(qtbot, window):
    panel = panel_on(window, sample("deathmatch"), "curve")
    tick = window.shell.workspace.cursor.tick
    panel.plot.widget.setFocus()
    qtbot.keyClick(panel.plot.widget, Qt.Key.Key_Right)
    assert window.shell.workspace.match.chains.chain_time_limit == 4.6
    assert window.shell.workspace.cursor.tick == tick


def test_the_small_curve_is_drawn_in_the_tuning_panel_and_follows_edits(window):
    show(window, document())
    small = window.findChild(SmallCurve)
    assert pixels_of(small.grab().toImage(), current_theme().blue) == 0
    show(window, sample("deathmatch"))
    assert pixels_of(small.grab().toImage(), current_theme().blue) > 150


def test_the_small_curve_tunes_by_mouse_in_one_undo_step_and_by_keys(qtbot, window):
    workspace = show(window, sample("deathmatch"))
    plot = window.findChild(SmallCurve).plot
    middle = plot.rect().center()
    qtbot.mousePress(plot, LEFT, pos=QPoint(10, 10))
    qtbot.mouseMove(plot, middle)
    qtbot.mouseRelease(plot, LEFT, pos=middle)
    limit = workspace.match.chains.chain_time_limit
    assert limit == pytest.approx(15, abs=0.15) and workspace.undo.count() == 1
    plot.setFocus()
    qtbot.keyClick(plot, Qt.Key.Key_Left)
    assert workspace.match.chains.chain_time_limit == pytest.approx(limit - 0.1)


def test_players_and_phases_break_the_curve_down(qtbot, window):
    kills = kill(1, "<b>"), kill(2, "<b>"), kill(3, "<b>"), start(9, "Late"), kill(10), kill(20)
    panel = panel_on(window, document(*kills), "curve")
    click(qtbot, window, panel.buttons["Players"])
    assert [panel.table.row_text(row).split() for row in (1, 2)] == [
        ["<b>", "1", "33.3%"],
        ["Ada", "0", "0.0%"],
    ]
    click_cell(qtbot, window, panel.table, 2, 0)
    assert panel.plot.curves[0].getData()[1].max() == 50
    click(qtbot, window, panel.buttons["Phases"])
    assert panel.table.row_text(2).split() == ["Late", "0", "0.0%"]


def test_a_curve_with_feedback_says_that_it_took_full_runs(window):
    observer = {"when": "message", "tag": "Accolade.DoubleKill", "do": starting("Over")}
    opened = document(
        start(0, "Play"), *map(kill, (1, 2, 3)), observers=[observer], chains={"during": "Play"}
    )
    panel = panel_on(window, opened, "curve")
    assert panel.caption.startswith("2 kills · exact · full runs")
    window.shell.tuning.tune({"ChainTimeLimit": 100})
    window.settle()
    assert panel.table.count == 0 and "ends at 30 s" in panel.table.empty_text


def test_a_figure_of_many_seeds_opens_a_seed_and_the_study_stays(qtbot, window):
    panel = panel_on(window, sample("deathmatch"), "curve")
    window.shell.actions.trigger("lab.seeds")
    answer(window, Prompt, 5)
    curve, workspace = panel.studies.many_curve.result, window.shell.workspace
    assert (
        "Seeds of Deathmatch: 5 generated" in panel.foot.text()
        and panel.source.box.currentText() == "5 seeds"
    )
    click_cell(qtbot, window, panel.table, 0, 2)
    assert curve.by_match(2, 4.5)[workspace.match.seed - 1] == score_of(workspace.recording).accolades[2]
    assert panel.studies.many_curve.result is curve
    workspace.undo.undo()
    assert workspace.match.seed == 11


def test_a_folder_of_playtests_is_studied_and_one_of_them_opened(qtbot, window, tmp_path):
    folder = tmp_path / "playtests"
    folder.mkdir()
    for name, gap in (("a", 1), ("b", 3), ("c", 9)):
        save_document(document(kill(1), kill(1 + gap), name=name), folder / f"{name}.match.json")
    (folder / "broken.match.json").write_text("{")
    panel = panel_on(window, document(chains={"tags": {"2": "Two"}}), "curve")
    window.shell.actions.trigger("lab.folder")
    answer(window, QFileDialog, folder)
    assert "broken.match.json" in window.shell.notices.texts["warning"]
    assert ": 3 matches," in panel.foot.text() and panel.table.row_text(0).split()[1:4] == [
        "DoubleKill",
        "2",
        "33.3%",
    ]
    panel.studies.matches.use_open_rules(True)
    window.settle()
    curve = panel.studies.many_curve.result
    assert curve.names == {2: "Two"}
    click_cell(qtbot, window, panel.table, 0, 2)
    assert window.shell.workspace.match.name == "a" and window.shell.workspace.path is None
    assert panel.studies.many_curve.result is curve


def test_a_click_on_the_frontier_applies_any_setting_prewarm_included(qtbot, window):
    panel = panel_on(window, growing_waves(), "frontier")
    workspace = window.shell.workspace
    grid = panel.studies.pool.result
    assert panel.advice.text().startswith("No budget yet") and not panel.apply.isEnabled()
    assert "projectiles probably share" in panel.caveat.text()
    heat = panel.heat_map
    click(qtbot, window, heat.widget.viewport(), heat.pointer.pixel_of(4.5, 6.5))
    assert (workspace.match.loot.pool.idle_life_span, workspace.match.loot.pool.minimum) == (5, 6)
    qtbot.keyClick(panel.shade, Qt.Key.Key_End)
    window.settle()
    plot = panel.frontier
    cell = grid.frontier(2, WORST_TICK)[-1]
    place = plot.places[plot.cells.tolist().index(cell)]
    click(qtbot, window, plot.widget.viewport(), plot.pointer.pixel_of(*place))
    assert score_of(workspace.recording).pool.worst_tick == 0
    assert panel.prewarm.currentText() == "Prewarm: 9" and panel.studies.pool.result is grid


def test_a_sweep_goes_stale_when_a_hosts_size_changes(qtbot, window):
    panel = panel_on(window, growing_waves(), "sweep")
    panel.first.name.setCurrentText("Coin.LifeSpan")
    enter(qtbot, window, panel.first.values, "1,30")
    workspace = window.shell.workspace
    workspace.edit("Set a host's size", with_host_bytes(workspace.document, 2048))
    window.settle()
    assert "stale" in panel.caption


def test_a_sweep_runs_applies_a_row_goes_stale_and_saves(qtbot, window, tmp_path):
    panel = panel_on(window, growing_waves(), "sweep")
    panel.first.name.setCurrentText("Coin.LifeSpan")
    enter(qtbot, window, panel.first.values, "1,30")
    assert [panel.table.row_text(row).split("   ")[:2] for row in (0, 1)] == [["1 s", "18"], ["30 s", "15"]]
    click_cell(qtbot, window, panel.table, 1, 0)
    assert window.shell.workspace.match.loot.assets["Coin"].life_span == 30 and "stale" not in panel.caption
    window.shell.tuning.tune({"PoolMinimum": 3})
    window.settle()
    assert "stale" in panel.caption
    for button, name in zip(panel.header_widgets[1:], ("a.csv", "a.json"), strict=True):
        button.click()
        answer(window, QFileDialog, tmp_path / name)
    assert pixels_of(picture_of(window.shell.docks.docks["sweep"]).toImage(), current_theme().blue) > 10
    assert (tmp_path / "a.csv").read_text("utf-8-sig").startswith('"Coin.LifeSpan","matches",')
    assert json.loads((tmp_path / "a.json").read_text())["rows"][1]["pool"]["created"] == 15
    enter(qtbot, window, panel.first.values, "1:x")
    assert window.shell.notices.texts["error"].startswith("Coin.LifeSpan: write values as")


@pytest.mark.parametrize("ending", ["cancel", "close", "death"])
def test_a_batch_can_be_cancelled_or_closed_on_and_reports_a_dead_worker(qtbot, window, monkeypatch, ending):
    monkeypatch.setattr(batch, "SECONDS_ALONE", 0)
    panel = panel_on(window, sample("horde"), "sweep")
    studies_of(window.shell.workspace).matches.use_seeds(2000)
    window.shell.actions.trigger("lab.sweep")
    qtbot.waitUntil(
        lambda: bool(multiprocessing.active_children()) and window.progress.cancel_button.isVisible()
    )
    if ending == "cancel":
        click(qtbot, window, window.progress.cancel_button)
        assert panel.hint.text() == "Cancelled." and panel.retry.isVisible()
    elif ending == "death":
        multiprocessing.active_children()[0].kill()
        qtbot.waitUntil(lambda: panel.hint.text().startswith("A worker process died"), timeout=30_000)
        assert "worker process died" in window.shell.notices.texts["error"]
    else:
        assert window.close()
    qtbot.waitUntil(lambda: not multiprocessing.active_children(), timeout=30_000)


def test_keys_step_from_difference_to_difference(qtbot, window):
    panel = panel_on(
        window, document(*map(kill, (1, 6, 20, 25)), kill(20, "Bo", "Cy"), kill(25, "Bo", "Cy")), "compare"
    )
    workspace = window.shell.workspace
    window.shell.tuning.tune({"ChainTimeLimit": 5})
    window.settle()
    assert [mark.tick for mark in workspace.span.marks["differences"]] == [180, 750, 750]
    visited = []
    for modifier in [Qt.KeyboardModifier.NoModifier] * 4 + [Qt.KeyboardModifier.ShiftModifier] * 2:
        qtbot.keyClick(window, Qt.Key.Key_D, modifier)
        visited.append((workspace.cursor.tick, workspace.focus.player))
    assert visited == [(180, "Ada"), (750, "Ada"), (750, "Bo"), (750, "Bo"), (750, "Ada"), (180, "Ada")]
    window.shell.actions.trigger("lab.baseline")
    window.settle()
    assert panel.table.count == panel.figure_table.count == 0 and not workspace.span.marks["differences"]


def test_another_file_or_a_variant_can_be_the_baseline(window, tmp_path):
    save_document(document(kill(1), name="Other"), tmp_path / "other.match.json")
    panel = panel_on(window, document(kill(1), kill(4)), "compare")
    shell, menu = window.shell, window.shell.actions.menu("Tune/Variants")
    shell.actions.trigger("lab.against")
    answer(window, QFileDialog, tmp_path / "other.match.json")
    assert panel.caption == "1 difference · against Other"
    shell.actions.trigger("lab.variant")
    answer(window, Prompt, "a&b")
    shell.tuning.tune({"ChainTimeLimit": 2})
    menu.aboutToShow.emit()
    assert menu.actions()[0].text() == "a&&b"
    apply, as_baseline, delete = menu.findChild(QMenu).actions()
    as_baseline.trigger()
    window.settle()
    assert panel.table.row_text(0).endswith("lost   Ada: DoubleKill")
    apply.trigger()
    delete.trigger()
    assert shell.workspace.match.chains.chain_time_limit == 4.5 and not shell.workspace.document.lab.presets


def test_a_pinned_number_gets_a_slider(qtbot, window):
    show(window, growing_waves())
    window.shell.actions.trigger("lab.pin")
    dialog, tuning = window.findChild(PinDialog), window.shell.docks.show_panel("tuning")
    qtbot.keyClicks(dialog.filter, "coin.life")
    (item,) = (item for item in map(dialog.names.item, range(dialog.names.count())) if not item.isHidden())
    dialog.names.setCurrentItem(item)
    for is_pinned in (True, False):
        qtbot.keyClick(dialog.names, Qt.Key.Key_Space)
        window.settle()
        assert ("Coin.LifeSpan" in tuning.rows) == is_pinned
    dialog.close()


@pytest.mark.parametrize("name", ["curve", "goals", "frontier", "sweep"])
def test_an_empty_panel_says_what_to_do_and_its_controls_have_names(window, name):
    panel = panel_on(window, document(), name)
    assert panel.hint.isVisible() and "Working" not in panel.hint.text() and panel.hint.text()
    assert all(w.accessibleName() for kind in (QLineEdit, QComboBox) for w in panel.findChildren(kind))
    assert all(w.accessibleName() or w.text() for w in panel.findChildren(QAbstractButton) if w.isVisible())


def test_a_refused_number_of_seeds_stays_to_be_corrected(window):
    panel = panel_on(window, sample("deathmatch"), "curve")
    window.shell.actions.trigger("lab.seeds")
    answer(window, Prompt, "many")
    assert "whole number, not 'many'" in window.findChild(Prompt).error.text()
    answer(window, Prompt, 2)
    assert panel.source.box.currentText() == "2 seeds"
