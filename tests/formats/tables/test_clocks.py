import pytest

from debugger.formats.tables.sheet import UnclearTable
from tests.formats.tables.builders import read_csv, said, times

TICKS = [6400, 6720, 9024, 19200, 19392, 22016]
SECONDS = [tick / 128 for tick in TICKS]
IN_ROUND = [time - (40 if time < 100 else 140) for time in SECONDS]


def feed(folder, columns, **options):
    rows = [
        ",".join(map(str, row)) + f",Ada,V{n}" for n, row in enumerate(zip(*columns.values(), strict=True))
    ]
    return read_csv(folder, ",".join(columns) + ",killer,victim", rows, **options)[0]


@pytest.mark.parametrize(
    "columns",
    [
        {"tick": TICKS, "seconds": IN_ROUND},
        {"time": IN_ROUND, "tick": TICKS},
        {"time": list(map(int, SECONDS)), "game_tick": TICKS},
        {"tick": TICKS, "clock_time": [f"{int(115 - t) // 60}:{int(115 - t) % 60:02}" for t in IN_ROUND]},
        {"tick": TICKS, "tickRate": [128] * 6},
    ],
)
def test_ticks_take_their_rate_from_the_table(tmp_path, columns):
    found = feed(tmp_path, columns)
    match = found.document.match
    assert (times(found), match.frame_rate, match.clock_step) == (SECONDS, 128, None)
    assert "128 a second" in said(found)


def test_a_rate_that_is_given_wins_and_one_that_is_assumed_is_asked_about(tmp_path):
    found = feed(tmp_path, {"tick": TICKS, "seconds": IN_ROUND}, frame_rate=64)
    assert times(found)[0] == 100
    assert "counts 128 a second, but it is read at 64" in said(found)
    assert feed(tmp_path, {"tick": TICKS}, frame_rate=128, may_ask=True).remarks == ()
    assert "--frame-rate" in said(feed(tmp_path, {"tick": TICKS}))
    with pytest.raises(UnclearTable, match="--frame-rate"):
        feed(tmp_path, {"tick": TICKS}, may_ask=True)


def test_frames_at_no_steady_rate_give_way_to_seconds(tmp_path):
    assert (
        times(feed(tmp_path, {"frame": [10, 900, 1000, 9000, 9900, 10_000], "seconds": SECONDS})) == SECONDS
    )


def test_a_time_that_never_changes_is_not_the_clock(tmp_path):
    assert times(feed(tmp_path, {"timestamp": ["2026-01-01 10:00:00"] * 6, "seconds": SECONDS})) == SECONDS


def test_plain_numbers_that_cannot_be_seconds_are_not_read_so(tmp_path):
    found = feed(tmp_path, {"time": [61_000, 66_500, 1_200_250]})
    assert (times(found), "--time-unit ms" in said(found)) == ([61, 66.5, 1200.25], True)
    rows = [f"{3.125 + 1.25 * n},Ada,V{n % 4}" for n in range(20)]
    [found] = read_csv(tmp_path, "time,killer,victim", rows)
    assert (times(found)[:2], "--time-unit min" in said(found)) == ([187.5, 262.5], True)
    [found] = read_csv(tmp_path, "time,killer,victim", rows, time_unit="s")
    assert (times(found)[0], found.remarks) == (3.125, ())


def test_a_brief_feed_with_no_more_evidence_stays_in_seconds_with_a_warning(tmp_path):
    found = feed(tmp_path, {"time": [3.125 + 1.25 * n for n in range(20)]})
    assert (times(found)[0], "--time-unit min" in said(found)) == (3.125, True)


@pytest.mark.parametrize(
    ("columns", "seconds", "step"),
    [
        ({"time": ["0:12", "0:16"]}, [12, 16], 1),
        ({"time_ms": [12_000, 16_000]}, [12, 16], 1),
        ({"time": [12, 16.5]}, [12, 16.5], None),
        ({"minute": [3, 5]}, [180, 300], 60),
        ({"minutes": [3.1, 5]}, [186, 300], 6),
        ({"TimeSinceStart": ["PT33.25S", "PT1M2S"]}, [33.25, 62], None),
        ({"time": ["01:03:00", "01:05:00", "25:10:00"]}, [63, 65, 1510], 1),
        ({"time_left": [90.5, 88, 20]}, [1, 3.5, 71.5], None),
    ],
)
def test_a_clock_s_step_is_kept_with_the_match(tmp_path, columns, seconds, step):
    found = feed(tmp_path, columns)
    assert (times(found), found.document.match.clock_step) == (seconds, step)
    assert ("cannot decide" in said(found)) == (step is not None)
