from typing import get_args

from hypothesis import given

from debugger.analysis.checks.breakpoints import hits_of
from debugger.analysis.explain import explain_event
from debugger.analysis.lab.scores import score_of
from debugger.analysis.lab.was_now import readings
from debugger.analysis.systems.registry import SYSTEMS, about, kinds_of, lane_marks, look_of
from debugger.model.document.checks import AccoladeBreak, Breakpoint, ProblemBreak, StreakBreak
from debugger.model.engine.engine import tuned
from debugger.model.engine.events import Kind
from debugger.model.recording.recorder import simulate
from tests.builders import kill, record
from tests.strategies import matches


def test_each_kind_of_event_and_of_breakpoint_has_one_system():
    assert sorted(kind for system in SYSTEMS for kind in kinds_of(system)) == sorted(Kind)
    assert max(Kind) < 64
    for point in set(get_args(Breakpoint)) - {ProblemBreak}:
        assert sum(issubclass(point, system.breakpoints) for system in SYSTEMS) == 1


@given(matches())
def test_every_event_has_a_reason_a_look_and_a_subject_in_the_match(match):
    recording = simulate(match)
    for event in recording.flow.events[:60]:
        assert explain_event(recording, event).sentences and look_of(event).glyph
        assert about(recording, event).player in (None, *match.players)


def streaking():
    kills = [kill(second * 10) for second in range(1, 6)]
    return record(*kills, kill(60, "Bo", "Ada"), duration=70, streaks={"tags": {"5": "Accolade.Streak.5"}})


def test_a_streak_survives_the_slider_and_is_no_penta_kill():
    before = streaking()
    moved = simulate(tuned(before.match, {"ChainTimeLimit": 2}), before)
    assert moved.flow.origin is before.flow
    assert [award.magnitude for award in moved.summary().streaks] == [5]
    score = score_of(moved)
    assert score.accolades == {} and (score.figures["rate_5"], score.figures["streak_5"]) == (0, 1)
    assert [(reading.name, reading.now) for reading in readings(before, moved) if reading.now] == [("5", 1)]


def test_a_streak_has_lane_marks_and_breakpoints():
    recording = streaking()
    assert [mark.text for mark in lane_marks(recording)["Ada"]] == ["streak 5", "streak over at 5"]
    points = AccoladeBreak("Accolade.Streak"), StreakBreak("Ada", 5), StreakBreak(at_least=6)
    assert [hits_of(point, recording).ticks.tolist() for point in points] == [[1500], [1800], []]
