import json

from PySide6.QtTest import QTest

from tests.driving import drag
from tests.views.editor.hands import LEFT, naming


def test_a_mode_built_from_nothing_through_the_widgets_runs_as_designed(hands, tmp_path, matchscope):
    hands.press("Ctrl+N")
    hands.fill(hands.section("Match"), "match.duration", "1:00")

    phases = hands.section("Phases")
    for name in ("Warmup", "Playing", "PostGame"):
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

    flow = hands.panel("flow").canvas
    hands.right_click(flow, flow.centre_of("GamePhase.Warmup"))
    hands.pick("Start Warmup")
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


def test_the_designers_guide_adds_sudden_death(hands):
    hands.command("timed deathmatch")
    flow = hands.panel("flow")
    for name in ("Standard", "SuddenDeath"):
        hands.right_click(flow.canvas, flow.canvas.centre_of("GamePhase.Playing"))
        hands.pick("Add a phase under")
        hands.type(name)
    hands.click(hands.section("Phases"), "match.phases.tags.2.duration")
    hands.type("120", then="Tab")
    hands.type("SuddenDeath")
    assert flow.caption == "2 unreachable · 1 dead end"

    observers = hands.section("Observers")
    for place, when in enumerate(("starts", "is broadcast")):
        hands.click(observers, "match.observers", "add")
        hands.click(observers, f"match.observers.{place}.when")
        hands.pick(when)
    hands.fill(observers, "match.observers.0.tag", "Playing")
    hands.fill(observers, "match.observers.0.do.0.tag", "Standard")
    hands.click(observers, "match.observers.1", "expander")
    hands.fill(observers, "match.observers.1.during", "SuddenDeath")
    workspace = hands.workspace
    assert [run.start for run in workspace.recording.summary().phases] == [0, 300, 300, 3900, 4017]

    workspace.seek(3900)
    timeline, steps = hands.panel("chains").timeline, workspace.undo.count()
    points = [timeline.kill_point("Dee", tick) for tick in (4017, 4080, 4140)]
    list(drag(hands.window, timeline.viewport(), *points))
    assert workspace.recording.summary().phases[-1].start > 4017 and workspace.undo.count() == steps + 1
