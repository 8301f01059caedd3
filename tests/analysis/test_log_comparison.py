import random

import pytest
from msgspec.structs import replace

from debugger.analysis.logs.comparison import disagreements, restricted_to
from debugger.analysis.logs.rows import comparing
from debugger.model.basics.work import finish
from debugger.model.document.match import with_value_at
from debugger.model.document.tunables import with_values
from debugger.model.engine.engine import run
from debugger.model.engine.flow.limit_fit import beyond_hitches, fit_limit
from debugger.model.recording.recorder import simulate
from tests.logs import begin, ending, kill, read, world


def logged(folder, *parts):
    return read(folder, world(), *parts)[0].document


def found_in(document, match=None):
    return disagreements(document.observed, simulate(match or document.match))


def verdicts(document, match=None):
    return [row.verdict for row in finish(comparing(document.observed, simulate(match or document.match)))]


def test_a_phase_that_survives_every_rule_is_the_game_s_fault(tmp_path):
    document = logged(tmp_path, begin(1, "Playing"), begin(9, "PostGame"))
    [found] = found_in(document)
    assert (found.tick, found.severity, found.line) == (9000, "error", 3)
    assert "None of the three phase rules" in found.message
    assert "the game kept P.Playing, which the lyra-5.1 rule cancels" in found.message
    assert verdicts(document) == ["agrees", "error"]


def test_another_rule_that_explains_the_log_is_named(tmp_path):
    document = logged(tmp_path, begin(1, "Playing"), begin(9, "Playing", "Playing"))
    assert ["The strict rule would explain" in found.message for found in found_in(document)] == [True]
    assert found_in(document, with_value_at(document.match, ("phases", "rule"), "strict")) == []


def test_a_nested_start_is_a_conflict_and_no_disagreement(tmp_path):
    start = begin(1, "Warmup") + begin(5, "PostGame", "Warmup") + begin(5, "Playing")
    document = logged(tmp_path, start, begin(9, "Menu", "Playing", "PostGame"))
    assert (found_in(document), verdicts(document)) == ([], ["agrees", "agrees", "conflict", "agrees"])
    muted = with_value_at(document.match, ("inputs", 0, "muted"), True)
    assert found_in(document, muted) == []


def test_a_phase_that_cannot_be_cancelled_agrees(tmp_path):
    document = logged(tmp_path, begin(1, "A"), begin(2, "B"), ending(2, "A"), kill(5))
    assert (found_in(document), verdicts(document)) == ([], ["agrees"] * 3)


@pytest.mark.parametrize(
    ("kills", "severity"),
    [
        ([kill(1), kill(6, 2), kill(20), kill(22)], "error"),
        ([kill(1), kill(2, 2), kill(3, 2), kill(4, 3)], "error"),
        ([kill(1, 2)], "error"),
        ([kill(1), kill(2), kill(30), kill(34, 2)], "error"),
        ([kill(1), kill(2, 3)], "error"),
        ([kill(1), kill(5.55, 2), kill(20), kill(24.45)], "warning"),
    ],
)
def test_accolades_that_fit_no_limit(tmp_path, kills, severity):
    [found] = found_in(logged(tmp_path, *kills))
    assert (found.severity, found.message[:17]) == (severity, "No ChainTimeLimit")


def test_retuning_and_editing_raise_no_alarm(tmp_path):
    phases = begin(1, "A") + begin(2, "B", "A") + begin(3, "C", "B")
    document = logged(tmp_path, phases, kill(4), kill(6, 2), kill(9, 3), kill(15), kill(16, 2))
    retuned = with_values(document.match, {"ChainTimeLimit": 2.5})
    assert (found_in(document, retuned), verdicts(document, retuned).count("tuned")) == ([], 1)
    inputs = document.match.inputs
    for chosen in range(2 ** len(inputs)):
        kept = tuple(
            replace(i, at=20 - i.at) if chosen % 3 == 0 else i
            for n, i in enumerate(inputs)
            if chosen >> n & 1
        )
        recording = simulate(replace(document.match, inputs=kept))
        assert disagreements(document.observed, recording) == []
        assert disagreements(restricted_to(document.observed, kept), recording) == []


def test_outcomes_are_cut_with_their_inputs_and_a_real_fault_stays(tmp_path):
    document = logged(tmp_path, begin(1, "A"), kill(2), kill(3, 2), begin(9, "B"))
    kept = document.match.inputs[::3]
    observed = restricted_to(document.observed, kept)
    assert (list(observed.lines), observed.kills, observed.accolades) == ([2, 6], (), ())
    assert len(disagreements(observed, simulate(replace(document.match, inputs=kept)))) == 1


@pytest.mark.parametrize("seed", range(6))
def test_a_limit_fits_exactly_when_the_model_gives_the_logged_accolades(tmp_path, seed):
    rolls = random.Random(seed)
    times = sorted(rolls.sample(range(1, 60), 24))

    def awards(match, limit):
        return {
            a.tick // 1000: a.magnitude for a in run(with_values(match, {"ChainTimeLimit": limit})).accolades
        }

    given = awards(logged(tmp_path, *map(kill, times)).match, rolls.randint(1, 5))
    document = logged(tmp_path, *(kill(at, given.get(at)) for at in times))
    fit = fit_limit(document.observed.kills, document.observed.chain_lengths)
    assert beyond_hitches(document.observed.kills, document.observed.chain_lengths) is None
    for limit in (half / 2 for half in range(24)):
        assert fit.allows(limit) == (awards(document.match, limit) == given), limit
