import pytest
from PySide6.QtCore import QPoint, QPointF, Qt, QUrl
from PySide6.QtTest import QTest

from debugger.analysis.timeline.subjects import HostSubject, PhaseSubject
from debugger.model.basics.tags import tag_path
from debugger.views.kit.panel import flush
from debugger.views.kit.theme import THEMES, mix
from tests.builders import agent, document, kill, sample, sample_paths, show, start
from tests.driving import click, drag, panel, pixels_of, press, rows_of, type_into, wheel, why

COINS = {
    "pool": {"minimum": 1},
    "assets": {"Coin": {"life_span": 2}},
    "drops": {"Grunt": [{"asset": "Coin"}]},
}


def statuses(tree):
    return {tree.nodes[place].label: look.status for place, look in tree.looks.items() if look.status}


def test_the_tree_and_its_checks_show_a_cancellation(window):
    show(window, sample("deathmatch"))
    phases = panel(window, "phases")
    assert statuses(phases.tree) == {
        "Warmup": "timed out 0:15",
        "Playing": "kept · 1:40 left",
        "Countdown": "timed out 0:20",
        "Standard": "timed out 5:00",
        "SuddenDeath": "started · 0.2 s",
    }
    assert rows_of(phases.checks)[2:] == [
        "Is Playing an ancestor? Yes.",
        "It stays active.",
        "Is Playing.Standard an ancestor? No.",
        "It has timed out, and gives way.",
    ]
    show(window, document(start(0, "G.A"), start(1, "G.B"))).seek(60)
    window.settle()
    assert statuses(phases.tree)["A"] == "cancelled 0:01"
    assert rows_of(phases.checks)[-1] == "A sibling, so it is cancelled."


def test_the_strike_plays_while_paused_reverses_and_can_be_reduced(window, qtbot):
    workspace, tree = show(window, document(start(0, "G.A"), start(1, "G.B"))), panel(window, "phases").tree

    def struck_after(tick, milliseconds):
        workspace.seek(tick)
        flush(window)
        tree.animate(milliseconds)
        return tree.blends[tag_path("G.A")].struck

    assert struck_after(30, 225) == 0.5
    qtbot.waitUntil(lambda: tree.blends[tag_path("G.A")].struck == 1)
    assert struck_after(29, 225) == 0.5
    window.shell.actions.trigger("view.motion")
    assert struck_after(30, 0) == 1


def test_two_runs_and_a_zero_length_phase_stay_visible(window):
    inputs = start(1, "G.Skip"), start(1, "G.Twice"), start(2, "G.Twice")
    workspace = show(window, document(*inputs, phases={"rule": "lyra-5.1"}))
    workspace.seek(300)
    assert statuses(panel(window, "phases").tree) == {
        "Skip": "cancelled at once",
        "Twice": "2 at once · run 2 · 0:08",
    }
    timeline = panel(window, "chains").timeline
    assert len(timeline.band_rows()) == 2
    click(window, timeline.viewport(), QPointF(timeline.axis().x(30), timeline.band_rows()[0][0] + 7))
    assert workspace.focus.tag == "G.Skip"


def test_hovering_a_tag_previews_what_it_would_cancel(window):
    show(window, sample("deathmatch"))
    phases = panel(window, "phases")
    QTest.mouseMove(
        phases.tree.viewport(), phases.tree.box(phases.tree.place_of("GamePhase.PostGame")).center().toPoint()
    )
    window.settle()
    assert rows_of(phases.checks)[0] == "StartPhase(PostGame)"
    assert sum("is cancelled" in row for row in rows_of(phases.checks)) == 2


def test_a_kill_selected_on_its_lane_is_selected_and_explained_everywhere(window):
    show(window, document(kill(1), kill(5.633), duration=20))
    timeline, events = panel(window, "chains").timeline, panel(window, "events").rows
    click(window, timeline.viewport(), timeline.kill_point("Ada", 169))
    assert "No DoubleKill: 0.13 s late." in why(window)
    assert events.row_text(events.selected) == "0:05.633   Ada eliminates Bo"


def test_why_links_walk_up_the_causes(window):
    workspace = show(window, sample("deathmatch"))
    workspace.select(PhaseSubject("GamePhase.Playing.Standard"))
    assert "timed out at 5:00 (tick 9,000)" in why(window)
    panel(window, "why").text.anchorClicked.emit(QUrl("cause:2"))
    assert why(window).startswith("Start Playing.SuddenDeath")


