"""A name that is written from right to left stays in its place in the sentence."""

import pytest
from PySide6.QtGui import QTextLayout

from debugger.formats.saving import save_document
from debugger.model.basics.direction import left_to_right
from debugger.views.kit.widgets import ChoiceBox, label, menu_text, tooltip
from tests.builders import document, kill, show
from tests.driving import panel

ADA = "עדה"
BO = "בו"


def places_of(text, *words):
    """Where Qt draws each word's first letter."""
    layout = QTextLayout(text)
    layout.beginLayout()
    line = layout.createLine()
    layout.endLayout()
    return [line.cursorToX(text.index(word) + 1)[0] for word in words]


@pytest.mark.parametrize(
    ("sentence", "words"),
    [
        ("Ada\u202e eliminates Bo", ("eliminates", "Bo")),
        ("Ada\u200f: 12 → 34", ("12", "34")),
        (f"{ADA} eliminates Bo", (ADA, "eliminates")),
        (f"Kill: {ADA} → {BO}: 12", (ADA, BO, "12")),
    ],
    ids=["override", "mark", "first", "two names"],
)
def test_words_are_drawn_in_the_order_written(qapp, sentence, words):
    assert places_of(sentence, *words) != sorted(places_of(sentence, *words))
    places = places_of(left_to_right(sentence), *words)
    assert places == sorted(places)


def test_labels_tips_and_menus_hold_no_override(qapp):
    assert label("A\u202eda").text() == menu_text("A\u202eda") == "Ada"
    assert tooltip("A\u202eda") == tooltip("Ada")


def test_events_are_drawn_as_if_the_name_had_no_override(window):
    pictures = []
    for name in ("Ada", "\u202eAda"):
        workspace = show(window, document(kill(1, name)))
        workspace.seek(40)
        assert name in workspace.match.players
        pictures.append(panel(window, "events").grab().toImage())
    assert pictures[0] == pictures[1]


def test_a_drop_down_draws_no_override_and_keeps_the_name(qtbot):
    pictures = []
    for name in ("Ada.Chance", "\u202eAda.Chance"):
        box = ChoiceBox("Numbers")
        qtbot.addWidget(box)
        box.addItem(name)
        box.setFixedSize(150, 24)
        box.view().setFixedSize(150, 40)
        assert box.currentText() == name
        pictures.append((box.grab().toImage(), box.view().grab().toImage()))
    assert pictures[0] == pictures[1]


def test_the_title_and_the_terminal_hold_no_override(window, matchscope, tmp_path):
    named = document(kill(1), name="A\u202eda")
    show(window, named)
    assert window.windowTitle().startswith("Ada ")
    save_document(named, tmp_path / "a.match.json")
    assert matchscope("run", tmp_path / "a.match.json")[1].startswith("Ada: ")
    assert "'Bo'" in matchscope("run", tmp_path / "a.match.json", "--set", "B\u202eo=1")[2]
