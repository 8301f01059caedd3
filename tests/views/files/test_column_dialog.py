from debugger.views.files.column_dialog import ColumnDialog
from debugger.views.files.opening import open_path


def ask(window, path, text):
    path.write_text(text)
    open_path(window.shell, path)
    window.settle()
    return window.findChild(ColumnDialog)


def opened(window, dialog):
    dialog.buttons["Open"].click()
    window.settle()
    return window.shell.workspace.document


def test_a_tick_rate_that_the_table_lacks_is_asked_for(window, qtbot, tmp_path):
    dialog = ask(window, tmp_path / "a.csv", "tick,attacker_name,user_name\n640,Ada,Bo\n832,Ada,Cy\n")
    assert "30 a second" in dialog.doubts.text()
    dialog.frame_rate.selectAll()
    qtbot.keyClicks(dialog.frame_rate, "64")
    dialog.frame_rate.editingFinished.emit()
    assert dialog.rows.row_text(1).endswith("0:13  Ada eliminates Cy")
    document = opened(window, dialog)
    assert ([kill.at for kill in document.match.inputs], document.assumptions) == ([10, 13], ())


def test_kinds_of_row_that_may_be_kills_are_asked_about(window, tmp_path):
    dialog = ask(
        window, tmp_path / "a.csv", "time,killer,victim,type\n1.5,A,B,kill\n3,A,C,melee\n9,A,D,knock\n"
    )
    assert (dialog.where.currentText(), dialog.values.text()) == ("type", "kill")
    assert dialog.rows.row_text(1).endswith("left out")
    dialog.values.setText("kill, melee")
    assert dialog.rows.row_text(1).endswith("A eliminates C")
    assert [kill.target for kill in opened(window, dialog).match.inputs] == ["B", "C"]


def test_a_clock_that_restarts_can_be_kept_as_one_match(window, tmp_path):
    rows = "".join(
        f"{time}.5,{names}\n" for time, names in zip([9, 200, 400] * 2, ["A,B", "B,A"] * 3, strict=True)
    )
    dialog = ask(window, tmp_path / "a.csv", "time,killer,victim\n" + rows)
    assert "#2" in dialog.rows.row_text(3)
    dialog.roles["match"].setCurrentText("All one match")
    assert len(opened(window, dialog).match.inputs) == 6


def test_a_clear_table_opens_unasked_and_the_lab_shows_what_it_assumed(window, tmp_path):
    assert ask(window, tmp_path / "a.csv", "time,killer,victim\n12,Ada,Bo\n16,Ada,Cy\n") is None
    panel = window.shell.docks.show_panel("curve")
    window.settle()
    assert "steps of 1 s" in panel.foot.text()
    assert panel.plot.undecided.isVisible()
