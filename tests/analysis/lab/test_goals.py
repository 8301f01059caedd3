import json
import pickle
from collections import Counter
from concurrent.futures import Executor, Future
from fractions import Fraction
from html.parser import HTMLParser
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings

import debugger
from debugger.analysis.lab.batch import wait_for
from debugger.analysis.lab.goals.candidates import is_of_chains, tabulating
from debugger.analysis.lab.goals.stating import MeasuredGoal, amount_text, goal_from, parse_goal
from debugger.analysis.lab.measures import measure_named, measures_for
from debugger.analysis.lab.population import Member, reseeded
from debugger.formats.bundled import sample_path
from debugger.model.basics.errors import InputError
from debugger.model.document.lab import Goal
from tests.analysis.lab.cases import chain_matches
from tests.builders import agent, document, kill, sample, set_value, start

LOOT = {"assets": {"Coin": {"life_span": 2}}, "drops": {"Grunt": [{"asset": "Coin"}]}}
MEASURES = measures_for([Member("", document().match)], 1024)


def gaps(**more):
    """Gaps of 1, 3, 2 and 6 s for Ada, and of 5 s for Bo."""
    return document(*map(kill, (1, 2, 5, 7, 13)), kill(20, "Bo", "Cy"), kill(25, "Bo", "Cy"), **more)


def waves(*inputs, loot=LOOT, **more):
    """Waves of 3, 6 and 9 drops, 20 s apart."""
    deaths = (agent(20 * wave, uid) for wave in (1, 2, 3) for uid in range(3 * wave))
    return document(*deaths, *inputs, loot=loot, duration=120, **more)


def counted_from_a_run(opened, limit):
    """The chain figures of one match, from what `run --json` prints."""
    awards = debugger.simulate(opened, {"ChainTimeLimit": limit})["accolades"]
    medals = Counter(award["player"] for award in awards)
    # Each player is cut into five, so that a fifth of them is a whole number of pieces.
    pieces = sorted((medals[player] for player in opened.match.players for _ in range(5)), reverse=True)
    top = Fraction(sum(pieces[: len(opened.match.players)]), 5)
    return Counter(award["magnitude"] for award in awards), len(awards), top


@pytest.mark.parametrize(
    ("text", "goal"),
    [
        ("rate_2>=15%", Goal("rate_2", "at least", 0.15)),
        ("RATE_2 about 0.7% ± 0.1%", Goal("rate_2", "about", 0.007, 0.001)),
        ("count_3=1+-0.25", Goal("count_3", "about", 1, 0.25)),
        ("top_fifth_share under 0.5", Goal("top_fifth_share", "under", 0.5)),
        ("Peak bytes at most 1.5 MiB", Goal("peak_bytes", "at most", 1572864)),
    ],
)
def test_a_goal_is_read_as_people_write_it_and_its_number_reads_back(text, goal):
    assert parse_goal(text, MEASURES) == goal
    measure = measure_named(MEASURES, goal.figure)
    assert goal_from(measure, goal.aim, amount_text(goal.value, measure)).value == goal.value


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("rate_2", "FIGURE AIM NUMBER"),
        ("rate_2 >= 15", "write it as 15% or 0.15"),
        ("created <= 5%", "not measured in percent"),
        ("created <= nan", "not a number"),
        ("created <= 1+-1", "only 'about'"),
        ("craeted <= 5", "created"),
        ("peak_bytes < 999999999999999 GiB", "at most"),
    ],
)
def test_a_bad_goal_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_goal(text, MEASURES)


def test_a_figure_exactly_on_a_bound_meets_all_but_the_strict_aims():
    texts = ">=0.7%", "<=0.7%", "=0.2%", "=1.2%", "<0.7%", ">0.7%"
    met = [
        MeasuredGoal(parse_goal(f"rate_2{text}", MEASURES), MEASURES[0]).is_met(7 / 1000) for text in texts
    ]
    assert met == [True] * 4 + [False] * 2


def test_every_range_of_a_rate_that_rises_and_falls_is_found():
    answer = debugger.solve([gaps()], ["rate_2 at least 25%"])
    assert answer["ranges"] == {"ChainTimeLimit": [[2, 2.99], [5, 30]]}
    assert answer["met"] and answer["values"] == {"ChainTimeLimit": 5}
    assert debugger.solve([gaps()], ["rate_2 about 14%"])["values"] == {"ChainTimeLimit": 4.5}


