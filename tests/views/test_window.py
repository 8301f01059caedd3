import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QWidget

from debugger.model.document.document import Document
from debugger.model.engine.flow import context
from debugger.views.application import window_in
from debugger.views.frame.error_sink import ErrorSink
from debugger.views.transport.bar import TransportBar
from tests.builders import document, sample, show, start
from tests.driving import panel, press


def test_a_bug_is_shown_once_logged_and_costs_no_edit(window, monkeypatch):
    workspace, sink = show(window, sample("deathmatch")), ErrorSink(window.shell)
    monkeypatch.setattr(sys, "excepthook", sink)
    window.shell.tuning.tune({"ChainTimeLimit": 7})
    workspace.cursor_changed.connect(lambda: [].index("<b>"))
    press(window, "Right")
    assert "'<b>' is not in list" in window.shell.notices.texts["bug"]
    window.shell.notices.dismiss("bug")
    press(window, "Right")
    assert "bug" not in window.shell.notices.texts
    assert sink.log.read_text("utf-8").count("Traceback") == 1
    assert workspace.match.chains.chain_time_limit == 7 and workspace.undo.canUndo()


def test_a_bug_about_a_file_whose_name_is_not_utf_8_is_logged_too(window, monkeypatch):
    monkeypatch.setattr(sys, "stderr", None)
    sink = ErrorSink(window.shell)
    sink(ValueError, ValueError("caf\udce9.log"), None)
    assert r"caf\udce9.log" in sink.log.read_text("utf-8") and "bug" in window.shell.notices.texts


def test_a_match_that_cannot_run_leaves_the_open_one_open(window, monkeypatch):
    workspace = show(window, sample("cancellation-walkthrough"))
    monkeypatch.setattr(context, "MAX_FLOW_EVENTS", 500)
    workspace.open(
        document(start(0, "A"), phases={"tags": [{"tag": "A", "duration": 0.1, "next": "A"}]}),
        source="x.json",
    )
    window.settle()
    assert window.shell.notices.texts["error"].startswith("x.json: 0:")
    assert workspace.match.name == "Cancellation walkthrough"


def test_closing_drops_background_work(window):
    ended = []

    def endless():
        try:
            while True:
                yield None
        finally:
            ended.append(True)

    jobs = window.shell.workspace.jobs
    jobs.start("endless", endless(), print)
    jobs.hurry("endless", 0)
    assert window.close() and ended and not jobs.running


@pytest.mark.parametrize("opened", [Document(), sample("extraction")], ids=["empty", "sample"])
def test_every_control_has_a_name_for_screen_readers(window, opened):
    show(window, opened)
    for name in window.shell.docks.docks:
        panel(window, name)
    unnamed = [
        f"{type(widget.parent()).__name__}.{type(widget).__name__}"
        for widget in window.findChildren(QWidget)
        if widget.focusPolicy() & Qt.FocusPolicy.TabFocus
        and widget.isVisibleTo(window)
        and widget.focusProxy() is None
        and not (widget.accessibleName() or (isinstance(widget, QAbstractButton) and widget.text()))
    ]
    assert unnamed == []


def test_a_layout_comes_back_as_it_was_left(window, tmp_path):
    press(window, "Ctrl+3")
    window.shell.docks.docks["why"].close()
    window.close()
    again = window_in(tmp_path / "home")
    again.show()
    again.settle()
    docks = again.shell.docks
    assert docks.layout == "Tuning" and not docks.docks["why"].isVisible()
    docks.reset()
    assert docks.docks["why"].isVisible()
    again.close()
    again.deleteLater()


def test_space_still_plays_after_the_focused_panel_is_hidden(window):
    workspace = show(window, sample("deathmatch"))
    panel(window, "rules")
    window.shell.docks.focus_panel("rules")
    press(window, "Ctrl+2", "Space")
    assert window.shell.playback.direction == 1 and workspace.cursor.tick >= 9006


def test_a_long_notice_takes_no_more_height_than_it_needs(window):
    bar = window.findChild(TransportBar)
    height = bar.height()
    window.shell.notices.post("word " * 60)
    window.settle()
    assert bar.height() == height and window.shell.notices.height() < 55
