"""Following a log, in pieces cut anywhere, gives what reading it at once does."""

import random
import re
from unittest.mock import patch

from hypothesis import assume, example, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from debugger.analysis.checks.problems.finding import finding, opening_case
from debugger.analysis.logs.as_logged import showing
from debugger.editing.log_merge import Readings, read_to
from debugger.editing.names import renamed
from debugger.formats.importing import ImportOptions
from debugger.formats.logs.worlds import assembling, scanner_for
from debugger.model.basics import passes
from debugger.model.basics.work import finish
from debugger.model.document.document import Document
from debugger.model.document.inputs import Elimination
from debugger.model.document.match import normalised, with_value_at
from debugger.model.recording import keyframes
from debugger.model.recording.recorder import simulate
from debugger.model.recording.recording import Cursor
from tests import builders, logs
from tests.analysis.logs.test_written_logs import is_worth_writing, modes, written
from tests.builders import sample, start, starting

DEATHMATCH = sample("deathmatch")


def tuned(document):
    return with_value_at(document, ("match", "chains", "chain_time_limit"), 1.2345)


def with_new_name(document):
    return renamed(document, "player", "Ada", "Adele")


def with_first_kill_muted(document):
    place = next(n for n, each in enumerate(document.match.inputs) if isinstance(each, Elimination))
    return with_value_at(document, ("match", "inputs", place, "muted"), True)


edits = st.sampled_from(
    [[], [], [tuned], [with_new_name], [with_first_kill_muted], [with_new_name, with_first_kill_muted, tuned]]
)
cuts = st.lists(st.integers(0, 1000), min_size=3, max_size=10, unique=True)


def reading_of(scanner, options):
    return finish(assembling(scanner, scanner.matches[0], "game.log", options)).document


