import pytest
from PySide6.QtCore import QPoint

from debugger.model.recording.recording import Cursor
from debugger.views.transport.bar import TransportBar
from debugger.views.transport.go_to import GoToDialog
from tests.builders import document, kill, sample, show, start
from tests.driving import click, drag, panel, press, type_into

SMALL = document(start(1, "G.A"), kill(2), kill(3, "Cy"), kill(4), start(5, "G.B"), duration=10)


@pytest.mark.parametrize(
    ("keys", "tick"),
    [
        ("Right Right Left", 1),
        ("Left", 0),
        ("Shift+Right Shift+Right Shift+Left", 30),
        ("Ctrl+Right Ctrl+Right Ctrl+Right Ctrl+Left", 60),
        ("PgDown PgDown PgDown", 150),
        ("End PgUp PgUp", 30),
        ("End Right", 300),
        ("End Home", 0),
    ],
)
def test_keys_move_the_cursor(window, keys, tick):
    workspace = show(window, SMALL)
    press(window, *keys.split())
    assert workspace.cursor == Cursor(tick)


def test_comma_and_full_stop_stay_on_the_selected_lane(window):
    workspace = show(window, SMALL)
    panel(window, "chains").timeline.setFocus()
    press(window, "Down", ".", ".")
    assert (workspace.focus.player, workspace.cursor.tick) == ("Ada", 120)
    press(window, ",")
    assert workspace.cursor.tick == 60


def test_f11_shows_the_state_after_each_event_of_a_tick(window):
    workspace = show(window, document(start(1, "G.A"), start(5, "G.B")))
    workspace.seek(149)
    seen = []
    for key in ["F11"] * 4 + ["Shift+F11"] * 2:
        press(window, key)
        seen.append("".join(phase.tag[-1] for phase in workspace.moment.flow.active.values()))
    assert seen == ["A", "A", "", "B", "", "A"]
    press(window, "Right")
    assert workspace.cursor == Cursor(150)


def test_a_step_is_one_game_frame_when_ticks_are_finer(window):
    workspace = show(window, document(tick_rate=1000, frame_rate=30, duration=5))
    press(window, *["Right"] * 31, "Left")
    assert workspace.cursor.tick == 1000


def test_playing_forwards_backwards_and_at_other_speeds(window, qtbot):
    workspace, playback = show(window, SMALL), window.shell.playback
    press(window, "Space")
    qtbot.waitUntil(lambda: workspace.cursor.tick > 0)
    press(window, "Space", "Home", *"]]]]]]")
    assert (playback.direction, playback.speed) == (0, 16)
    playback.play()
    playback.advance(0.25)
    assert workspace.cursor.tick == 120
    playback.play(-1)
    playback.advance(0.125)
    assert workspace.cursor.tick == 60
    playback.advance(1)
    assert (workspace.cursor.tick, playback.direction) == (0, 0)


def test_buttons_and_the_overview_strip(window):
    workspace, bar = show(window, sample("deathmatch")), window.findChild(TransportBar)
    click(window, bar.buttons["step.next_tick"])
    assert workspace.cursor.tick == 9007
    points = [QPoint(round(bar.overview.axis().x(tick)), 20) for tick in (100, 3000, 6000)]
    ticks = [workspace.cursor.tick for _ in drag(window, bar.overview, *points)]
    assert ticks == pytest.approx([3000, 6000], abs=10)
    assert workspace.span.start < 6000 < workspace.span.end


@pytest.mark.parametrize(
    ("text", "tick"), [("45", 45), ("1.5", 45), ("1,5 s", 45), ("0:01.5", 45), ("2s", 60)]
)
def test_go_to(window, text, tick):
    workspace = show(window, SMALL)
    press(window, "Ctrl+G")
    type_into(window, window.findChild(GoToDialog).field, text)
    assert workspace.cursor.tick == tick


def test_go_to_refuses_in_place(window):
    show(window, SMALL)
    press(window, "Ctrl+G")
    dialog = window.findChild(GoToDialog)
    type_into(window, dialog.field, "999")
    assert dialog.isVisible() and "(tick 300)" in dialog.hint.text()


def test_transport_keys_do_not_steal_typing(window):
    workspace, field = show(window, SMALL), panel(window, "events").filter
    field.setFocus()
    press(window, "F", "Space", ".", "M", "Left", "End", "-")
    assert (field.text().lower(), workspace.cursor.tick, window.shell.playback.direction) == ("f .m-", 0, 0)
    press(window, "Esc", "Right")
    assert workspace.cursor.tick == 1


def test_a_view_of_the_whole_match_stays_whole_when_the_match_grows(window):
    workspace = show(window, document(kill(1)))
    workspace.edit("Add a kill", document(kill(1), kill(10)))
    window.settle()
    assert (workspace.span.start, workspace.span.end) == (0, 1200)
