"""Any simulated match, written out as the log that a game would leave, keeps its own rules."""

import json
import math
import re
import tempfile
from pathlib import Path

from hypothesis import assume, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from debugger.analysis.checks.problems.finding import finding, running_case
from debugger.formats.matchfile.codec import parse_document
from debugger.model.basics.work import finish
from debugger.model.document.document import Document
from debugger.model.engine.flow import events as flow
from debugger.model.engine.flow.stage import FlowStage
from debugger.model.engine.scheduling import scheduling
from debugger.model.recording.recorder import simulate
from tests import logs
from tests.builders import document
from tests.strategies import comparisons, matches, one_of, record_of, tags

AGAINST_THE_RULES = ("phase-overdue", "phase-unexpected", "accolade-missing", "accolade-unexpected")


def written(recording, clock=float):
    """The log's lines, each with its event. `clock` gives the log's time for the game's."""
    rate = recording.match.tick_rate
    lines = [(None, logs.world())]
    for event in recording.flow.events:
        at = clock(event.tick / rate)
        match event:
            case flow.StartRequested():
                text = logs.line(at, f"LogLyraGamePhase: Beginning Phase '{event.tag}' (P_C_0)")
            case flow.PhaseChecked() if event.verdict != "kept":
                text = logs.line(at, f"LogLyraGamePhase: \tEnding Phase '{event.tag}' (Default__P_C)")
            case flow.CallbackRan() if event.moment == "ending":
                # The ability logs its end before its callback runs.
                text = logs.line(at, f"LogLyraGamePhase: Ended Phase '{event.tag}' (P_C_0)")
            case flow.PhaseEnded() if not has_called_back(event, lines):
                text = logs.line(at, f"LogLyraGamePhase: Ended Phase '{event.tag}' (P_C_0)")
            case flow.Eliminated(kill=kill):
                named = {"Instigator": kill.instigator, "Target": kill.target}
                fields = ",".join(f"{role}={logs.player(name)}" for role, name in named.items() if name)
                text = logs.message(at, "Lyra.Elimination.Message", fields or "Magnitude=1.000000")
            case flow.AccoladeAwarded(message=message):
                text = logs.accolade(at, message.verb, message.magnitude, message.instigator)
            case _:
                continue
        lines.append((event, text))
    return [*lines, (None, logs.teardown(clock(recording.last_tick / rate)))]


def has_called_back(end, lines):
    return any(isinstance(event, flow.CallbackRan) and event.run == end.run for event, _ in lines)


def problems_in(lines, match, codes=AGAINST_THE_RULES):
    with tempfile.TemporaryDirectory() as folder:
        [found] = logs.read(Path(folder), *(text for _, text in lines), rules=Document(match))
    return finish(finding(finish(running_case(found.document, with_loot=False)), codes))


def is_worth_writing(match):
    """A match that runs away, or that ends a run twice, is at fault by its own rules."""
    stage = FlowStage(match, finish(scheduling(match)))
    is_over = stage.run(round(match.duration * match.tick_rate), 2_000)
    kinds = set(map(type, stage.context.events))
    return is_over and flow.StartRequested in kinds and not kinds & {flow.LimitReached, flow.PhaseEndedAgain}


