import pytest

from debugger.editing.changes import changed
from debugger.editing.items import without_item
from debugger.editing.phases import delete_phase, reparent
from debugger.editing.properties import key_of, property_at
from debugger.formats.matchfile.codec import check_document
from debugger.model.basics.errors import InputError
from debugger.model.document.document import Document
from debugger.model.document.walk import collected
from tests.builders import document, starting


def comparing(name):
    return {"type": "compare", "left": name, "op": ">", "right": 3}


def inactive(tag):
    return {"type": "phase", "tag": tag, "active": False}


COUNT = {"type": "count", "counter": "Wins"}
MODE = document(
    {"at": 0, **starting("G.A"), "on_ended": [starting("G.B"), COUNT]},
    players=["Ada", "Bo"],
    counters={"Wins": 0},
    scoring={"teams": {"Red": ["Bo"]}},
    lives={"respawn_on": "G.B"},
    observers=[
        {
            "when": "condition",
            "if": [*map(comparing, ("Wins", "Alive.Red", "Score.Red", "Score.Ada"))],
            "do": COUNT,
        },
        {"when": "phase_end", "tag": "G.A", "if": [inactive("G.B")], "do": [starting("G.B"), COUNT]},
        {"when": "phase_end", "tag": "G.A", "if": [{"type": "phase", "tag": "G.B"}], "do": COUNT},
        {"when": "condition", "if": [inactive("G.B")], "do": COUNT},
    ],
)
DECLARATIONS = [("counters", "Wins"), ("scoring", "teams", "Red"), ("players", 0)]


def test_conditions_and_counts_follow_a_renamed_counter_team_and_player():
    edited = MODE
    for path, name in zip(DECLARATIONS, ("Rounds", "Blue", "Cy"), strict=True):
        item = property_at(edited, ("match", *path))
        edited = changed(edited, key_of(item) if item.holder.key else item, name)
    check_document(edited, Document())
    assert collected(edited, "quantity") == ["Rounds", 3, "Alive.Blue", "Score.Blue", "Score.Cy"]
    assert collected(edited, "counter") == ["Rounds"]


@pytest.mark.parametrize("path", DECLARATIONS)
def test_what_a_condition_compares_cannot_be_deleted(path):
    with pytest.raises(InputError, match="a condition compares"):
        without_item(MODE, property_at(MODE, ("match", *path)))


def test_callbacks_conditions_and_respawns_follow_a_moved_phase():
    assert set(collected(reparent(MODE, "G.B", "G.A"), "tag")) & {"G.B", "G.A.B"} == {"G.A.B"}


def test_deleting_a_phase_keeps_the_other_actions():
    edited = delete_phase(MODE, "G.B")
    check_document(edited, Document())
    assert "G.B" not in collected(edited, "tag")
    [count] = edited.match.inputs[0].on_ended
    assert [observer.do for observer in edited.match.observers] == [(count,), (count,)]
