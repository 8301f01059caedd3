"""Following a problem's likely fix gives a valid file without that problem."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from debugger.formats.matchfile.codec import format_document, parse_document
from tests.builders import agent, document, end, kill, sample, start, starting
from tests.qa_builders import known, problems
from tests.strategies import record_of, tags


def follow_observer_advice(tree, fix):
    observer = tree["observers"][int(re.search(r"observer (\d+)", fix)[1]) - 1]
    observer.update({"reason": "finished"} if "reason: finished" in fix else {"with_phase": True})


def move_callback_to_observer(tree, fix):
    actions = [*tree["inputs"], *(action for each in tree.get("observers", ()) for action in each["do"])]
    [carrier] = (action for action in actions if "on_ended" in action)
    observer = {"when": "phase_end", "tag": carrier["tag"], "do": carrier.pop("on_ended")}
    tree.setdefault("observers", []).append(observer | ({"reason": "finished"} if "finished" in fix else {}))


def end_first(tree, fix):
    first, second = tree["inputs"]
    tree["inputs"].insert(1, end(second["at"], first["tag"]))


def put(*path, value):
    def change(tree, fix):
        for step in path[:-1]:
            tree = tree.setdefault(step, {}) if isinstance(tree, dict) else tree[step]
        tree[path[-1]] = value

    return change


def phases(*names, **more):
    return {"tags": [{"tag": name} for name in names], **more}


def coins(**asset):
    return {"assets": {"Coin": asset}, "drops": {"Grunt": [{"asset": "Coin"}]}}


def observing(when, tag, action, **more):
    return {"when": when, "tag": tag, "do": action, **more}


TWICE = document(start(1, "G.A"), start(2, "G.A"), phases={"rule": "lyra-5.1"})
# The end's observer starts Live, whose start's observer starts Intro. Only the first can be given a reason.
RELAYED = document(
    start(1, "M.Warmup"),
    start(10, "M.Over"),
    observers=[
        observing("phase_end", "M.Warmup", starting("M.Live")),
        observing("phase_start", "M.Live", starting("M.Live.Intro")),
    ],
)
BY_CALLBACK = document({**start(0, "G.A"), "on_ended": starting("G.B")}, start(1, "G.C"), format=2)
STUBBORN = document(start(1, "G.A"), start(2, "G.B"), phases={"tags": [{"tag": "G.A", "cancellable": False}]})
BREEDING = document(
    start(0, "G.A"), observers=[observing("phase_start", "G.A", starting("G.A"), after=1)] * 2, duration=14
)
WAVES = [agent(10 * wave, 100 * wave + n) for wave in range(4) for n in range(10)]

TIMED = {"tag": "G.A", "duration": 5, "next": "G.B"}
STRANDED = document(start(0, "G.A"), phases={"tags": [TIMED, {"tag": "G.B"}, {"tag": "G.C"}]}, format=2)
ENDLESS = document(
    start(0, "G.A"),
    phases={"tags": [TIMED, {"tag": "G.B", "duration": 5, "next": "G.A"}]},
    duration=30,
    format=2,
)
MISSPELT_KIND = document(
    agent(1), observers=[{"when": "agent_death", "kind": "Grnt", "do": starting("G.A")}], format=2
)
SHORT_FIGHTS = document(
    start(0, "G.A"),
    players=["Ada", "Bo"],
    duration=60,
    traffic={"version": 2, "fights": {"end": 10, "during": "G.A"}},
    observers=[{"when": "score", "count": 99, "do": starting("G.B")}],
    format=2,
)


def end_at_a_score(tree, fix):
    tree["phases"]["tags"].append({"tag": "G.Over"})
    tree["observers"] = [{"when": "score", "count": 3, "during": "G.A", "do": starting("G.Over")}]


# A problem, a file that has it, words of its fix, and the edit that those words ask for.
FIXES = [
    (
        "unreachable-phase",
        STRANDED,
        "drag to C",
        put("phases", "tags", 1, value={**TIMED, "tag": "G.B", "next": "G.C"}),
    ),
    ("unreachable-phase", STRANDED, "Delete it", lambda tree, _: tree["phases"]["tags"].pop()),
    ("match-never-ends", ENDLESS, "to a last phase", end_at_a_score),
    ("unknown-agent-kind", MISSPELT_KIND, "Correct the kind", put("observers", 0, "kind", value="Grunt")),
    ("fights-run-out", SHORT_FIGHTS, "Raise End", put("traffic", "fights", "end", value=600)),
    ("conflicting-phases", known("bug-warmup-race"), "Make observer 1 act only", follow_observer_advice),
    ("conflicting-phases", RELAYED, "Make observer 1 act only", follow_observer_advice),
    (
        "conflicting-phases",
        STUBBORN,
        "Let A be cancelled",
        put("phases", "tags", 0, "cancellable", value=True),
    ),
    ("conflicting-phases", STUBBORN, "or end it before", end_first),
    (
        "conflicting-phases",
        document(start(1, "A"), start(2, "B"), phases={"rule": "lyra-5.0"}),
        "End A before B",
        end_first,
    ),
    ("start-undone", known("format-2/start-undone"), "Make observer 1 act only", follow_observer_advice),
    ("start-undone", BY_CALLBACK, "to an observer that acts only", move_callback_to_observer),
    ("ended-twice", known("format-2/ended-twice"), "to an observer of its end", move_callback_to_observer),
    (
        "callback-too-early",
        known("format-2/callback-too-early"),
        "to an observer of its end",
        move_callback_to_observer,
    ),
    ("stale-timer", known("bug-stale-timer"), "delay die with", follow_observer_advice),
    (
        "phase-loop",
        known("bug-phase-loop"),
        "Remove observers 2 and 3",
        lambda tree, _: tree.update(observers=tree["observers"][:1]),
    ),
    ("too-many-timers", BREEDING, "more than one new timer", lambda tree, _: tree["observers"].pop()),
    ("running-twice", TWICE, "end the first run", end_first),
    ("rule-dependent", TWICE, "before starting it again", end_first),
    (
        "undeclared-tag",
        document(start(1, "G.Plaing"), phases=phases("G.Playing")),
        "Use G.Playing",
        put("inputs", 0, "tag", value="G.Playing"),
    ),
    (
        "end-inactive",
        document(start(0, "G.A.X"), end(1, "G.A")),
        "one of its children",
        put("inputs", 1, "tag", value="G.A.X"),
    ),
    (
        "parent-not-running",
        document(start(1, "G.A.X"), phases=phases("G.A", "G.A.X")),
        "Start G.A first",
        lambda tree, _: tree["inputs"].insert(0, start(1, "G.A")),
    ),
    (
        "chain-near-limit",
        document(kill(1), kill(5.5)),
        "move it a few frames",
        put("inputs", 1, "at", value=5.3),
    ),
    (
        "missing-asset",
        document(agent(1), loot={"drops": coins()["drops"]}),
        "Define the asset",
        put("loot", "assets", "Coin", value={}),
    ),
    (
        "host-never-returns",
        document(agent(1), loot=coins(life_span=None)),
        "a LifeSpan",
        put("loot", "assets", "Coin", "life_span", value=5),
    ),
    (
        "loot-orphaned",
        document(
            *(agent(1, uid) for uid in range(3)),
            loot={**coins(), "drops": {"Grunt": [{"asset": "Coin", "attached": True}]}},
        ),
        "bDespawnWhenNoParent",
        put("loot", "drops", "Grunt", 0, "despawn_when_no_parent", value=False),
    ),
    (
        "pool-churn",
        document(*WAVES, loot={**coins(life_span=1), "pool": {"idle_life_span": 5}}),
        "by 4 s",
        put("loot", "pool", "idle_life_span", value=9),
    ),
    (
        "ownerless-order",
        document(agent(1, -1), agent(1, -1), loot=coins()),
        "different ticks",
        put("inputs", 1, "at", value=2),
    ),
    ("peers-desync", sample("desync"), "Switch on", put("loot", "pool", "sort_commands", value=True)),
]


def followed(opened, problem, follow):
    tree = json.loads(format_document(opened))
    follow(tree, problem.fix)
    return parse_document(json.dumps(tree))


@pytest.mark.parametrize(("code", "opened", "words", "follow"), FIXES, ids=[row[0] for row in FIXES])
def test_following_the_fix_removes_the_problem(code, opened, words, follow):
    found = problems(opened, code)
    assert found
    for problem in found:
        assert words in problem.fix
        assert problems(followed(opened, problem, follow), code) == []


reactions = record_of(
    when=st.sampled_from(["phase_end", "phase_end", "phase_start"]),
    tag=tags,
    match=st.sampled_from(["exact", "partial"]),
    after=st.sampled_from([0, 0, 2]),
    do=record_of(type="start_phase", tag=tags),
)


def test_advice_about_an_observer_can_always_be_followed():
    advised = []

    @given(
        st.lists(reactions, min_size=2, max_size=3),
        st.lists(tags, min_size=3, max_size=4),
        st.sampled_from([1, 2]),
    )
    def follow_all(observers, starts, version):
        opened = document(*map(start, range(4), starts), observers=observers, duration=4, format=version)
        for problem in problems(opened):
            if "Make observer" in problem.fix:
                advised.append(problem.code)
                after = problems(followed(opened, problem, follow_observer_advice), problem.code)
                assert all((other.fix, other.cursor) != (problem.fix, problem.cursor) for other in after)

    follow_all()
    assert {"conflicting-phases", "start-undone", "stale-timer"} <= set(advised)
