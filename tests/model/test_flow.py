from itertools import islice

import pytest

from debugger.model.basics.errors import InputError
from debugger.model.basics.limits import MAX_PENDING_TIMERS
from debugger.model.basics.randomness import RandomStream, fractions
from debugger.model.basics.ticks import length_in_ticks, nearest_tick, seconds_at
from debugger.model.engine.engine import run, tuned
from debugger.model.engine.flow import context
from debugger.model.engine.flow import events as flow
from debugger.model.engine.flow.active_tags import ActiveTags
from debugger.model.engine.flow.messages import MessageBus, VerbMessage
from debugger.model.engine.flow.state import ActivePhase
from debugger.model.recording.recording import Cursor
from tests.builders import end, kill, match, record, set_value, start, starting


def runs(recording):
    return [(p.tag, p.start, p.end, p.reason) for p in recording.summary().phases]


def state(recording, tick):
    return recording.moment(Cursor(tick)).flow


@pytest.mark.parametrize(
    ("seconds", "rate", "tick"), [(0.05, 30, 2), (0.35, 10, 4), (1.0049, 100, 100), (1.005, 100, 101)]
)
def test_an_input_lands_on_the_nearest_tick_halves_up(seconds, rate, tick):
    assert nearest_tick(seconds, rate) == tick


@pytest.mark.parametrize("rate", [1, 7, 30, 144, 999, 1000])
def test_a_tick_written_as_seconds_reads_back(rate):
    for tick in range(0, 3000, 7):
        assert (
            nearest_tick(seconds_at(tick, rate), rate)
            == length_in_ticks(seconds_at(tick, rate), rate)
            == tick
        )


def test_a_child_makes_its_parent_active_without_starting_it():
    flow_state = state(record(start(0, "G.Play.Sub")), 0)
    assert [flow_state.is_phase_active(tag) for tag in ("g", "G.play", "G.Pl", "G.Play.Sub.X")] == [
        1,
        1,
        0,
        0,
    ]
    assert len(flow_state.active) == 1


def test_a_phase_that_cannot_be_cancelled_survives_but_can_finish():
    recording = record(
        start(0, "G.A"),
        start(1, "G.B"),
        end(2, "G.A"),
        phases={"tags": [{"tag": "G.A", "cancellable": False}]},
    )
    assert runs(recording) == [("G.A", 0, 60, "finished"), ("G.B", 30, None, None)]


def test_ending_finishes_only_the_runs_that_were_active_when_it_began():
    again = {"when": "phase_end", "tag": "A", "do": starting("A")}
    recording = record(
        start(0, "A"), start(1, "A"), end(2, "A"), phases={"rule": "lyra-5.1"}, observers=[again]
    )
    assert [run[2] for run in runs(recording)] == [60, 60, None, None]


def test_a_nested_start_runs_inside_the_cancellation():
    nested = {**start(1, "G.C"), "nested": [{"cancelling": "G.A", "do": starting("G.B")}]}
    assert [phase.tag for phase in state(record(start(0, "G.A"), nested), 30).active.values()] == [
        "G.B",
        "G.C",
    ]


def test_timers_fire_in_the_order_they_were_set_and_before_inputs():
    observers = [{"when": "phase_start", "tag": "A", "after": 1, "do": starting(tag)} for tag in "CB"]
    assert [run[0] for run in runs(record(start(0, "A"), start(1, "D"), observers=observers))] == list("ACBD")


def test_during_is_tested_when_a_delayed_action_would_run():
    late = {"when": "phase_start", "tag": "A", "after": 2, "during": "A", "do": starting("A.Late")}
    assert len(runs(record(start(0, "A"), observers=[late]))) == 2
    assert [run[0] for run in runs(record(start(0, "A"), start(1, "B"), observers=[late]))] == ["A", "B"]


def test_a_loop_is_cut_at_100_starts_and_the_next_input_has_a_fresh_budget():
    recording = record(
        start(0, "A"), start(1, "A"), phases={"tags": [{"tag": "A", "duration": 0, "next": "A"}]}
    )
    assert len(runs(recording)) == 200
    assert [event.tick for event in recording.flow_events(flow.LimitReached)] == [0, 30]


def test_timers_that_multiply_stop_at_their_limit():
    again = {"when": "phase_start", "tag": "A", "after": 1, "do": starting("A")}
    recording = record(start(0, "A"), observers=[again] * 25, duration=2, tick_rate=1)
    assert len(recording.flow.final.timers) == MAX_PENDING_TIMERS
    assert {event.limit for event in recording.flow_events(flow.LimitReached)} == {"timers"}


def test_a_runaway_match_is_refused(monkeypatch):
    monkeypatch.setattr(context, "MAX_FLOW_EVENTS", 1000)
    with pytest.raises(InputError, match="limit of 1,000"):
        record(start(0, "A"), phases={"tags": [{"tag": "A", "duration": 0.01, "next": "A"}]})


@pytest.mark.parametrize(
    ("phase", "last_second"),
    [({}, 35), ({"duration": 100}, 135), ({"duration": 100, "next": "A"}, 3605), ({"duration": 9999}, 3605)],
)
def test_a_match_with_no_duration_ends_30_seconds_after_its_last_input_or_timer(phase, last_second):
    assert run(match(start(5, "A"), phases={"tags": [{"tag": "A", **phase}]})).last_tick == last_second * 30


def test_tuning_holds_the_length():
    original = match(start(0, "A"), phases={"tags": [{"tag": "A", "duration": 10}]})
    result = run(tuned(original, {"a.duration": 20}))
    assert (result.last_tick, result.phases[0].end) == (1200, 600)


