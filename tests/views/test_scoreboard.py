"""The scoreboard, and teams and lives on the lanes."""

from PySide6.QtCore import QRect

from debugger.model.document.document import Document
from debugger.views.kit.theme import current_theme
from tests.builders import kill, show, start
from tests.driving import click, panel, pixels_of, press, rows_of, why
from tests.modes import count, mode, on_start


def skirmish():
    return Document(
        mode(
            start(0, "G.Live"),
            kill(2, "Ada", "Di"),
            kill(3, "Zed", "Bo"),
            duration=30,
            players=["Ada", "Di", "Zed", "Bo"],
            scoring={"teams": {"Red": ["Ada", "Bo"], "Blue": ["Di"]}},
            lives={"respawn_after": 5},
            counters={"Rounds": 0},
            phases={"tags": [{"tag": "G.Live", "duration": 10, "next": "G.Live"}]},
            observers=[on_start("G.Live", count("Rounds"))],
        )
    )


def test_it_shows_teams_lives_and_counters_at_the_cursor(window):
    workspace = show(window, skirmish())
    workspace.seek(40)
    board = panel(window, "scoreboard")
    assert rows_of(board.players) == [
        "Red   1 alive   1",
        "Ada   1   0",
        "Bo   back in 4 s   0   1",
        "Blue   0 alive   0",
        "Di   back in 3 s   0   1",
        "No team   1 alive",
        "Zed   1   0   1",
    ]
    assert (rows_of(board.counters), board.caption) == (["Rounds   1"], "Live · run 1 · 0:06 left")
    workspace.seek(105)
    window.settle()
    assert rows_of(board.players)[3:5] == ["Blue   1 alive   0", "Di   0   1"]
    assert (rows_of(board.counters), board.caption) == (["Rounds   2"], "Live · run 2 · 0:10 left")


def test_its_rows_ask_why_and_the_keys_pass_a_teams_row(window):
    workspace = show(window, skirmish())
    workspace.seek(105)
    board = panel(window, "scoreboard")
    click(window, board.counters.viewport(), board.counters.row_centre(0))
    assert why(window).startswith("Rounds is 2, at 0:10 (tick 100).")
    click(window, board.players.viewport(), board.players.row_centre(2))
    assert workspace.focus.player == "Bo"
    board.players.setFocus()
    press(window, "Down")
    press(window, "Down")
    assert workspace.focus.player == "Di"


def test_lanes_are_grouped_by_team_and_hatched_while_their_player_is_dead(window):
    workspace = show(window, skirmish())
    workspace.seek(300)
    timeline = panel(window, "chains").timeline
    assert timeline.players == ["Ada", "Bo", "Di", "Zed"]
    assert pixels_of(timeline.viewport(), current_theme().red) > timeline.pitch

    def colours_at(player, tick):
        top = timeline.lane_top(timeline.players.index(player))
        image = timeline.viewport().grab(QRect(round(timeline.axis().x(tick)), top + 4, 8, 8)).toImage()
        return len({image.pixel(x, y) for x in range(8) for y in range(8)})

    assert colours_at("Di", 42) > colours_at("Di", 82) == colours_at("Ada", 42) == 1