def outcome_of(document, previous=None):
    recording = finish(showing(document, previous))
    case = finish(opening_case(document, recording.ruled))
    last = recording.moment(Cursor(recording.last_tick)).flow
    return recording, {
        "document": document,
        "events": (recording.flow.events, list(recording.flow.slots), recording.ruled.flow.events),
        "state": (last, recording.moment(Cursor(recording.last_tick // 2)).flow),
        "summary": (recording.summary(), len(recording.loot)),
        "history": case.history,
        "problems": finish(finding(case)),
        "unchecked": case.unchecked,
    }


def read_at_once(data, options, made):
    """With no stops, so that every loop starts at its first item."""
    with patch.object(passes, "STOP_SPACING", 10**9):
        scanner = scanner_for(options)
        scanner.feed(data)
        document = reading_of(scanner, options)
        for edit in made:
            document = edit(document)
        return outcome_of(document)[1]


# Close together, so that a short log goes on from stops and keyframes as a long one does.
@patch.object(passes, "STOP_SPACING", 3)
@patch.multiple(keyframes, _EVENTS_PER_SLICE=5, _LEAST_SPACING=5)
def check_following(text, options, cuts, edits):
    data = text.encode()
    scanner = scanner_for(options)
    document = readings = recording = None
    made = []
    ends = [len(data) * cut // 1000 for cut in (*sorted(cuts), 1000)]
    for first, end in zip([0, *ends], ends, strict=False):
        scanner.feed(data[first:end])
        if not scanner.matches:
            continue
        reading = reading_of(scanner, options)
        if readings is None:
            readings = Readings(reading)
            document = reading
        elif read_to(reading) != read_to(readings.latest):
            readings.add(reading)
            document = readings.merged(document)
            document = replace(document, match=normalised(document.match))
        if not made and reading.observed.kills and "Ada" in reading.match.players:
            made = edits
            for edit in made:
                document = edit(document)
        recording, followed = outcome_of(document, recording)
        for name, whole in read_at_once(data[:end], options, made).items():
            assert followed[name] == whole, name


def in_frame(text, game_time):
    return re.sub(r"\]\[ *\d+\]", f"][{int(game_time * 30) % 1000:3}]", text)


def rough_log(luck):
    """A match with late, lost and false accolades, stalls, a client's copies, and phases out of turn."""
    parts = [logs.world(rate=30), logs.begin(1, "Warmup")]
    active = "Warmup"
    at = 1
    behind = 0
    chains = {}
    fault_rate = luck.choice((0, 0.1))
    for _ in range(50):
        at += luck.choice((0, 0.25, 1, 2))
        roll = luck.random()
        if roll < 0.75:
            player = luck.choice(("Ada", "Bo", "Cy"))
            last, length = chains.get(player, (-9, 0))
            length = length + 1 if at - last <= 4.5 else 1
            chains[player] = at, length
            sent = luck.randrange(4) if luck.random() < fault_rate else length
            text = logs.kill(at, sent if 2 <= sent <= 4 else None, player, luck.choice(("Bo", "Di")))
        elif roll < 0.85:
            tag = luck.choice(("Warmup", "Playing", "PostGame"))
            text = luck.choice((logs.begin(at, tag, active), logs.begin(at, tag), logs.ended(at, active)))
            active = tag
        elif roll < 0.9:
            at += 3
            behind += 3
            text = logs.line(at, "LogNet: Warning: a long frame")
        else:
            late = logs.accolade(at, f"{logs.CHAIN}.2x", 2) if fault_rate else ""
            streak = logs.accolade(at, "Lyra.ShooterGame.Accolade.EliminationStreak.5", 5)
            text = luck.choice((late, streak, logs.kill(at, context="Client 1"), logs.ensure(at)))
        parts.append(in_frame(text, at - behind))
    parts.append(in_frame(luck.choice(("", logs.teardown(at), logs.crash(at))), at - behind))
    text = "".join(parts[luck.random() < 0.2 :])
    return re.sub(r"(?m)^\[.*?\]\[.*?\]", "", text) if luck.random() < 0.15 else text


@settings(max_examples=15, deadline=None)
# Its first reading has only the players whom the rules name.
@example(7001, DEATHMATCH, [24, 230, 355], [with_new_name])
@given(st.integers(0, 10**6), st.sampled_from([None, DEATHMATCH]), cuts, edits)
def test_a_rough_log_followed_in_pieces_is_the_log_read_at_once(seed, rules, cuts, edits):
    check_following(rough_log(random.Random(seed)), ImportOptions(rules=rules), cuts, edits)


@settings(max_examples=25, deadline=None)
@given(modes, st.integers(0, 10**6), cuts, edits)
def test_a_log_of_any_mode_followed_under_its_rules_is_the_log_read_at_once(match, seed, cuts, edits):
    assume(is_worth_writing(match))
    luck = random.Random(seed)
    lines = [text for _, text in written(simulate(match)) if luck.random() > 0.05]
    check_following("".join(lines), ImportOptions(rules=Document(match)), cuts, edits)


def test_the_limit_on_testing_conditions_grows_with_a_followed_log(monkeypatch):
    monkeypatch.setattr("debugger.analysis.logs.facts.MAX_TESTS", 500)
    tests = [{"type": "compare", "left": "Score.Ada", "op": "==", "right": 900 + n} for n in range(10)]
    observers = [{"when": "condition", "if": [test], "do": starting("P.Post")} for test in tests]
    rules = builders.document(start(0, "P.Warmup"), format=2, players=["Ada"], observers=observers)
    text = logs.world() + logs.begin(1, "Warmup") + "".join(logs.kill(10 * n) for n in range(1, 80))
    check_following(text, ImportOptions(rules=rules), [100, 400], [])


def test_the_flow_of_a_log_without_phases_goes_on_from_where_it_was():
    options = ImportOptions(rules=DEATHMATCH)
    scanner = scanner_for(options)
    scanner.feed((logs.world() + "".join(logs.kill(10 * n) for n in range(1, 200))).encode())
    before = finish(showing(reading_of(scanner, options)))
    scanner.feed(logs.kill(2000).encode())
    after = finish(showing(reading_of(scanner, options), before))
    assert after.flow.events[0] is before.flow.events[0]
