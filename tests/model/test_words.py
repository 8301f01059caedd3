"""How times and choices read."""

import pytest

from debugger.model.basics.wording import clock, clock_and_tick, parse_position, seconds
from debugger.model.document.document import Document
from debugger.model.document.shapes import fields_of, record_shape


@pytest.mark.parametrize(
    ("tick", "rate", "text"),
    [
        (0, 30, "0:00"),
        (300, 30, "0:10"),
        (361, 30, "0:12.033"),
        (9006, 30, "5:00.2"),
        (339_000, 1000, "5:39"),
        (6000, 1, "100:00"),
    ],
)
def test_a_time_reads_as_minutes_and_seconds_and_can_be_typed_back(tick, rate, text):
    assert clock(tick, rate) == text
    assert parse_position(text, rate) == tick


def test_a_tick_stands_beside_its_time():
    assert clock_and_tick(9006, 30) == "5:00.2 (tick 9,006)"


def test_a_length_reads_as_a_clock_from_a_minute_up():
    assert [seconds(value) for value in (4.5, 59, 60, 1200)] == ["4.5 s", "59 s", "1:00", "20:00"]


def choice_shapes():
    shapes = [record_shape(Document)]
    seen = set()
    while shapes:
        shape = shapes.pop()
        shapes += filter(None, (shape.item, shape.key))
        for record in set(shape.records) - seen:
            seen.add(record)
            shapes += [field.shape for field in fields_of(record).values()]
        if shape.form == "choice":
            yield shape


def test_no_choice_of_the_schema_shows_as_a_code():
    shown = {shape.words_for(choice) for shape in choice_shapes() for choice in shape.choices}
    assert {"when loot is gone", "is at most", "starts", "AtSelf"} <= shown
    assert [words for words in shown if set(words) & set("_<>=!-") or words.isdigit()] == []