starts = record_of(type="start_phase", tag=tags)
steps = st.one_of(
    starts,
    starts,
    record_of(type="end_phase", tag=tags),
    record_of(type="count", counter="Wins", add=one_of(1, 1, -1)),
    record_of(type="count", counter="Wins", to=0),
    record_of(type="message", tag="Signal"),
    record_of(type="start_phase", tag=tags, on_ended=starts | record_of(type="count", counter="Wins")),
)
conditions = st.one_of(
    comparisons,
    record_of(
        type="compare", left=one_of("Score.Red", "Alive.Blue"), op=one_of("==", ">="), right=one_of(0, 2)
    ),
    record_of(type="phase", tag=tags, active=st.booleans()),
)
common = {
    "do": st.lists(steps, min_size=1, max_size=2),
    "after": one_of(0, 0, 0.5, 3, 7),
    "during": st.none() | st.none() | tags,
    "registered": one_of(None, None, None, 6),
    "chance": one_of(None, None, None, 0.5),
    "random_delay": one_of(None, None, None, 4),
    "if": st.lists(conditions, max_size=1),
}
observers = st.one_of(
    record_of(
        when="phase_start", tag=tags, match=one_of("exact", "partial"), with_phase=st.booleans(), **common
    ),
    record_of(when="phase_end", tag=tags, reason=one_of(None, "finished", "cancelled"), **common),
    record_of(when="message", tag=one_of("Signal", "Accolade.DoubleKill"), **common),
    record_of(when="score", count=st.integers(1, 4), **common),
    record_of(when="condition", **common | {"if": st.lists(conditions, min_size=1, max_size=2)}),
)
modes = record_of(
    format=2,
    tick_rate=10,
    duration=40,
    seed=st.integers(0, 9),
    players=["Ada", "Bo", "Cy"],
    counters={"Wins": 0},
    streaks={"tags": {"3": "Accolade.Streak.3"}},
    scoring=record_of(teams={"Red": ["Ada"], "Blue": ["Bo", "Cy"]}, reset_on=st.none() | tags),
    lives=record_of(respawn_after=one_of(0, 4, None), respawn_on=st.none() | tags),
    phases=record_of(
        sequencing=one_of("lyra", "lyra", "simple"),
        rule=one_of("strict", "lyra-5.1", "lyra-5.0"),
        tags=st.lists(
            record_of(tag=tags, duration=one_of(None, 0, 3, 5, 8), next=st.none() | tags | tags),
            min_size=2,
            unique_by=lambda phase: phase["tag"],
        ),
    ),
    observers=st.lists(observers, min_size=1, max_size=5),
    traffic=one_of({}, {"fights": {"end": 40, "kills_per_minute": 30}}),
    inputs=st.lists(record_of(at=st.integers(1, 20), type="start_phase", tag=tags), min_size=1, max_size=3),
).map(lambda tree: parse_document(json.dumps(tree)).match)


def as_found(recording, state, share):
    """The log as it may reach QA. `share` says how much of it is there."""
    lines = written(recording, lambda at: at + 0.12 * math.sin(at * 7) * (state == "jittery") * min(at, 1))
    starts = places_of(lines, flow.StartRequested)
    if state == "growing":
        return lines[: max(starts[0] + 1, round(len(lines) * share))]
    if state == "pasted":
        tick = lines[starts[int(share * (len(starts) - 1))]][0].tick
        return [each for each in lines[1:] if each[0] is None or each[0].tick >= tick]
    if state == "bare":
        return [(event, re.sub(r"^\[.*?\]\[.*?\]", "", text)) for event, text in lines]
    return lines


states = one_of("whole", "whole", "jittery", "growing", "pasted", "bare")


@settings(max_examples=100)
@given(matches() | modes, states, st.floats(0, 1))
def test_a_log_written_from_a_match_keeps_its_rules(match, state, share):
    assume(is_worth_writing(match))
    recording = simulate(match)
    problems = problems_in(as_found(recording, state, share), match)
    assert [problem.cause for problem in problems if state != "pasted" or problem.severity == "error"] == []


