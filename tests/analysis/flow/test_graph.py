import pytest

from debugger.analysis.flow.graph import flow_graph
from debugger.analysis.flow.labels import label_of
from debugger.analysis.flow.links import INPUTS
from debugger.analysis.flow.mermaid import mermaid_text
from debugger.analysis.flow.taken import taken_links
from debugger.model.basics.work import finish
from debugger.model.recording.recorder import simulate
from tests.builders import match, sample, start, starting


def on(when, tag, then, **more):
    return {"when": when, "tag": tag, "do": starting(then), **more}


def loops(*inputs, **fields):
    findings = finish(flow_graph(match(*inputs, duration=5, **fields))).findings
    return sorted(tag for tag, finding in findings.items() if finding == "instant loop")


def ways_into(tag, made):
    """The source, the label and the ticks of each link."""
    graph = finish(flow_graph(made))
    taken = finish(taken_links(simulate(made), graph.links))
    return [
        (graph.short(link.source), [phrase.text for phrase in label_of(graph, link)], taken.get(link))
        for link in graph.links
        if link.target == tag
    ]


def test_the_deathmatch_goes_by_its_timers_and_never_by_its_score():
    made = sample("deathmatch").match
    assert ways_into("GamePhase.PostGame", made) == [
        ("Playing", ["6:25"], [12_000]),
        ("Playing", ["score 75"], None),
    ]
    # Sudden death has no link of its own, but Playing's timer runs on above it.
    assert finish(flow_graph(made)).findings == {"GamePhase.PostGame.Scoreboard": "last phase"}


def test_a_tag_that_only_stands_above_phases_holds_them():
    graph = finish(flow_graph(match(start(0, "G.Wave.Fight"), start(1, "g.wave.Rest"), start(2, "G.End"))))
    assert graph.parents == {
        INPUTS: None,
        "G.Wave": None,
        "G.Wave.Fight": "G.Wave",
        "g.wave.Rest": "G.Wave",
        "G.End": None,
    }


def test_a_partial_observer_is_one_link_from_the_tag_that_it_names():
    observer = on("phase_start", "G.Play", "G.End", match="partial", after=1)
    made = match(start(0, "G.Play.A"), observers=[observer])
    assert ways_into("G.End", made) == [("Play", ["on any start", "after 1 s"], [30])]


def test_a_message_is_taken_by_the_link_of_whatever_sent_it():
    sending = {"type": "message", "tag": "Go"}
    first = {**start(0, "G.A"), "on_ended": sending}
    observers = [on("message", "Go", "G.B")]
    phases = {"tags": [{"tag": "G.A", "duration": 1}], "sequencing": "simple"}
    made = match(first, {**sending, "at": 2}, format=2, phases=phases, observers=observers)
    assert ways_into("G.B", made) == [("Any time", ["Go"], [60]), ("A", ["on end, by callback", "Go"], [30])]


def test_a_label_gives_the_name_luck_conditions_and_counts():
    observer = {
        "name": "Plant",
        "when": "agent_death",
        "kind": "Boss",
        "during": "G.A",
        "chance": 0.6,
        "after": 2,
        "random_delay": 3,
        "if": [{"type": "compare", "left": "Wins", "op": "<=", "right": 3}],
        "do": [{"type": "count", "counter": "Wins"}, starting("G.B")],
    }
    [(source, label, _)] = ways_into("G.B", match(format=2, counters={"Wins": 0}, observers=[observer]))
    assert source == "A"
    assert label == ["Plant", "Boss dies", "60% chance", "after 2 to 5 s", "if Wins ≤ 3", "Wins +1"]


def test_mermaid_nests_phases_and_keeps_names_as_text():
    observer = on("phase_start", "G.end", "G.end.<b>]`x", name='a"|%%{\nb')
    text = mermaid_text(finish(flow_graph(match(start(0, "G.end"), format=2, observers=[observer]))))
    assert text.splitlines() == [
        "flowchart LR",
        '    n0(["Inputs"])',
        '    subgraph n1 ["end"]',
        '        n1own(("end"))',
        '        n2("#60;b#62;#93;#96;x<br>last phase")',
        "    end",
        "    n0 --> n1",
        '    n1own -->|"a#34;#124;#37;#37;#123; b<br>on start"| n2',
    ]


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


def test_a_phase_that_a_score_can_still_end_is_not_marked_as_the_last():
    graph = finish(flow_graph(sample("bug-stale-timer").match))
    assert graph.findings == {"GamePhase.PostGame": "last phase"}
