"""The designer's guide, step by step through the widgets. It must end with the bomb template."""

from msgspec.structs import replace
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from debugger.analysis.lab.compare import changed_rules
from tests.driving import LEFT, drag
from tests.modes import template

ATTACK_WON = "RoundOver.AttackWon"
DEFEND_WON = "RoundOver.DefendWon"


def steps_of(path):
    return tuple(int(step) if step.isdigit() else step for step in path.split("."))


def fill(hands, details, root, values):
    """Type each value into its field under `root`. A list of one word is picked from a menu instead."""
    for name, value in values.items():
        path = f"{root}.{name}"
        details.view.go_to(steps_of(path))
        if value is True:
            hands.click(details, path)
        elif value == "+":
            hands.click(details, path, "add")
        elif isinstance(value, list):
            hands.click(details, path, "choice")
            hands.pick(*value)
        else:
            hands.fill(details, path, str(value))
        assert not details.error, path


def comparing(place, left, op, right):
    """The match has counters, so a new condition is a comparison."""
    at = f"conditions.{place}"
    return {"conditions": "+", f"{at}.left": left, f"{at}.op": [op], f"{at}.right": right}


def accept(hands):
    QApplication.activeModalWidget().accept()
    hands.window.settle()
    hands._activate()
    assert QApplication.activeModalWidget() is None


def connect(hands, source, target, way):
    """Drag an arrow. A target that is not there yet is named after a drop on free space."""
    canvas = hands.panel("flow").canvas
    hands.press("F")
    is_new = f"GamePhase.{target}" not in hands.workspace.recording.schedule.spellings.values()
    begin = canvas.centre_of(f"GamePhase.{source}")
    end = QPoint(canvas.width() - 3, 3) if is_new else canvas.centre_of(f"GamePhase.{target}")
    list(drag(hands.window, canvas, begin, begin + QPoint(0, 15), end))
    hands._activate()
    if is_new:
        hands.answer(f"GamePhase.{target}")
    hands.pick(way)


def observe(hands, source, target, way, *settings):
    connect(hands, source, target, way)
    for values in settings:
        fill(hands, QApplication.activeModalWidget().details, "draft", values)
    accept(hands)


def duplicate(hands, values):
    """Of the last observer."""
    details = hands.section("Observers")
    place = len(hands.workspace.match.observers)
    details.view.go_to(("match", "observers", place - 1))
    details.view.setFocus()
    hands.press("Ctrl+D")
    fill(hands, details, f"match.observers.{place}", values)


def set_up_state(hands):
    hands.press("Ctrl+N", "Return")
    state = hands.section("State")
    for name in ("RedWins", "BlueWins", "Rounds", "RedAttacks"):
        hands.click(state, "match.counters", "add")
        hands.type(name)
    hands.fill(state, "match.counters.RedAttacks", "1")


def draw_a_round(hands):
    for source, target, seconds in (
        ("Warmup", "Buy", 10),
        ("Buy", "Round.Live", 15),
        ("Round.Live", DEFEND_WON, 100),
    ):
        connect(hands, source, target, "After a time")
        hands.answer(str(seconds))
    luck = {"name": "Plant", "chance": 0.6, "after": 20, "random_delay": 50, "with_phase": True}
    observe(hands, "Round.Live", "Round.Planted", "When Live starts", luck)
    luck = {"name": "Defuse", "chance": 0.4, "after": 10, "random_delay": 28, "with_phase": True}
    observe(hands, "Round.Planted", DEFEND_WON, "When Planted starts", luck)
    connect(hands, "Round.Planted", ATTACK_WON, "After a time")
    hands.answer("40")
    for tag in (ATTACK_WON, DEFEND_WON):
        canvas = hands.panel("flow").canvas
        QTest.mouseDClick(canvas, LEFT, pos=canvas.centre_of(f"GamePhase.{tag}"))
        hands._activate()
        fill(hands, QApplication.activeModalWidget().details, "draft", {"duration": 5})
        accept(hands)


def let_players_fight(hands):
    fill(hands, hands.section("State"), "match.lives", {"respawn_after": "", "respawn_on": "Buy"})
    traffic = hands.section("Traffic")
    hands.click(traffic, "match.traffic.fights")
    fights = {"end": "120:00", "kills_per_minute": 6, "skill_spread": 0.3, "during": "Round"}
    fill(hands, traffic, "match.traffic.fights", fights)
    first = {"name": "Blue falls defending", "conditions.0.left": "Alive.Blue", "conditions.0.op": ["is"]}
    second = comparing(1, "RedAttacks", "is", 1)
    observe(hands, "Round", ATTACK_WON, "When a condition holds", first, {"conditions.0.right": 0}, second)
    duplicate(
        hands, {"name": "Red falls defending", "conditions.0.left": "Alive.Red", "conditions.1.right": 0}
    )
    duplicate(hands, {"name": "Red falls attacking", "conditions.1.right": 1, "do.0.tag": "DefendWon"})
    duplicate(
        hands, {"name": "Blue falls attacking", "conditions.0.left": "Alive.Blue", "conditions.1.right": 0}
    )


def count_the_rounds(hands):
    observers = hands.section("Observers")
    hands.click(observers, "match.observers", "add")
    root = "match.observers.6"
    fill(hands, observers, root, {"name": "Red breaks through", "when": ["starts"], "tag": "AttackWon"})
    fill(hands, observers, root, comparing(0, "RedAttacks", "is", 1))
    fill(hands, observers, root, {"do.0": ["count"], "do": "+", "do.1": ["count"], "do.1.counter": "Rounds"})
    duplicate(hands, {"name": "Blue breaks through", "conditions.0.right": 0, "do.0.counter": "BlueWins"})
    duplicate(hands, {"name": "Red holds", "tag": "DefendWon", "do.0.counter": "RedWins"})
    duplicate(hands, {"name": "Blue holds", "conditions.0.right": 1, "do.0.counter": "BlueWins"})


def decide_what_follows(hands):
    def after_a_round(name, target, *tests):
        conditions = (comparing(place, *test) for place, test in enumerate(tests))
        observe(hands, "RoundOver", target, "When ", {"name": name}, *conditions)

    unfinished = (
        ("RedWins", "is under", 7),
        ("BlueWins", "is under", 7),
        ("Rounds", "is not", 6),
        ("Rounds", "is not", 12),
    )
    after_a_round("Next round", "Buy", *unfinished)
    after_a_round("Half-time", "HalfTime", ("Rounds", "is", 6))
    swap = {"do": "+", "do.1": ["count"], "do.1.counter": "RedAttacks", "do.1.to": 0}
    fill(hands, hands.section("Observers"), "match.observers.11", swap)
    after_a_round("Overtime", "Overtime", ("RedWins", "is", 6), ("BlueWins", "is", 6))
    for team in ("Red", "Blue"):
        after_a_round(f"{team} wins", f"PostGame.{team}Won", (f"{team}Wins", "is at least", 7))
    for source, seconds in (("HalfTime", 15), ("Overtime", 10)):
        connect(hands, source, "Buy", "After a time")
        hands.answer(str(seconds))


def test_the_guide_builds_the_bomb_template(hands):
    set_up_state(hands)
    draw_a_round(hands)
    let_players_fight(hands)
    count_the_rounds(hands)
    decide_what_follows(hands)
    bomb = template("bomb").match
    assert changed_rules(bomb, replace(hands.workspace.match, seed=bomb.seed)) == []
    assert hands.workspace.recording.summary().phases[-1].tag.startswith("GamePhase.PostGame.")
    assert hands.panel("flow").caption == ""
