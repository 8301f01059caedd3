"""A log has the same stalls whether it is read at once or a few lines at a time."""

import random
import re

import pytest

from debugger.formats.importing import NO_OPTIONS
from debugger.formats.logs.worlds import scanner_for
from tests.logs import at_frame, begin, teardown, world


def stalls_of(*pieces):
    scanner = scanner_for(NO_OPTIONS)
    for piece in pieces:
        scanner.feed(piece.encode())
    return [each.stalls for each in scanner.matches]


def uneven_log(luck):
    """Frames at a changing rate, among hitches, lines without a time or a frame, and lines a little late."""
    lines = [world(rate=luck.choice((0, 30, 60))), begin(1, "A")][luck.random() < 0.2 :]
    at = 1
    frame = 30
    rate = 30
    for _ in range(300):
        roll = luck.random()
        frames = luck.choice((0, 1, 1, 5, 40))
        frame += frames
        at += frames / rate
        text = at_frame(at, frame)
        if roll < 0.03:
            at += luck.choice((0.3, 0.5, 2, 40))
        elif roll < 0.06:
            rate = luck.choice((20, 30, 60, 120))
        elif roll < 0.12:
            text = luck.choice(("no prefix\n", "an array[3][4]\n", re.sub(r"\[ *\d+\]", "", text)))
        elif roll < 0.15:
            text = at_frame(at - 0.002, frame) + text
        elif roll < 0.155:
            text = teardown(at) + world(at, rate=30) + begin(at, "A")
        lines += text.splitlines(keepends=True)
    return lines


@pytest.mark.parametrize("seed", range(30))
def test_the_stalls_do_not_depend_on_where_the_log_is_cut(seed):
    lines = uneven_log(random.Random(seed))
    whole = stalls_of("".join(lines))
    assert stalls_of(*lines) == whole
    assert stalls_of(*("".join(lines[start : start + 7]) for start in range(0, len(lines), 7))) == whole


def test_frames_faster_than_the_tick_rate_do_not_hide_a_stall():
    before = [at_frame(frame / 120, frame) for frame in range(120, 600, 10)]
    after = [at_frame(3 + frame / 120, frame) for frame in range(600, 900, 10)]
    [[stall]] = stalls_of("".join([world(rate=30), begin(0, "A"), *before, *after]))
    assert (stall.start, stall.end) == (4916, 8000)


def test_a_line_that_comes_late_is_followed_by_no_stall():
    assert stalls_of(world(rate=30), begin(5, "A"), at_frame(2, 150), at_frame(5.1, 153)) == [[]]
