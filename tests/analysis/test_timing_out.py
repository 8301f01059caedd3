"""A phase that its own timer ended has timed out, whichever way the engine ended it."""

import pytest

from debugger.analysis.explain import explain_event
from debugger.analysis.systems.registry import describe, look_of
from debugger.model.engine.flow.events import PhaseChecked, PhaseEnded
from tests.builders import end, start
from tests.modes import play


def ends(*inputs, tags):
    recording = play(start(0, "G.A"), *inputs, phases={"tags": tags}, duration=9)
    return [describe(recording, ended) for ended in recording.flow_events(PhaseEnded)]


@pytest.mark.parametrize("duration", [0, 5])
@pytest.mark.parametrize(("following", "reason"), [(None, "finished"), ("G.B", "cancelled")])
def test_it_reads_calmly_and_keeps_the_engines_reason(duration, following, reason):
    recording = play(
        start(0, "G.A"), phases={"tags": [{"tag": "G.A", "duration": duration, "next": following}]}
    )
    [ended] = recording.flow_events(PhaseEnded)
    why = explain_event(recording, ended)
    assert "A timed out, at 0:" in why.headline
    assert ("is a cancellation" in why.sentences[-1]) == (reason == "cancelled")
    assert ended.reason == recording.summary().phases[0].reason == reason
    assert recording.summary().timed_out == [0]
    assert {look_of(event).colour for event in recording.flow_events(PhaseChecked, PhaseEnded)} == {"muted"}


def test_only_the_timers_own_phase_times_out():
    tags = [{"tag": "G.A", "duration": 5, "next": "G.B"}]
    assert ends(start(1, "G.A.Child"), tags=tags) == ["A timed out", "A.Child cancelled"]
    assert ends(start(1, "G.B"), tags=tags) == ["A cancelled"]
    assert ends(end(1, "G.A"), tags=tags) == ["A finished"]


def test_one_that_outlives_its_next_does_not():
    tags = [{"tag": "G.A", "duration": 1, "next": "G.A.Child"}]
    assert ends(start(5, "G.B"), tags=tags) == ["A cancelled", "A.Child cancelled"]
