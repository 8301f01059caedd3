import json

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.views.editor.hands import LEFT, naming


def test_a_mode_built_from_nothing_through_the_widgets_runs_as_designed(hands, tmp_path, matchscope):
    hands.press("Ctrl+N")
    hands.answer("0 players", "Warmup")
    hands.fill(hands.section("Match"), "match.duration", "1:00")

    phases = hands.section("Phases")
    for name in ("Playing", "PostGame"):
        hands.click(phases, "match.phases.tags", "add")
        hands.type(name)
    hands.fill(phases, "match.phases.tags.0.duration", "10")
    hands.fill(phases, "match.phases.tags.0.next", "Playing")

    observers = hands.section("Observers")
    hands.click(observers, "match.observers", "add")
    hands.click(observers, "match.observers.0.when")
    hands.pick("a score reaches")
    hands.fill(observers, "match.observers.0.count", "2")
    assert observers.view.row_text(1) == "When a score reaches 2 then start PostGame"

    hands.fill(hands.section("Chains"), "match.chains.chain_time_limit", "2,5")
    hands.click(hands.section("Loot assets"), "match.loot.assets", "add")
    hands.type("Coin")
    drops = hands.section("Loot drops")
    hands.click(drops, "match.loot.drops", "add")
    hands.type("Player")
    hands.click(drops, "match.loot.drops.Player", "add")

    hands.command("add an elimination")
    hands.answer("Ada", "Bo")
    inputs = hands.panel("inputs")
    hands.click_row(inputs.table, 1)
    hands.fill(inputs.details, "match.inputs.1.at", "12")
    QTest.mouseClick(inputs.buttons["Duplicate"], LEFT)
    hands.window.settle()
    inputs.table.setFocus()
    hands.press("F2")
    hands.answer("14 s")

    hands.on_dialog(naming(tmp_path / "duel"))
    hands.press("Ctrl+S")

    assert hands.window.windowTitle().startswith("duel.match.json") and not hands.window.isWindowModified()
    status, output, _ = matchscope("run", tmp_path / "duel.match.json", "--json")
    result = json.loads(output)
    assert (status, result["last_tick"]) == (0, 1800)
    assert [(p["tag"], p["start"], p["end"]) for p in result["phases"]] == [
        ("GamePhase.Warmup", 0, 300),
        ("GamePhase.Playing", 300, 420),
        ("GamePhase.PostGame", 420, None),
    ]
    assert [(a["tick"], a["player"], a["tag"]) for a in result["accolades"]] == [
        (420, "Ada", "Accolade.DoubleKill")
    ]
    assert (result["loot"]["born"], result["loot"]["expired"]) == (2, 2)


def test_new_asks_for_teams_and_stays_open_when_it_cannot_read_them(hands):
    before = hands.workspace.match
    hands.press("Ctrl+N")
    hands.answer("a few", "Lobby")
    assert "2 teams of 5" in QApplication.activeModalWidget().error.text()
    assert hands.workspace.match is before
    hands.answer("2 teams of 5", "Lobby")
    assert list(map(len, hands.workspace.match.scoring.teams.values())) == [5, 5]
    assert [phase.tag for phase in hands.workspace.moment.flow.active.values()] == ["GamePhase.Lobby"]
