from PySide6.QtWidgets import QPushButton

from debugger.analysis.explain import explain
from debugger.analysis.timeline.subjects import PhaseSubject, PlayerSubject
from debugger.model.engine.flow.events import StartWaits
from debugger.views.chains.screen import ScreenStrip
from debugger.views.phases.tree import PhaseTree
from tests.builders import document, kill, sample, show
from tests.qa_builders import codes, known


def test_the_tree_shows_a_waiting_start_and_why_says_who_asked(window):
    workspace = show(window, sample("bug-warmup-race"))
    workspace.go_to(*workspace.recording.flow_events(StartWaits))
    workspace.select(PhaseSubject("GamePhase.Playing"))
    window.settle()
    tree = window.findChild(PhaseTree)
    statuses = {tree.nodes[place].label: look.status for place, look in tree.looks.items()}
    assert (statuses["Playing"], statuses["PostGame"]) == ("start waiting", "starting")
    why = explain(workspace.recording, workspace.moment, workspace.focus)
    assert why.sentences[0] == "Observer 1 asked for it while PostGame was starting."


def test_the_selected_players_screen_and_queue_are_shown(window):
    workspace = show(window, document(kill(1), kill(2), streaks={"tags": {"2": "Streak.Two"}}))
    workspace.seek(60)
    workspace.select(PlayerSubject("Ada"))
    window.settle()
    strip = window.findChild(ScreenStrip)
    assert strip.isVisible()
    assert [[each.tag for each in part] for part in (strip.shown, strip.queued)] == [
        ["Accolade.DoubleKill"],
        ["Streak.Two"],
    ]


def test_the_window_offers_lyras_order_only_where_it_changes_a_result(window):
    notices = window.shell.notices
    show(window, known("fix-warmup-race"))
    assert "sequencing" not in notices.texts
    workspace = show(window, known("bug-warmup-race"))
    assert "Stock Lyra makes a start wait" in notices.texts["sequencing"]
    next(button for button in notices.findChildren(QPushButton) if "Lyra" in button.text()).click()
    window.settle()
    assert "sequencing" not in notices.texts and codes(workspace.document) == {"start-undone"}
