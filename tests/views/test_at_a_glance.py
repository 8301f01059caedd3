"""What the panels show reads at a glance."""

import re

import pytest
from PySide6.QtWidgets import QAbstractScrollArea, QLabel

from debugger.analysis.describe import describe_rotation
from debugger.analysis.systems.registry import describe, names_in
from debugger.editing.properties import property_at
from debugger.editing.typed import parsed, text_of
from debugger.model.document.rotation import quaternion_of
from debugger.model.engine.flow.events import Eliminated
from debugger.views.chains.lane_painter import AHEAD_SHARE
from debugger.views.editor.details.sentences import shown_text
from debugger.views.kit.painting import shortening, text_width
from debugger.views.kit.rows import time_cell
from debugger.views.kit.theme import LIGHT, mix
from tests.builders import document, kill, sample, show, start
from tests.driving import panel, press, rows_of, type_into, why


@pytest.mark.parametrize(("typed", "shown"), [("20:00", "20:00"), ("90.5", "1:30.5"), ("45", "45 s")])
def test_a_typed_time_stays_as_minutes_and_seconds(typed, shown):
    prop = property_at(document(duration=1), ("match", "duration"))
    value = parsed(prop.shape, typed)
    prop = property_at(document(duration=value), ("match", "duration"))
    assert shown_text(prop) == shown
    assert parsed(prop.shape, text_of(prop)) == value


def test_a_sliders_field_takes_and_keeps_minutes_and_seconds(window):
    workspace = show(window, document(kill(1)))
    field = panel(window, "tuning").rows["PoolIdleLifeSpan"].field
    type_into(window, field, "20:00")
    assert workspace.match.loot.pool.idle_life_span == 1200
    assert field.text() == "20:00"


def test_a_rotation_reads_as_degrees():
    assert describe_rotation(quaternion_of((0, 10, 90))) == "pitch 10° yaw 90°"


def test_a_filter_that_matches_only_hidden_events_says_so(window):
    show(window, document(start(1, "A"), start(2, "B"), kill(3)))
    events = panel(window, "events")
    events.kinds.setCurrentText("phases")
    type_into(window, events.filter, "eliminates")
    assert rows_of(events.rows) == []
    assert events.rows.empty_text == "“phases” hides the 1 event found. Choose “all” above."
    type_into(window, events.filter, "nothing of the kind")
    assert events.rows.empty_text == "No event matches the filter."


def test_the_first_hints_keys_show_the_cancellation(window):
    workspace = show(window, sample("deathmatch"))
    assert "Shift+Left" in why(window) and "PageDown" in why(window)
    window.setFocus()
    press(window, "Shift+Left")
    assert workspace.moment.flow.is_phase_active("GamePhase.Playing.Standard")
    press(window, "PgDown")
    assert workspace.cursor.tick == 9000
    assert not workspace.moment.flow.is_phase_active("GamePhase.Playing.Standard")


def contrast(one, other):
    """The ratio that WCAG defines, for which 4.5 is enough for small text."""

    def luminance(colour):
        parts = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in colour.getRgbF()[:3]]
        return 0.05 + 0.2126 * parts[0] + 0.7152 * parts[1] + 0.0722 * parts[2]

    darker, lighter = sorted(map(luminance, (one, other)))
    return lighter / darker


@pytest.mark.parametrize("ink", ["text", "muted", "blue", "green", "orange", "red", "pink"])
def test_each_ink_of_the_light_theme_is_readable(ink):
    assert contrast(getattr(LIGHT, ink), LIGHT.raised) >= 4.5


def test_a_badge_ahead_of_the_cursor_is_readable_in_the_light_theme():
    ink = mix(LIGHT.panel, LIGHT.text, LIGHT.veil)
    fill = mix(LIGHT.panel, mix(LIGHT.orange, LIGHT.panel, AHEAD_SHARE), LIGHT.veil)
    assert contrast(ink, fill) >= 4.5


def colours(workspace):
    recording = workspace.recording
    tags = recording.schedule.spellings.values()
    return {tag: workspace.phase_colours.number_of(tag, recording) for tag in tags}


def test_a_phase_keeps_its_colour_through_edits_and_differs_from_its_parent(window):
    starts = [
        start(2, "G.Play"),
        *(start(3 + n, f"G.Play.Part{n}") for n in range(7)),
        start(20, "G.End.Score"),
    ]
    workspace = show(window, document(*starts))
    before = colours(workspace)
    workspace.edit_match("Add phases", document(start(1, "G.Early"), *starts, start(19, "G.End")).match)
    window.settle()
    after = colours(workspace)
    assert before.items() < after.items()
    assert all(before[f"G.Play.Part{n}"] != before[f"G.Play.Part{n + 1}"] for n in range(6))
    assert all(colour != after.get(tag.rpartition(".")[0]) for tag, colour in after.items())