def test_a_near_answer_is_not_given_up_for_a_rounder_one_far_away():
    # Ada's two doubles join into one chain at 3.05 s, and Bo gets his at 20 s.
    kills = *map(kill, (1, 4.01, 7.06, 10.07)), kill(1, "Bo", "Cy"), kill(21, "Bo", "Cy")
    answer = debugger.solve([document(*kills, tick_rate=100)], ["count_2 about 2+-0"])
    assert answer["ranges"] == {"ChainTimeLimit": [[3.01, 3.04], [20, 30]]}
    assert answer["values"] == {"ChainTimeLimit": 3.04}


@settings(max_examples=25)
@given(chain_matches())
def test_figures_read_off_the_curve_equal_those_of_full_runs(played):
    members = [Member("", played), Member("other", gaps().match)]
    measures = list(filter(is_of_chains, measures_for(members)))
    axes = {"ChainTimeLimit": [0, 0.5, 1, 2, 3.3, 6, 30]}
    quick = wait_for(tabulating(members, measures, axes))
    full = wait_for(tabulating(members, measures, axes | {"PoolMinimum": [0]}))
    for measure in measures:
        assert np.array_equal(quick.figures[measure.key], full.figures[measure.key][:, 0], equal_nan=True), (
            measure.key
        )


def test_three_goals_at_once_hold_in_a_count_made_from_plain_runs():
    opened = sample("deathmatch")
    documents = [type(opened)(member.match) for member in reseeded([Member("", opened.match)], 3)]
    goals = ["rate_2 about 20%+-2%", "count_3 at most 15", "top_fifth_share under 60%"]
    answer = debugger.solve(documents, goals)
    lengths, medals, tops = zip(
        *(counted_from_a_run(d, answer["values"]["ChainTimeLimit"]) for d in documents), strict=True
    )
    kills = 3 * debugger.sweep(documents, {"PoolMinimum": [0]})["rows"][0]["figures"]["kills"]["value"]
    expected = [
        sum(n[2] for n in lengths) / kills,
        sum(n[3] for n in lengths) / 3,
        float(sum(tops) / sum(medals)),
    ]
    assert [goal["after"]["value"] for goal in answer["goals"]] == pytest.approx(expected)
    assert answer["met"] and 0.18 <= expected[0] <= 0.22 and expected[1] <= 15 and expected[2] < 0.6
    assert not answer["goals"][1]["before"]["value"] <= 15


def test_a_conflict_names_its_goals_alone_and_the_compromise_misses_least():
    goals = ["count_5 at least 1", "kills at least 1", "medals at most 2", "rate_2 at least 50%"]
    answer = debugger.solve([gaps()], goals)
    assert not answer["met"] and answer["conflicts"] == [[3], [0, 2]]

    def missed(limit):
        lengths, medals, _ = counted_from_a_run(gaps(), limit)
        return max(0, 1 - lengths[5]) + max(0, medals - 2) / 2 + (0.5 - lengths[2] / 7) / 0.5

    assert missed(answer["values"]["ChainTimeLimit"]) == min(map(missed, range(8)))


def test_a_budget_gives_the_setting_with_the_fewest_idle_hosts_within_it():
    vary = {"PoolIdleLifeSpan": [0, 5, 20, 60], "PoolMinimum": [0, 3, 6, 9]}
    answer = debugger.solve([waves()], ["created at most 12"], vary)
    runs = [
        debugger.simulate(waves(), dict(zip(vary, both, strict=True)))["pool"]
        for both in product(*vary.values())
    ]
    least = min(pool["idle_host_ticks"] for pool in runs if pool["created"] <= 12)
    assert debugger.simulate(waves(), answer["values"])["pool"]["idle_host_ticks"] == least
    assert any("projectiles probably share" in line for line in answer["assumptions"])


def test_a_worst_tick_budget_that_is_already_met_never_costs_more_creations():
    horde = sample("horde")
    now = debugger.sweep([horde], {"PoolPrewarm": [0]})["rows"][0]
    worst = now["figures"]["worst_tick_created"]["value"]
    answer = debugger.solve([horde], [f"worst_tick_created at most {worst}"])
    after = debugger.simulate(horde, answer["values"])["pool"]
    assert (
        after["created"] <= now["pool"]["created"]
        and after["idle_host_ticks"] <= now["pool"]["idle_host_ticks"]
    )


def test_prewarm_is_used_only_where_a_budget_needs_it_and_peak_bytes_can_forbid_it():
    assert debugger.solve([waves()], ["worst_tick_created <= 3"])["values"]["PoolPrewarm"] == 0
    assert debugger.solve([waves()], ["worst_tick_created <= 0"])["values"]["PoolPrewarm"] == 9
    vary = {"PoolPrewarm": [0, 20], "PoolMinimum": [20]}
    answer = debugger.solve(
        [waves()], ["worst_tick_created <= 0", "peak_bytes < 10 KiB"], vary, host_bytes=1024
    )
    assert answer["conflicts"] == [[0, 1]]
    with pytest.raises(InputError, match="size of a host"):
        debugger.solve([waves()], ["peak_bytes < 10 KiB"])