def test_the_timeline_zooms_at_the_pointer_pans_scrubs_and_follows(window):
    workspace, timeline = show(window, sample("deathmatch")), panel(window, "chains").timeline
    span, point = workspace.span, QPoint(300, 120)
    under, width = timeline.axis().tick(300), span.width
    wheel(window, timeline.viewport(), point, 1, Qt.KeyboardModifier.ControlModifier)
    assert (timeline.axis().tick(300), span.width) == pytest.approx((under, width * 0.8))
    wheel(window, timeline.viewport(), point, -1, Qt.KeyboardModifier.ShiftModifier)
    assert timeline.axis().tick(300) == pytest.approx(under + span.width / 10)
    list(drag(window, timeline.viewport(), QPoint(200, 8), QPoint(400, 8)))
    assert workspace.cursor.tick == timeline.axis().nearest_tick(400)
    press(window, "Home")
    assert span.start == 0
    click(window, panel(window, "chains").follow)
    press(window, "End")
    assert span.start == 0


def test_64_lanes_sort_filter_and_scroll_to_the_selection(window):
    players = [f"P{number}" for number in range(64, 0, -1)]
    workspace = show(window, document(kill(1, "P2", "P3"), players=players))
    chains = panel(window, "chains")
    press(window, "Ctrl+Right")
    assert workspace.focus.player == "P2"
    assert 0 < chains.timeline.kill_point("P2", 30).y() < chains.timeline.height()
    QTest.keyClick(chains.order, Qt.Key.Key_Down)
    type_into(window, chains.filter, "p6, p10")
    assert chains.timeline.players == ["P6", "P10", "P60", "P61", "P62", "P63", "P64"]


def test_the_pool_shows_each_host_its_fields_item_and_history(window):
    workspace = show(window, document(agent(1, 1), agent(2, 2), loot=COINS, duration=60))
    workspace.seek(100)
    pool = panel(window, "pool")
    assert rows_of(pool.table) == ["#1   Pooled   –   14.7 s", "#2   Live   Grunt 2   0.7 s"]
    click(window, pool.grid, pool.grid.cell(1).center())
    assert (workspace.selection, pool.table.selected) == (HostSubject(2), 1)
    assert {"bSpawned   true", "OwnerEntity   invalid"} < set(rows_of(pool.details.rows))
    click(window, pool.details.tabs, pool.details.tabs.tabRect(2).center())
    assert "Expires   0:04 (tick 120)" in rows_of(pool.details.rows)
    click(window, pool.details.tabs, pool.details.tabs.tabRect(3).center())
    assert rows_of(pool.details.rows)[-1] == "0:04   Host #2 pooled"
    press(window, "End")
    assert "countdown is zero, but the pool is at its minimum" in why(window)


def test_the_event_log_nests_filters_and_moves_the_cursor(window):
    workspace, events = show(window, document(kill(1), kill(2), start(3, "A"))), panel(window, "events")
    assert rows_of(events.rows) == [
        "0:01   Ada eliminates Bo",
        "0:02   Ada eliminates Bo",
        "DoubleKill for Ada",
        "0:03   Start A",
    ]
    click(window, events.rows.viewport(), events.rows.row_centre(2))
    assert workspace.cursor.tick == 60 and "ChainCounter went from 1 to 2" in why(window)
    type_into(window, events.filter, "ada DOUBLE")
    assert rows_of(events.rows) == ["0:02   DoubleKill for Ada"]


@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
def test_the_plots_really_draw(window, theme):
    window.shell.use_theme(theme.name)
    show(window, sample("deathmatch"))
    assert pixels_of(panel(window, "pool").plot, mix(theme.blue, theme.panel, 0.7)) > 3000
    assert pixels_of(panel(window, "chains").timeline, mix(theme.orange, theme.panel, 0.6)) > 300


@pytest.mark.parametrize("path", sample_paths(), ids=lambda path: path.name)
def test_every_sample_fits_a_small_screen_in_every_layout(window, path):
    show(window, sample(path.name.removesuffix(".match.json")))
    for key in ("Ctrl+2", "Ctrl+3", "Ctrl+1"):
        press(window, key)
        assert window.minimumSizeHint().width() <= 1280 and window.minimumSizeHint().height() <= 660


def test_names_display_as_typed(window):
    name = "<b>a&b</b> 한글"
    show(window, document(kill(1, name), name="<i>[*]"))
    press(window, "Ctrl+Right")
    assert why(window).startswith(f"{name} eliminates Bo")
    assert window.windowHandle().title().startswith("<i>[*] ")
