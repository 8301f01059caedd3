import random

import pytest

from tests.formats.tables.builders import kills, read_csv, said

RED = ["R1", "R2", "R3"]
BLUE = ["B1", "B2", "B3"]


def game(seed, length=1500):
    """Kills between the same two teams, in time order."""
    draw = random.Random(seed)
    moments = sorted(draw.sample(range(10, length, 5), 40))
    return [(moment + 0.25, *map(draw.choice, draw.sample([RED, BLUE], 2))) for moment in moments]


def lines(played, *more):
    return [",".join(map(str, (*kill, *more))) for kill in played]


def games(folder, rows, more="", **options):
    return [kills(found) for found in read_csv(folder, f"time,killer,victim{more}", rows, **options)]


ORDERS = {
    "time": lambda played: played,
    "team": lambda played: sorted(played, key=lambda kill: kill[1][0]),
    "killer": lambda played: sorted(played, key=lambda kill: kill[1]),
    "victim": lambda played: sorted(played, key=lambda kill: kill[2]),
    "round and killer": lambda played: sorted(played, key=lambda kill: (kill[0] // 120, kill[1])),
    "newest first": lambda played: played[::-1],
    "one row late": lambda played: [*played[1:30], played[0], *played[30:]],
    "one row early": lambda played: [*played[:5], played[-1], *played[5:-1]],
    "none": lambda played: random.Random(1).sample(played, len(played)),
}


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("order", ORDERS)
def test_one_game_stays_one_in_any_order(tmp_path, order, seed):
    assert games(tmp_path, lines(ORDERS[order](game(seed)))) == [game(seed)]


@pytest.mark.parametrize("seed", range(0, 24, 3))
@pytest.mark.parametrize("order", ["time", "team", "newest first", "round and killer"])
def test_games_are_parted_where_the_clock_restarts(tmp_path, order, seed):
    played = [game(seed), game(seed + 1, 900), game(seed + 2)]
    assert games(tmp_path, [line for one in played for line in lines(ORDERS[order](one))]) == played


def test_a_short_game_is_parted_from_a_long_one(tmp_path):
    played = [game(1, 400), game(3, 2400), game(5, 400)]
    assert games(tmp_path, [line for one in played for line in lines(one)]) == played


def test_parting_is_said_and_can_be_turned_off(tmp_path):
    rows = lines(game(1) + game(2))
    assert "starts again at line 42" in said(read_csv(tmp_path, "time,killer,victim", rows)[1])
    assert len(games(tmp_path, rows, columns={"match": ""})) == 1


@pytest.mark.parametrize("title", ["Address", "map_name", "demo", "series", "game_num"])
def test_a_column_parts_games_even_when_their_rows_are_mixed(tmp_path, title):
    rows = sorted(
        lines(game(1), "m", "a") + lines(game(2), "m", "b"), key=lambda row: float(row.split(",")[0])
    )
    assert sorted(games(tmp_path, rows, f",match_id,{title}")) == sorted([game(1), game(2)])


def test_rounds_are_parted_only_if_each_has_its_own_clock(tmp_path):
    def rows(played, clock):
        return [f"{clock(time)},{killer},{victim},{time // 300:.0f}" for time, killer, victim in played]

    assert games(tmp_path, rows(game(1), float), ",round") == [game(1)]
    assert games(tmp_path, rows(game(1) + game(2), float), ",round") == [game(1), game(2)]
    assert len(games(tmp_path, rows(game(1), lambda time: time % 300), ",round")) == 5
    assert len(games(tmp_path, rows(game(1) + game(2), lambda time: time % 300), ",round")) == 10
