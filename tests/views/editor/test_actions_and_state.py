from debugger.model.document.conditions import Compare
from debugger.model.document.document import Document
from debugger.model.document.inputs import ChangeCounter, SendMessage, StartPhase
from tests.builders import document, show, start, starting
from tests.modes import rounds


def opened(hands, **fields):
    observers = [{"when": "phase_end", "tag": "G.A", "do": starting("G.B")}]
    return show(hands.window, document(start(0, "G.A"), observers=observers, **fields))


def test_an_observer_gets_a_second_action_a_callback_and_a_late_start(hands):
    workspace = opened(hands, counters={"Wins": 0})
    rules = hands.section("Observers")
    hands.click(rules, "match.observers.0", "expander")
    hands.fill(rules, "match.observers.0.registered", "4")
    hands.click(rules, "match.observers.0.do", "add")
    hands.click(rules, "match.observers.0.do.1")
    hands.pick("count")
    hands.click(rules, "match.observers.0.do.0", "expander")
    hands.click(rules, "match.observers.0.do.0.on_ended", "add")
    hands.click(rules, "match.observers.0.do.0.on_ended.0")
    hands.pick("message")
    hands.fill(rules, "match.observers.0.do.0.on_ended.0.tag", "Round.Done")
    [observer] = workspace.match.observers
    assert observer.do == (StartPhase("G.B", on_ended=(SendMessage("Round.Done"),)), ChangeCounter("Wins"))
    assert observer.registered == 4


def test_an_observer_turns_into_one_of_a_condition(hands):
    workspace = opened(hands, counters={"Wins": 0})
    rules = hands.section("Observers")
    hands.click(rules, "match.observers.0.when")
    hands.pick("it turns true")
    hands.fill(rules, "match.observers.0.conditions.0.right", "3")
    assert rules.view.row_text(1) == "When it turns true that Wins is at least 3 then start B"
    assert workspace.match.observers[0].conditions == (Compare("Wins", ">=", 3),)


def test_streaks_are_added_in_fives_and_offered_to_a_new_accolade(hands):
    workspace = opened(hands, chains={"tags": {}})
    rules = hands.section("Streaks")
    for _ in range(2):
        hands.click(rules, "match.streaks.tags", "add")
        hands.press("Escape")
    hands.fill(rules, "match.streaks.tags.5", "Streak.Five")
    hands.click(rules, "match.chains.accolades", "add")
    assert list(workspace.match.streaks.tags) == [5, 10]
    assert workspace.match.chains.accolades[0].tag == "Streak.Five"


def test_renaming_a_tag_everywhere_says_what_followed_until_it_is_undone(hands):
    workspace = opened(hands, chains={"accolades": [{"tag": "Accolade.DoubleKill"}]})
    rules = hands.section("Chains")
    rules.view.go_to(("match", "chains", "accolades", 0))
    hands.right_click(rules.view.viewport(), rules.view.row_centre(rules.view.selected))
    hands.pick("Rename")
    hands.answer("Accolade.Brace")
    assert workspace.match.chains.tags[2] == "Accolade.Brace"
    assert rules.footer.text() == "Also changed 1 chain length."
    hands.press("Ctrl+Z")
    assert "Also" not in rules.footer.text()


def test_an_observer_hears_an_agent_die_by_chance(hands):
    workspace = opened(hands, traffic={"waves": [{"kind": "Boss", "count": 1, "size": 1}]})
    rules = hands.section("Observers")
    hands.click(rules, "match.observers.0.when")
    hands.pick("dies")
    hands.click(rules, "match.observers.0", "expander")
    hands.fill(rules, "match.observers.0.chance", "2")
    assert rules.error and workspace.match.observers[0].chance is None
    hands.press("Ctrl+A")
    hands.type("1")
    assert rules.view.row_text(1) == "When any Boss dies with a chance of 1 then start B"
    assert workspace.recording.summary().phases[-1].tag == "G.B"


def test_a_counter_is_renamed_everywhere_and_neither_misspelt_nor_deleted_in_use(hands):
    workspace = show(hands.window, Document(rounds()))
    state = hands.section("State")
    state.view.go_to(("match", "counters", "RedWins"))
    state.view.setFocus()
    hands.press("Delete")
    assert "a condition compares RedWins" in state.error
    hands.press("F2", "Ctrl+A")
    hands.type("Lions")
    assert (
        workspace.match.observers[2].conditions[0].left
        == workspace.match.observers[0].do[0].counter
        == "Lions"
    )
    rules = hands.section("Observers")
    rules.view.go_to(("match", "observers", 2, "conditions", 0, "left"))
    hands.fill(rules, "match.observers.2.conditions.0.left", "Loins")
    assert "'Lions'" in rules.error
    assert workspace.match.observers[2].conditions[0].left == "Lions"
