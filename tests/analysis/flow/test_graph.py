import pytest

from debugger.analysis.timeline.flow_graph import INPUTS, flow_graph, taken_links
from debugger.model.basics.work import finish
from debugger.model.recording.recorder import simulate
from tests.builders import record, sample, start, starting


def on(when, tag, then, **more):
    return {"when": when, "tag": tag, "do": starting(then), **more}


def loops(*inputs, **fields):
    findings = finish(flow_graph(record(*inputs, duration=5, **fields))).findings
    return sorted(tag for tag, finding in findings.items() if finding == "instant loop")


def test_the_deathmatch_goes_by_its_timers_and_never_by_its_score():
    recording = simulate(sample("deathmatch").match)
    graph = finish(flow_graph(recording))
    taken = finish(taken_links(recording, graph.links))
    to_post_game = [
        link for link in graph.links if link.target == "GamePhase.PostGame" and not link.is_inherited
    ]
    assert [(link.label, taken.get(link)) for link in to_post_game] == [("385 s", 12_000), ("score 75", None)]
    assert graph.columns[:2] == [[INPUTS], ["GamePhase.Warmup"]]
    # Sudden death has no link of its own, but Playing's timer runs on above it.
    assert graph.findings == {"GamePhase.PostGame.Scoreboard": "dead end"}


def test_a_phase_that_only_an_unreachable_one_or_a_muted_input_starts_is_unreachable():
    phases = {"tags": [{"tag": "G.B", "duration": 1, "next": "G.C"}, {"tag": "G.A", "next": "G.B"}]}
    recording = record(start(0, "g.a"), {**start(1, "G.B"), "muted": True}, phases=phases)
    assert finish(flow_graph(recording)).findings == {
        "G.A": "dead end",
        "G.B": "unreachable",
        "G.C": "unreachable",
    }


def test_a_partial_observer_links_from_each_tag_it_hears_and_is_taken_from_one():
    observer = on("phase_start", "G.Play", "G.End", match="partial", after=1)
    recording = record(start(0, "G.Play.A"), phases={"tags": [{"tag": "G.Play.B"}]}, observers=[observer])
    links = finish(flow_graph(recording)).links
    taken = finish(taken_links(recording, links))
    assert {link.source: link in taken for link in links if link.target == "G.End"} == {
        "G.Play": False,
        "G.Play.A": True,
        "G.Play.B": False,
    }


@pytest.mark.parametrize("inputs", [[], [start(1, "G.A")]])
def test_an_instant_loop_is_found_whether_or_not_the_match_enters_it(inputs):
    observers = [on("phase_start", "G.A", "G.B"), on("phase_start", "G.B", "G.A")]
    assert loops(*inputs, observers=observers) == ["G.A", "G.B"]
    assert loops(*inputs, phases={"tags": [{"tag": "G.A", "duration": 0, "next": "G.A"}]}) == ["G.A"]


def test_a_cycle_through_a_timer_or_an_end_that_never_comes_is_no_loop():
    assert not loops(observers=[on("phase_start", "G.A", "G.B"), on("phase_start", "G.B", "G.A", after=1)])
    assert not loops(observers=[on("phase_end", "G.A", "G.B"), on("phase_end", "G.B", "G.A")])


def test_whether_a_cancellation_loops_depends_on_the_rule():
    observers = [on("phase_start", "A", "B"), on("phase_end", "A", "A", reason="cancelled")]
    assert "A" in loops(observers=observers)
    assert not loops(observers=observers, phases={"rule": "lyra-5.0"})