def test_chain_and_pool_goals_are_solved_together_and_pacing_can_be_a_goal():
    both = waves(*map(kill, (1, 7)))
    answer = debugger.solve([both], ["count_2 >= 1", "created <= 9"])
    run = debugger.simulate(both, answer["values"])
    assert (len(run["accolades"]), run["pool"]["created"]) == (1, 9)
    paced = document(start(0, "A"), phases={"tags": [{"tag": "A", "duration": 10, "next": "B"}]}, duration=60)
    assert debugger.solve([paced], ["seconds_in.A about 17+-0"], {"A.Duration": []})["values"] == {
        "A.Duration": 17
    }


def test_an_answer_says_what_it_rests_on():
    def said(opened, goal):
        return " ".join(debugger.solve([opened], [goal])["assumptions"])

    long_lived = waves(loot=LOOT | {"assets": {"Coin": {"life_span": 10}}})
    assert "Release is really “once spawned”, Hosts created is" in said(long_lived, "created <= 9")
    assert "assumed" not in said(document(agent(1), loot=LOOT, duration=1), "created <= 1")
    assert "from 0:10 on" in said(waves(set_value(10, "PoolMinimum", 1)), "created <= 9")
    assert "too coarse to be sure" in said(gaps(clock_step=1, format=2), "rate_2 at least 25%")


def test_a_limit_that_gives_no_medals_does_not_pass_for_a_fair_share_of_them():
    answer = debugger.solve([gaps()], ["top_fifth_share under 10%"])
    assert not answer["met"] and answer["values"]["ChainTimeLimit"] >= 1
    assert not debugger.solve([document(kill(1))], ["top_fifth_share under 50%"])["met"]


class Elsewhere(Executor):
    """Sends each task and its result through pickle, as a cluster does."""

    tasks = 0

    def submit(self, function, *arguments):
        self.tasks += 1
        function, arguments = pickle.loads(pickle.dumps((function, arguments)))
        future = Future()
        future.set_result(pickle.loads(pickle.dumps(function(*arguments))))
        return future


def test_an_executor_gives_the_same_answer():
    asked = [waves(*map(kill, (1, 7)))], ["count_2 >= 1", "created <= 9"]
    executor = Elsewhere()
    assert debugger.solve(*asked, executor=executor) == debugger.solve(*asked) and executor.tasks > 3


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags = Counter()
        self.attributes = set()
        self.texts = []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags[tag] += 1
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, text):
        self.texts.append(text)


def test_a_proposal_stands_alone_and_users_text_stays_text(tmp_path):
    nasty = '</title><script src="x">名'
    chains = {"accolades": [{"tag": "Accolade.DoubleKill", "name": nasty}]}
    debugger.solve([gaps(name=nasty, chains=chains)], ["rate_2 at least 25%"], proposal=tmp_path / "p.html")
    page = Page(tmp_path / "p.html")
    assert not page.tags["script"] and not page.attributes & {"src", "href"} and page.tags["polyline"]
    for text in (
        f"{nasty}, share of kills",
        "ChainTimeLimit 5 s, was 4.5 s",
        "14.3%",
        "28.6%",
        "It meets 1 of 1 goal.",
        "5.000000",
    ):
        assert text in page.texts
    assert any("acted the same" in text for text in page.texts)


def test_the_command_reports_fails_on_a_conflict_and_reads_saved_goals(matchscope, tmp_path):
    path = tmp_path / "gaps.match.json"
    debugger.save(gaps(lab={"goals": [{"figure": "rate_2", "aim": "at least", "value": 0.25}]}), path)
    status, out, _ = matchscope("goals", path, "--proposal", tmp_path / "p.html")
    assert status == 0 and "ChainTimeLimit 5 s, was 4.5 s" in out and "2 to 2.99 s and 5 to 30 s" in out
    assert str(tmp_path) not in (tmp_path / "p.html").read_text("utf-8")
    status, out, _ = matchscope("goals", path, "--goal", "rate_2>50%", "--goal", "born>0")
    assert status == 1 and "The nearest is 28.6%" in out and "nothing that was varied moves it" in out
    _, out, _ = matchscope("goals", path, "--json", "--vary", "chaintimelimit=1,2")
    assert json.loads(out)["values"] == {"ChainTimeLimit": 2}
    assert "top_fifth_share" in matchscope("goals", path, "--figures")[1]
    assert matchscope("goals", path, "--proposal", path)[0] == 2
    status, _, errors = matchscope("goals", sample_path("horde"))
    assert status == 2 and "--goal" in errors
