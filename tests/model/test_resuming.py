"""Running on from a keyframe gives what a whole run does."""

from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from debugger.model.document.inputs import AgentChange, Elimination
from debugger.model.engine.events import Kind
from debugger.model.recording.recorder import simulate
from debugger.model.recording.recording import Cursor
from tests.builders import sample

DEATHMATCH = replace(sample("deathmatch").match, duration=150)
FIRST = simulate(DEATHMATCH)


@given(st.integers(0, 200), st.integers(1, 200), st.integers(0, 200))
def test_a_late_input_or_another_length_runs_as_a_whole_run_does(at, duration, seek):
    inputs = (*FIRST.match.inputs, Elimination(*FIRST.match.players[:2], at=at))
    match = replace(FIRST.match, inputs=inputs, duration=duration)
    resumed = simulate(match, FIRST)
    whole = simulate(match)
    assert resumed.flow.events == whole.flow.events
    assert (resumed.flow.passed_on, resumed.summary()) == (whole.flow.passed_on, whole.summary())
    cursor = Cursor(min(seek, duration) * match.tick_rate)
    assert resumed.moment(cursor).flow.chains == whole.moment(cursor).flow.chains


def test_the_early_events_are_not_made_again():
    longer = simulate(replace(FIRST.match, duration=160), FIRST)
    assert longer.flow is not FIRST.flow
    assert longer.flow.events[0] is FIRST.flow.events[0]


def test_a_new_agent_input_does_not_run_the_flow_again():
    kill = Elimination(*FIRST.match.players[:2], at=20)
    before = simulate(replace(FIRST.match, inputs=(*FIRST.match.inputs, kill)))
    *others, kill = before.match.inputs
    after = simulate(replace(before.match, inputs=(*others, AgentChange(1, "Grunt", at=20), kill)), before)
    assert after.flow is before.flow
    kinds = [event.kind for event in after.events_at(20 * after.match.tick_rate)]
    assert kinds.index(Kind.AGENT) < kinds.index(Kind.ELIMINATION)
