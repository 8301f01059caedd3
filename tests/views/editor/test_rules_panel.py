import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from debugger.editing.properties import child_of, property_at, steps_in
from debugger.model.document.document import Document
from debugger.model.document.match import Match
from debugger.views.editor.rules_panel import SECTIONS
from debugger.views.kit.rows import ROW_HEIGHT
from tests.builders import document, sample, show, start
from tests.views.editor.hands import LEFT

ENTRY = "match.loot.drops.Grunt.0"


def with_entry(**fields):
    return document(loot={"assets": {"Coin": {}}, "drops": {"Grunt": [{"asset": "Coin", **fields}]}})


def open_entry(hands, **fields):
    show(hands.window, with_entry(**fields))
    details = hands.section("Loot drops")
    hands.click(details, ENTRY, "expander")
    return details


def entry_of(hands):
    return hands.workspace.match.loot.drops["Grunt"][0]


def test_every_field_of_a_match_lies_in_some_section():
    roots = {path for section in SECTIONS for path in section.paths}

    def uncovered(prop):
        if prop.path in roots:
            return []
        return (
            [path for step in steps_in(prop) for path in uncovered(child_of(prop, step))]
            if steps_in(prop)
            else [prop.path]
        )

    # `replay` records where a log's rules came from, and the inputs have their own panel.
    assert uncovered(property_at(Document(Match()), ("match",))) == [("match", "replay"), ("match", "inputs")]


@pytest.mark.parametrize(
    ("text", "reason"), [("-1", "at least 0"), ("soon", "'soon' is not a number"), ("nan", "not a number")]
)
def test_a_bad_value_stays_in_its_field_with_the_reason(hands, text, reason):
    details = hands.section("Chains")
    hands.fill(details, "match.chains.chain_time_limit", text)
    assert reason in details.footer.text() and details.view.field.text() == text
    assert hands.workspace.undo.count() == 0
    hands.press("Ctrl+A")
    hands.type("3 s")
    assert hands.workspace.recording.match.chains.chain_time_limit == 3 and not details.error


def test_escape_leaves_the_value_alone(hands):
    details = hands.section("Chains")
    hands.click(details, "match.chains.chain_time_limit")
    hands.type("9", then="Esc")
    assert details.view.field is None and details.view.hasFocus() and hands.workspace.undo.count() == 0


def test_clicking_a_tag_offers_the_phases_and_escape_closes_the_list(hands):
    show(hands.window, sample("deathmatch"))
    details = hands.section("Chains")
    hands.click(details, "match.chains.during")
    hands.press("Esc")
    assert details.view.field is None and QApplication.activePopupWidget() is None
    hands.click(details, "match.chains.during")
    hands.press("Down", "Return")
    assert hands.workspace.match.chains.during == "GamePhase.Warmup"


def test_an_edit_runs_the_match_again_with_the_cursor_in_place(hands):
    workspace = show(hands.window, sample("deathmatch"))
    tick, before = workspace.cursor.tick, len(workspace.recording.summary().accolades)
    hands.fill(hands.section("Chains"), "match.chains.chain_time_limit", "1")
    assert workspace.cursor.tick == tick and len(workspace.recording.summary().accolades) < before
    hands.press("Right", "Ctrl+Z")
    assert len(workspace.recording.summary().accolades) == before and not workspace.undo.canUndo()
    hands.press("Ctrl+Y")
    assert workspace.match.chains.chain_time_limit == 1


def test_despawning_needs_both_of_its_edit_conditions(hands):
    details = open_entry(hands)
    hands.click(details, f"{ENTRY}.despawn_when_no_parent")
    assert entry_of(hands).despawn_when_no_parent
    for field in ("attached", "despawn_when_no_parent"):
        hands.click(details, f"{ENTRY}.{field}")
    assert not entry_of(hands).despawn_when_no_parent
    for field in ("enable", "despawn_when_no_parent", "delay"):
        hands.click(details, f"{ENTRY}.{field}")
    assert not entry_of(hands).despawn_when_no_parent and details.view.field is None


def test_the_reset_arrow_puts_back_the_default(hands):
    details = open_entry(hands, delay=2)
    hands.click(details, f"{ENTRY}.delay", "reset")
    assert entry_of(hands).delay == 0


def test_tab_goes_through_a_row_of_numbers(hands):
    details = open_entry(hands)
    hands.click(details, f"{ENTRY}.spawn_probability.0")
    for text in ("2", "0.5", "8", "0,25"):
        hands.type(text, then="Tab")
    assert entry_of(hands).spawn_probability == (2, 0.5, 8, 0.25)


