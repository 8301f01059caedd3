"""A against B on a mode with rounds."""

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from tests.builders import show
from tests.driving import click, rows_of
from tests.modes import template
from tests.views.editor.hands import Hands


def test_it_stacks_both_runs_and_lists_rules_and_pacing(window):
    hands = Hands(window)
    workspace = show(window, template("bomb"))
    window.shell.tuning.tune({"GamePhase.Warmup.Duration": 100})
    panel = hands.panel("compare")
    assert rows_of(panel.rule_table) == ["GamePhase.Warmup.Duration   10 s   1:40"]
    assert "Warmup time   0:10   1:40   +1:30" in rows_of(panel.figure_table)
    x = round(panel.bands.axis(workspace.recording).x(60 * 30))
    was, now = (QPoint(x, round(rows[0][0]) + 5) for _, _, rows in panel.bands.runs())
    assert panel.bands.text_at(was).startswith("GamePhase.Round.")
    assert panel.bands.text_at(now) == "GamePhase.Warmup, 0:00 to 1:40"
    click(window, panel.bands, now)
    assert abs(workspace.cursor.tick - 1800) < 60


def test_it_asks_before_it_replaces_a_variant(window):
    hands = Hands(window)
    workspace = show(window, template("bomb"))

    def keep():
        hands.command("keep these rules as a variant")
        hands.answer("Slow")

    keep()
    first = workspace.document.lab.presets
    window.shell.tuning.tune({"GamePhase.Buy.Duration": 30})
    keep()
    assert QApplication.activeModalWidget().windowTitle() == "Replace a variant"
    hands.press("Esc")
    assert workspace.document.lab.presets == first
    keep()
    hands.press("Return")
    [variant] = workspace.document.lab.presets
    assert variant.rules.phases == workspace.match.phases != first[0].rules.phases
