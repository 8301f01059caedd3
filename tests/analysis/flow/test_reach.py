import pytest
from hypothesis import given

from debugger.analysis.checks.problems.finding import running_case
from debugger.analysis.checks.problems.flow import flow_faults
from debugger.analysis.flow.links import ANY_TIME, INPUTS, linking, starters_of
from debugger.analysis.flow.reach import reaching
from debugger.analysis.flow.taken import taken_links
from debugger.formats.bundled import resources_folder
from debugger.formats.opening import read_matches
from debugger.model.basics.work import finish
from debugger.model.document.match import phase_spellings
from debugger.model.engine.flow.events import StartRequested
from debugger.model.recording.recorder import simulate
from tests.builders import document, end, match, start, starting
from tests.strategies import matches


def on(when, tag, *actions, **more):
    return {"when": when, "tag": tag, "do": list(actions), **more}


def sending(tag):
    return {"type": "message", "tag": tag}


def phases(*rows):
    return {"tags": [dict(zip(("tag", "duration", "next"), row, strict=False)) for row in rows]}


def ways_into(tag, *inputs, **fields):
    made = match(*inputs, format=2, **fields)
    links = starters_of(finish(linking(made, phase_spellings(made))), tag)
    return [(link.source, *(each.kind for each in link.chain)) for link in links]


def faults(made):
    return [found for found in flow_faults(finish(running_case(made, with_loot=False))) if found]


def titles(*inputs, **fields):
    return [found.title for found in faults(document(*inputs, format=2, duration=20, **fields))]


def test_a_callback_links_from_the_phase_that_ends_however_deep_it_lies():
    first = {**start(0, "G.A"), "on_ended": {**starting("G.B"), "on_ended": [sending("X"), starting("G.C")]}}
    assert ways_into("g.b", first) == [("G.A", "callback")]
    assert ways_into("G.C", first) == [("G.B", "callback")]


def test_a_message_is_followed_back_to_each_rule_that_sends_it():
    observers = [
        on("phase_end", "G.A", sending("M.One")),
        on("message", "M.One", sending("M.Two"), sending("M.One")),
        on("message", "M", starting("G.B"), match="partial"),
    ]
    assert ways_into("G.B", observers=observers) == [("G.A", *["observer"] * 2), ("G.A", *["observer"] * 3)]


def test_a_message_from_the_game_links_from_the_phase_that_listens():
    observers = [on("message", "M", starting("G.B"), during="G.A"), on("message", "M", starting("G.B"))]
    assert ways_into("G.B", observers=observers) == [("G.A", "observer"), (ANY_TIME, "observer")]


def test_inputs_that_start_one_phase_make_one_link_and_a_muted_one_makes_none():
    assert ways_into("G.A", start(0, "G.A"), start(5, "g.a")) == [(INPUTS, "input")]
    assert ways_into("G.A", {**start(0, "G.A"), "muted": True}) == []


def test_a_phase_that_only_an_unreachable_one_starts_is_unreachable_too():
    found = faults(document(start(0, "G.A"), phases=phases(("G.A",), ("G.B", 1, "G.C"))))
    assert [each.title for each in found] == ["B can never start", "C can never start"]
    assert "needs a phase that can never start" in found[1].cause


def test_an_observer_of_a_finish_needs_something_to_finish_the_phase():
    observers = [on("phase_end", "G.A", starting("G.B"), reason="finished")]
    assert titles(start(0, "G.A"), observers=observers) == ["B can never start"]
    assert titles(start(0, "G.A"), end(3, "G.A"), observers=observers) == []
    assert titles(start(0, "G.A"), observers=observers, phases=phases(("G.A", 3))) == []


def test_rounds_that_nothing_counts_never_end():
    won = {"type": "compare", "left": "Wins", "op": ">=", "right": 3}
    winning = {"when": "condition", "if": [won], "do": starting("G.End")}
    counting = on("phase_start", "G.B", {"type": "count", "counter": "Wins"})
    rules = {"phases": phases(("G.A", 1, "G.B"), ("G.B", 1, "G.A")), "counters": {"Wins": 0}}
    assert titles(start(0, "G.A"), observers=[winning], **rules) == [
        "End can never start",
        "The match never ends",
    ]
    assert titles(start(0, "G.A"), observers=[winning, counting], **rules) == []


def test_rounds_end_when_their_parent_has_a_timer():
    rounds = [("G.P.A", 1, "G.P.B"), ("G.P.B", 1, "G.P.A")]
    inputs = start(0, "G.P"), start(0, "G.P.A")
    assert titles(*inputs, phases=phases(("G.P",), *rounds)) == ["The match never ends"]
    assert titles(*inputs, phases=phases(("G.P", 9, "G.End"), *rounds)) == []


def test_a_list_of_tags_and_a_tag_that_only_groups_phases_are_no_fault():
    assert titles(start(0, "G.A"), phases=phases(("G.A",), ("G.B",))) == []
    assert titles(start(0, "G.P.A"), phases=phases(("G.P",), ("G.P.A", 1, "G.End"))) == []


def test_only_the_first_twenty_are_named():
    many = phases(("G.A", 1, "G.B"), *((f"G.P{place}",) for place in range(25)))
    assert titles(start(0, "G.A"), phases=many)[20:] == ["5 more phases can never start"]


@pytest.mark.parametrize(
    "path",
    sorted([*resources_folder().glob("*/*.match.json"), *resources_folder().glob("samples/*.log")]),
    ids=lambda path: path.name,
)
def test_no_sample_or_template_raises_an_alarm(path):
    assert faults(read_matches(path)[0].document) == []


def test_a_late_start_observer_hears_a_child_that_is_active():
    late = on("phase_start", "G.P", starting("G.P.A.Hud"), registered=5)
    assert titles(start(0, "G.P.A"), observers=[late]) == []


def test_outcomes_under_the_phase_that_chooses_between_them_end_the_match():
    outcomes = [on("message", name, starting(f"G.P.{name}"), during="G.P") for name in ("Red", "Blue")]
    assert titles(start(0, "G.P"), observers=outcomes) == []


def test_a_flow_with_too_many_links_says_that_it_was_not_checked():
    echoes = [on("message", "M", sending("M"), starting("G.A"), after=1) for _ in range(9)]
    assert titles(observers=echoes) == ["The flow was not checked"]


@given(matches())
def test_every_start_of_any_match_goes_along_a_link_that_is_open(made):
    recording = simulate(made)
    reach = finish(reaching(made, recording.schedule.spellings))
    taken = finish(taken_links(recording, reach.links))
    starts = recording.flow_events(StartRequested)
    assert sum(map(len, taken.values())) == len(starts)
    assert not {start.tag for start in starts} & set(reach.unreachable)