def test_setting_a_duration_changes_later_runs_only():
    phases = {"tags": [{"tag": "A", "duration": 2, "next": "A"}]}
    recording = record(start(0, "A"), set_value(1, "A.Duration", 1), phases=phases, duration=4)
    assert [run[1] for run in runs(recording)] == [0, 60, 90, 120]


def test_the_score_rises_after_the_accolade_and_its_observers():
    observers = [
        {"when": "score", "count": 2, "do": starting("Scored")},
        {"when": "message", "tag": "Accolade", "match": "partial", "do": starting("Awarded")},
    ]
    assert [run[0] for run in runs(record(kill(1), kill(2), observers=observers))] == ["Awarded", "Scored"]


def test_scoring_by_phase_reset_and_team():
    scoring = {"during": "Round", "reset_on": "Round", "teams": {"Red": ["Ada", "Cy"]}}
    inputs = (
        kill(1),
        start(2, "Round"),
        kill(3),
        start(4, "Round"),
        kill(5),
        kill(6, "Cy"),
        kill(7, "Cy", "Cy"),
    )
    recording = record(
        *inputs, scoring=scoring, observers=[{"when": "score", "count": 2, "do": starting("Round.Won")}]
    )
    assert [(event.score, event.outcome == "counted") for event in recording.flow_events(flow.Scored)] == [
        (0, 0),
        (1, 1),
        (1, 1),
        (2, 1),
    ]
    assert runs(recording)[-1][:2] == ("Round.Won", 180)


def test_an_accolade_carries_the_eliminations_tags():
    recording = record(kill(1), kill(2, instigator_tags=["Hero.Tank"], context_tags=["Headshot"]))
    message = recording.flow_events(flow.AccoladeAwarded)[0].message
    assert message == VerbMessage("Accolade.DoubleKill", "Ada", None, ("Hero.Tank",), ("Headshot",), 2)


def on_screen(recording, *ticks):
    return [
        next((showing.tag for showing in state(recording, tick).on_screen("Ada")), None) for tick in ticks
    ]


def test_a_newer_accolade_of_the_same_family_replaces_the_one_on_screen():
    recording = record(kill(1), kill(2), kill(3), chains={"tags": {"2": "K.Two", "3": "K.Three"}})
    assert on_screen(recording, 59, 60, 89, 90, 155, 156) == [
        None,
        "K.Two",
        "K.Two",
        "K.Three",
        "K.Three",
        None,
    ]


def test_an_accolade_of_another_family_queues():
    definitions = [
        {"tag": "K.Two", "display_time": 3},
        {"tag": "K.Three", "family": "Other", "display_time": 1},
    ]
    recording = record(
        kill(1), kill(2), kill(3), chains={"tags": {"2": "K.Two", "3": "K.Three"}, "accolades": definitions}
    )
    assert on_screen(recording, 149, 150, 179, 180) == ["K.Two", "K.Three", "K.Three", None]


def test_the_bus_matches_channels_exactly_or_partially():
    bus, heard = MessageBus(), []
    bus.listen("A", lambda message, _: heard.append("exact"))
    bus.listen("a", lambda message, _: heard.append("partial"), "partial")
    for verb in ("A.B", "AB", "A"):
        bus.broadcast(VerbMessage(verb, None), 1)
    assert heard == ["partial", "exact", "partial"]


def test_loading_appends_players_in_time_order_instigator_first():
    assert match(kill(9, "Eli", "Dee"), kill(1, "Cy", "Bo"), players=["Bo"]).players == (
        "Bo",
        "Cy",
        "Eli",
        "Dee",
    )


def test_generated_players_are_unequal_and_fight_in_bursts():
    def chains_and_scores(**fights):
        recording = record(players=list("ABCDEFGH"), traffic={"fights": {"end": 1200, **fights}})
        return len(recording.summary().accolades), sorted(recording.flow.final.scores.values())

    assert (
        chains_and_scores(burstiness=0.6, skill_spread=0)[0]
        > 1.5 * chains_and_scores(burstiness=0, skill_spread=0)[0]
    )
    even, uneven = (chains_and_scores(burstiness=0, skill_spread=spread)[1] for spread in (0, 1))
    assert sum(even) == 600 and even[-1] < 2 * even[0] and uneven[-1] > 4 * uneven[0]


def test_the_index_of_active_tags_follows_every_change():
    active = {}
    tags = ActiveTags(active)
    assert tags.allows(None) and not tags.allows("G")
    active.update({7: ActivePhase(7, "G.Play", 0), 3: ActivePhase(3, "g.PLAY", 0)})
    assert tags.runs_of("G.play") == [7, 3] and tags.runs_of("G") == []
    assert tags.allows("g") and not tags.allows("G.Pl") and not tags.allows("G.Play.Sub")
    del active[3]
    active[4] = ActivePhase(4, "G.Post", 0)
    assert tags.runs_of("G.Play") == [7] and tags.allows("G.Post")
    del active[7]
    assert not tags.allows("G.Play")


def test_draws_made_in_blocks_are_those_made_one_by_one():
    plain = RandomStream(2**32 - 5)
    assert [plain.fraction() for _ in range(5_000)] == list(islice(fractions(2**32 - 5), 5_000))


def test_a_score_observer_that_registers_late_hears_a_score_already_passed():
    late = {"when": "score", "count": 1, "registered": 3, "do": starting("Won")}
    assert runs(record(kill(1), kill(2), kill(4), observers=[late])) == [("Won", 120, None, None)]