def test_a_new_match_is_compared_only_across_tuning(window):
    workspace = window.shell.workspace
    window.shell.actions.trigger("file.new.bomb")
    window.settle()
    workspace.edit_match("Build", document(kill(1), kill(2)).match)
    window.settle()
    built = workspace.recording
    assert workspace.baseline is built

    window.shell.tuning.tune({"ChainTimeLimit": 0.5})
    window.settle()
    assert workspace.baseline is built and workspace.recording is not built

    workspace.set_baseline(built)
    workspace.edit_match("Build more", document(kill(1), kill(2), kill(3)).match)
    window.settle()
    assert workspace.baseline is built


def test_the_small_curve_says_why_it_is_missing(window):
    def titles():
        return [label.text() for label in window.findChildren(QLabel)]

    show(window, document(kill(1), kill(2), chains={"tags": {}}))
    assert "No chain curve: no chain is awarded" in titles()
    show(window, document(kill(1)))
    assert "No chain curve: no two kills count" in titles()


def test_listed_times_have_three_decimals_or_none():
    assert [time_cell(tick, 1000).text for tick in (18_459, 18_460, 19_000)] == [
        "0:18.459",
        "0:18.460",
        "0:19    ",
    ]


def test_long_names_give_way_so_that_the_victim_shows(window):
    workspace = show(window, document(kill(1, "LyraPlayerState_10", "LyraPlayerState_1")))
    (event,) = workspace.recording.flow_events(Eliminated)
    names = names_in(workspace.recording, event)
    text = shortening(describe(workspace.recording, event), names, 200)
    assert re.fullmatch("L.*….*_10 eliminates L.*….*_1", text) and text_width(text) <= 200


def test_a_tag_that_is_too_long_keeps_its_last_segment(qapp):
    tag = "RoundOver.DefendWon"
    assert (
        shortening(f"{tag} timed out", [tag], text_width("…DefendWon timed out") + 9)
        == "…DefendWon timed out"
    )


@pytest.mark.parametrize("layout", ["Design", "QA", "Tuning"])
def test_ten_phases_and_ten_lanes_fit_below_a_title_bar(window, layout):
    window.resize(1366, 740)
    window.shell.docks.use_layout(layout)
    show(
        window,
        document(*(start(n, f"G.P{n}") for n in range(10)), players=[f"Player {n}" for n in range(10)]),
    )
    for name in ("phases", "chains"):
        areas = panel(window, name).findChildren(QAbstractScrollArea)
        assert areas and not any(area.verticalScrollBar().maximum() for area in areas)


def test_the_bomb_mode_fits_the_docked_flow_at_a_readable_size(window):
    window.shell.actions.trigger("file.new.bomb")
    canvas = panel(window, "flow").canvas
    window.settle()
    drawn = canvas.transform().mapRect(canvas.diagram.bounds).toRect()
    assert canvas.zoom >= 0.75 and canvas.rect().contains(drawn)


def test_the_change_gives_way_to_a_long_name_in_was_and_now(window):
    show(window, document(start(1, "A"), counters={"RoundsWonByTheAttackingTeam": 0}))
    table = panel(window, "tuning").table
    assert len(table.columns) == 3


def test_was_and_now_leave_a_name_the_room_that_the_numbers_do_not_need(window):
    show(window, document(start(1, "A"), counters={"RedTeamRoundWins": 0}))
    table = panel(window, "tuning").table
    assert table.spans()[0][1] > text_width("RedTeamRoundWins")


def test_a_problem_does_not_narrow_flow(window):
    show(window, sample("bug-stale-timer"))
    width = panel(window, "flow").width()
    panel(window, "problems")
    window.settle()
    assert panel(window, "flow").width() == width


def test_neither_a_file_nor_a_layout_brings_an_empty_loot_panel_to_the_front(window):
    docks = window.shell.docks
    docks.use_layout("Tuning")
    panel(window, "pool")
    show(window, document(kill(1)))
    assert docks.docks["curve"].is_in_front()
    press(window, "Ctrl+2")
    assert not docks.docks["pool"].is_in_front()


def test_an_emptied_phase_tree_keeps_its_hint_in_view(window):
    show(window, sample("deathmatch"))
    tree = panel(window, "phases").tree
    window.shell.workspace.open(document(kill(1)))
    window.shell.workspace.jobs.settle()
    tree.resize(tree.width(), tree.height() - 9)
    window.settle()
    assert tree.viewport().height() <= tree.height()