@st.composite
def ladders(draw):
    """A few rounds in which each phase is bound to lead to the next, in one way or another."""
    names = [f"G.P{place}" for place in range(draw(st.integers(2, 5)))]
    phases, observers = [], []
    for name, following in zip(names, [*names[1:], "G.Last"], strict=True):
        wait = draw(st.integers(4, 20))
        do = {"type": "start_phase", "tag": following}
        phase = {"tag": name}
        match draw(one_of("timer", "delay", "end", "watch")):
            case "timer":
                phase |= {"duration": wait, "next": following}
            case "delay":
                late = {"after": wait, "with_phase": draw(st.booleans()), "during": draw(one_of(None, name))}
                observers.append({"when": "phase_start", "tag": name, "do": do, **late})
            case "end":
                phase["duration"] = wait
                observers.append({"when": "phase_end", "tag": name, "reason": "finished", "do": do})
            case "watch":
                observers.append({"when": "condition", "during": name, "after": wait, "do": do})
        phases.append(phase)
    rounds = draw(st.integers(1, 3))
    observers.append({"when": "phase_start", "tag": "G.Last", "do": {"type": "count", "counter": "Round"}})
    for op, following in (("<", "G.P0"), (">=", "G.Over")):
        test = {"type": "compare", "left": "Round", "op": op, "right": rounds}
        do = {"type": "start_phase", "tag": following}
        observers.append({"when": "phase_start", "tag": "G.Last", "after": 5, "if": [test], "do": do})
    return document(
        {"at": 1, "type": "start_phase", "tag": "G.P0"},
        format=2,
        tick_rate=10,
        duration=340,
        seed=draw(st.integers(0, 99)),
        players=["Ada", "Bo"],
        counters={"Round": 0},
        phases={"rule": "lyra-5.1", "tags": [*phases, {"tag": "G.Last"}, {"tag": "G.Over"}]},
        observers=observers,
        streaks={"tags": {"3": "Accolade.Streak.3"}},
        traffic={"fights": {"end": 60, "kills_per_minute": 30}},
    ).match


def places_of(lines, kind):
    return [place for place, (event, _) in enumerate(lines) if isinstance(event, kind)]


def codes_and_ticks(lines, match):
    codes = (*AGAINST_THE_RULES, "game-crashed")
    return {
        (each.code, place.tick // 100) for each in problems_in(lines, match, codes) for place in each.places
    }


@settings(max_examples=15)
@given(ladders(), st.data())
def test_each_planted_fault_is_found_at_its_time(match, data):
    recording = simulate(match)
    lines = written(recording)
    assert codes_and_ticks(lines, match) == set()
    place = data.draw(st.sampled_from(places_of(lines, flow.StartRequested)[1:]))
    start = lines[place][0]
    at = start.tick / 10

    stuck = [*lines[:place], lines[-1]]
    assert ("phase-overdue", start.tick) in codes_and_ticks(stuck, match)

    def with_start_at(time):
        before = [each for each in lines[:-1] if each[0] is None or each[0].tick / 10 < time]
        beginning = logs.line(time, f"LogLyraGamePhase: Beginning Phase '{start.tag}' (P_C_0)")
        return [*before, (None, beginning), (None, logs.teardown(time + 0.5))]

    assert ("phase-unexpected", start.tick - 20) in codes_and_ticks(with_start_at(at - 2), match)
    assert ("phase-unexpected", start.tick + 5) in codes_and_ticks(with_start_at(at + 0.5), match)

    crash = logs.line(at, "LogWindows: Error: === Critical error: ===")
    assert codes_and_ticks([*lines[: place + 1], (None, crash)], match) == {("game-crashed", start.tick)}

    # A gap within a hitch of the limit proves nothing, so only accolades that a lower limit gives too count.
    tighter = replace(match, chains=replace(match.chains, chain_time_limit=4.1))
    looser = replace(match, chains=replace(match.chains, chain_time_limit=4.9))
    awards = [
        {(e.tick, e.message) for e in simulate(m).flow_events(flow.AccoladeAwarded)}
        for m in (tighter, looser)
    ]
    for place in places_of(lines, flow.AccoladeAwarded)[:3]:
        award = lines[place][0]
        if all((award.tick, award.message) in each for each in awards):
            dropped = lines[:place] + lines[place + 1 :]
            assert codes_and_ticks(dropped, match) == {("accolade-missing", award.tick)}