def test_dragging_an_end_of_the_curve_is_one_undo_step(hands):
    open_entry(hands, spawn_probability=[0, 1, 10, 1])
    curve = hands.panel("rules").curve
    viewport = curve.plot.viewport()
    points = [curve.pixel_of(*point).toPoint() for point in ((10, 1), (9, 0.8), (6, 0.5))]
    QTest.mousePress(viewport, LEFT, pos=points[0])
    for point in points[1:]:
        QTest.mouseMove(viewport, point)
    QTest.mouseRelease(viewport, LEFT, pos=points[-1])
    assert entry_of(hands).spawn_probability == pytest.approx((0, 1, 6, 0.5), abs=0.011)
    assert hands.workspace.undo.count() == 1


def test_a_spawn_table_is_filled_by_keyboard_alone(hands):
    show(hands.window, with_entry())
    details = hands.section("Loot assets")
    hands.press("Tab", "Down", "Down", "Right", *["Down"] * 6, "Right", "Down", "Space", "Right")
    hands.press("Down", "Down", "Down", "Ins")
    hands.type("<b>NS&빛")
    birth = hands.workspace.match.loot.assets["Coin"].spawn.on_birth
    assert (birth.enable, birth.fx) == (True, ("<b>NS&빛",))
    assert details.view.row_text(details.view.selected) == "<b>NS&빛"


def test_typing_on_a_row_edits_it_and_is_not_a_shortcut(hands):
    details = hands.section("Match")
    hands.click(details, "match.name", "title")
    hands.press("M", "O", "Return")
    assert hands.workspace.match.name == "mo" and not hands.workspace.document.notes.bookmarks


def test_a_row_is_copied_and_pasted_as_unreal_text(hands):
    details = open_entry(hands, delay=2)
    hands.press("Ctrl+C")
    text = QGuiApplication.clipboard().text()
    assert "Delay=2.000000" in text
    QGuiApplication.clipboard().setText(text.replace("Delay=2.0", "Delay=7.0"))
    hands.right_click(
        details.view.viewport(), details.view.row_centre(details.view.selected) + QPoint(150, 0)
    )
    hands.pick("Paste Unreal text")
    assert entry_of(hands).delay == 7


@pytest.mark.parametrize("name", ["extraction", "bug-stale-timer"])
def test_every_row_of_a_sample_opens_and_paints_within_the_panel(hands, name):
    show(hands.window, sample(name))
    for section in SECTIONS:
        view = hands.section(section.title).view
        while closed := [line for line in view.outline.lines if line.is_open is False]:
            for line in closed:
                view.outline.set_open(line.prop.path, True)
            view.reload()
        assert not view.grab().isNull()
        for row in range(view.count):
            assert view.row_text(row)
            assert max(spot.left + spot.width for spot in view.spots(row)) <= view.viewport().width()


def test_a_panel_s_name_in_the_palette_shows_that_panel(hands):
    hands.command("rules")
    assert hands.window.focusWidget().accessibleName() == "Sections"


def test_a_click_on_a_row_that_is_half_in_view_acts_on_that_row(hands):
    show(hands.window, document(counters={f"C{n}": 0 for n in range(30)}))
    view = hands.section("State").view
    view.setFixedHeight(5 * ROW_HEIGHT + 10)
    hands.window.settle()
    spot = next(spot for spot in view.spots(5) if spot.part == "field")
    QTest.mouseClick(view.viewport(), LEFT, pos=QPoint(round(spot.left + 6), 5 * ROW_HEIGHT + 3))
    assert view.field.text() == "C4"


def test_opening_the_lowest_row_shows_what_is_in_it(hands):
    observer = {"when": "message", "tag": "Event.Go", "do": [{"type": "end_phase", "tag": "A"}]}
    show(hands.window, document(observers=[observer] * 20))
    view = hands.section("Observers").view
    view.go_to(("match", "observers", 19))
    view.setFocus()
    hands.press("Right")
    assert 0 <= view.rowViewportPosition(view.selected) < 2 * ROW_HEIGHT


def test_a_condition_on_a_phase_that_does_not_exist_says_so(hands):
    observer = {"when": "message", "tag": "Event.Go", "do": [{"type": "end_phase", "tag": "Playing"}]}
    observer["if"] = [{"type": "phase", "tag": "Playing"}]
    show(hands.window, document(start(1, "Playing"), observers=[observer]))
    details = hands.section("Observers")
    details.view.go_to(("match", "observers", 0, "conditions", 0))
    hands.fill(details, "match.observers.0.conditions.0.tag", "Plaiyng")
    assert details.footer.text().startswith("No phase is named Plaiyng")
