"""The engine's order of starts, callbacks, late observers, streaks and the screen's queue."""

import pytest

from debugger.model.engine.flow import events as flow
from debugger.model.engine.flow.streaks import StreakEnded
from debugger.model.recording.recording import Cursor
from tests.builders import end, kill, record, start, starting

LYRA = {"format": 2}


def runs(recording):
    return [(run.tag, run.start, run.end, run.reason) for run in recording.summary().phases]


def sending(tag):
    return {"type": "message", "tag": tag}


def sent(recording):
    return [(event.tick, event.tag) for event in recording.flow_events(flow.MessageSent)]


def test_a_start_waits_while_other_actions_run_at_once():
    actions = [starting("G.B"), {"type": "end_phase", "tag": "G.A"}, sending("Said")]
    recording = record(
        start(1, "G.A"), observers=[{"when": "phase_start", "tag": "G.A", "do": actions}], **LYRA
    )
    kinds = [event.kind.name for event in recording.events_at(30)]
    assert kinds == [
        *("START", "PHASE_BEGAN", "OBSERVER", "START_WAITS", "END", "PHASE_ENDED", "MESSAGE"),
        *("START", "PHASE_BEGAN"),
    ]
    [message] = recording.flow_events(flow.MessageSent)
    assert [each.tag for each in recording.moment(Cursor(30, message.key)).flow.waiting.values()] == ["G.B"]
    assert recording.moment(Cursor(30)).flow.waiting == {}


def test_a_callback_runs_once_while_its_run_is_active_and_before_the_end_observers():
    first = {**start(0, "G.A"), "on_ended": [sending("Callback")]}
    observers = [
        {"when": "phase_end", "tag": "G.A", "do": sending("Observer")},
        {"when": "message", "tag": "Callback", "during": "G.A", "do": sending("StillActive")},
    ]
    recording = record(first, start(1, "G.B"), observers=observers, **LYRA)
    assert sent(recording) == [(30, "Callback"), (30, "StillActive"), (30, "Observer")]


def test_a_callback_runs_at_once_if_its_run_is_over_when_the_start_is_done():
    first = {**start(1, "G.A"), "on_ended": sending("Callback")}
    recording = record(first, phases={"tags": [{"tag": "G.A", "duration": 0}]}, **LYRA)
    assert [call.moment for call in recording.flow_events(flow.CallbackRan)] == ["already_ended"]


@pytest.mark.parametrize(
    ("sequencing", "heard", "siblings"), [("lyra", ["cancelled", "finished"], 2), ("simple", ["finished"], 1)]
)
def test_a_callback_that_starts_a_sibling_ends_its_run_again_under_lyra(sequencing, heard, siblings):
    observers = [
        {"when": "phase_end", "tag": "G.A", "reason": reason, "do": sending(reason)}
        for reason in ("finished", "cancelled")
    ]
    first = {**start(0, "G.A"), "on_ended": starting("G.B")}
    recording = record(first, end(1, "G.A"), phases={"sequencing": sequencing}, observers=observers, **LYRA)
    assert [tag for _, tag in sent(recording)] == heard
    assert runs(recording)[0] == ("G.A", 0, 30, "finished") and len(runs(recording)) == 1 + siblings


@pytest.mark.parametrize("sequencing", ["lyra", "simple"])
@pytest.mark.parametrize(
    "rules",
    [
        {"observers": [{"when": "phase_start", "tag": "G.A", "do": starting("G.A")}]},
        {
            "observers": [
                {"when": "phase_start", "tag": "G.A", "do": sending("M")},
                {"when": "message", "tag": "M", "do": sending("M")},
            ]
        },
    ],
)
def test_a_loop_stops_at_the_limit(sequencing, rules):
    recording = record(start(0, "G.A"), phases={"sequencing": sequencing}, **rules, **LYRA)
    assert len(runs(recording)) + len(sent(recording)) == 100
    assert len(recording.flow_events(flow.LimitReached)) == 1


def test_a_late_observer_comes_after_earlier_ones_and_a_late_score_waits_for_a_rise():
    observers = [
        {"when": "phase_end", "tag": "G.A", "registered": 2, "do": sending("Second")},
        {"when": "phase_end", "tag": "G.A", "registered": 1, "do": sending("First")},
        {"when": "score", "count": 1, "registered": 2, "do": sending("Score")},
    ]
    recording = record(start(0, "G.A"), kill(1), end(2, "G.A"), kill(9), observers=observers, **LYRA)
    assert sent(recording) == [(60, "First"), (60, "Second"), (270, "Score")]


def test_a_kill_chains_then_streaks_then_scores():
    observers = [
        {"when": "score", "count": 2, "do": sending("Score")},
        {"when": "message", "tag": "Streak", "do": sending("Streaked")},
        {"when": "message", "tag": "Accolade.DoubleKill", "do": sending("Chained")},
    ]
    recording = record(kill(1), kill(2), streaks={"tags": {"2": "Streak"}}, observers=observers, **LYRA)
    assert [tag for _, tag in sent(recording)] == ["Chained", "Streaked", "Score"]
    assert [len(awards) for awards in (recording.summary().accolades, recording.summary().streaks)] == [1, 1]


def test_any_death_ends_a_streak_whatever_the_phase():
    kills = kill(1), kill(2, None, "Ada"), kill(3), kill(4), kill(5, "Ada", "Ada")
    recording = record(*kills, streaks={"tags": {"2": "S"}}, chains={"during": "G.Never"}, **LYRA)
    assert [(ended.count, ended.by) for ended in recording.flow_events(StreakEnded)] == [
        (1, None),
        (2, "Ada"),
    ]
    assert [award.tick for award in recording.summary().streaks] == [120]


def screens(definitions, *ticks):
    chains = {"tags": {"2": "Two", "3": "Three", "4": "Four"}, "accolades": definitions}
    recording = record(kill(1), kill(2), kill(2.5), kill(3), chains=chains, **LYRA)
    states = (recording.moment(Cursor(tick)).flow for tick in ticks)
    return [
        ([s.tag for s in state.on_screen("Ada")], [s.tag for s in state.queued("Ada")]) for state in states
    ]


def test_a_new_accolade_removes_what_it_cancels_and_joins_the_back():
    definitions = [{"tag": "Two", "tags": ["Chain.Small"]}, {"tag": "Four", "cancel_tags": ["Chain"]}]
    # Three comes forward when Two goes, and gets its full 66 ticks.
    assert screens(definitions, 89, 90, 155, 156) == [
        (["Two"], ["Three"]),
        (["Three"], ["Four"]),
        (["Three"], ["Four"]),
        (["Four"], []),
    ]


def test_each_location_has_its_own_queue():
    definitions = [{"tag": "Two", "family": "F", "location": "Side"}, {"tag": "Three", "family": "F"}]
    assert screens(definitions, 90) == [(["Two", "Three"], ["Four"])]
