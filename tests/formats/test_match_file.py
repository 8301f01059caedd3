import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from debugger.formats.importing import imported
from debugger.formats.matchfile.codec import format_document, parse_document
from debugger.formats.matchfile.json_reading import parse_json
from debugger.model.basics.errors import InputError
from debugger.model.basics.limits import MAX_NESTING
from debugger.model.engine.engine import schedule_of
from tests.builders import agent, document, kill, sample_paths, set_value, start, starting


def refusal(text):
    with pytest.raises(InputError) as refused:
        parse_document(text if isinstance(text, str) else json.dumps({"format": 1, **text}))
    return str(refused.value)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (" \n", "the file is empty"),
        ("[]", 'no "format" key'),
        (' [{"cut', 'no "format" key'),
        ('{"format": 2, "sed": [{"a": 1, "a": 2}]}', "unknown key 'sed'"),
        ('{"format": 2, "seed": ["é", {"a": [1, 2]}]}', 'not ["é", {"a": [1, 2]}]'),
        ('{"format": 2, "inputs": [{"type": "elimination"}]}', "inputs[0]: an input needs a time"),
        (
            '{"format": 2, "inputs": [{"type": "elimination", "at": 1, "at": 2}]}',
            "the key 'at' is given twice",
        ),
        (
            '{"format": 2, "inputs": [{"type": "elimination", "at": 1, "context_tags": ["."]}]}',
            "context_tags[0]",
        ),
        (
            '{"format": 2, "inputs": [{"type": "elimination", "at": 1, "instigator_tags": ["."]}]}',
            "not a valid tag",
        ),
        ('{"format": 3}', "newer than this Matchscope"),
        ('{"format": true}', "must be a number from 1 to 2, not true"),
        ('{"format": 1,\n"seed": 1\n"name": ""}', "line 3, column 1: this is not valid JSON: expecting ','"),
        ('{"format": 1,\n"players": ["a",]}', "this is not valid JSON: no comma may"),
        ('{"format": 1, }', "no comma may"),
        ('{"format": 1} {}', "more text follows"),
        ('{"format": 1, // why\n}', "cannot hold comments"),
        ("{'format': 1}", "straight double quotes"),
        ('{"format": 1,\n"seed": 1,\n"seed": 2}', "line 3: the key 'seed' is given twice"),
        ('{"format": 1, "inputs": [{"at": 1, "at": 2}]}', "the key 'at' is given twice"),
        ('{"format": 1, "name": "a", "name": "\\u003a"}', "the key 'name' is given twice"),
        ('{"format": 1, "name": "a:b", "name": "a:b"}', "the key 'name' is given twice"),
        ('{"format": 1, "name": "\\ud800"}', "surrogate"),
        ('{"format": 1, "duration": NaN}', "duration: expected a number of at least 0, not NaN"),
        ('{"format": 1, "duration": 1e999}', "duration: expected a number of at most"),
        pytest.param('{"format": 1, "seed": ' + "9" * 5000 + "}", "too many digits", id="digits"),
        pytest.param('{"format": 1, "name": ' + "[" * 40 + "]" * 40 + "}", "nests deeper", id="deep"),
        pytest.param('{"a":' * 100_000, "nests deeper", id="deeper"),
        ('{"format": 1, "inputs": [],\n"inputs": []}', "line 2: the key 'inputs' is given twice"),
        ('{"format": 1, "inputs": [{"type": "elimination", "at": 1,\n"at": 1}]}', "line 2: the key 'at' is"),
        ('{"format": 1, "inputs": [{"type": "message", "at": 1, "tag": "\\ud800"}]}', "surrogate"),
        ('{"format": 1, "inputs": [{"type": "elimination", "at": 1e999}]}', "inputs[0].at: expected a"),
        ('{"format": 3, "inputs": [{"type": "teleport"}]}', "newer than this Matchscope"),
        ({"tickrate": 30}, "unknown key 'tickrate' (did you mean 'tick_rate'?)"),
        ({"inputs": [{"at": 0, "type": []}]}, "inputs[0].type"),
        ({"inputs": {}}, "inputs: expected a list"),
        ({"inputs": [{"at": 0, "type": "start"}]}, 'inputs[0].type: "start" is not allowed; use one of'),
        ({"inputs": [kill(1)] * 700 + [kill(-1)]}, "inputs[700].at: expected a number of at least 0"),
        ({"inputs": [kill(1)] * 700 + [kill(1, _id=7)]}, "inputs[700]: unknown key '_id'"),
        ({"inputs": [kill(1)] * 700 + [start(1, "A..B")]}, "inputs[700].tag: 'A..B' is not a valid tag"),
        ({"inputs": [set_value(1, "PoolMinimum", 0.5)]}, "inputs[0]: PoolMinimum must be a whole number"),
        ({"scoring": {"teams": {"Red": [], "Blue": [""]}}}, "scoring.teams.Blue[0]: expected text"),
        ({"loot": {"drops": {"A": [], "B": [{}] * 101}}}, "loot.drops.B: expected a list"),
        ({"lab": {"presets": [{"name": "a", "values": {"x": 1, "y": 1e99}}]}}, "lab.presets[0].values.y:"),
        ({"notes": {"loop": [1]}}, "notes.loop: expected a list"),
        ({"observed": {"lines": {"one": ""}}}, "observed.lines: a key is wrong"),
        (
            {"checks": {"breakpoints": [{"type": "phase", "tag": "."}]}},
            "checks.breakpoints[0].tag: '.' is not a valid tag",
        ),
    ],
)
def test_a_refusal_names_its_place_and_cause(text, words):
    assert words in refusal(text)


@pytest.fixture
def all_long(monkeypatch):
    """Every file and every part of one is read as if it had megabytes."""
    monkeypatch.setattr("debugger.formats.matchfile.json_reading.LONG_BYTES", 12)
    monkeypatch.setattr("debugger.formats.matchfile.json_reading._EARLY_ITEMS", 2)
    monkeypatch.setattr("debugger.formats.matchfile.json_errors._SHORT_BYTES", 45)


@pytest.mark.parametrize(
    "text",
    [
        {"seed": [{"a": [1, 2]}] * 3},
        {"observers": [{"wen": "score"}] * 9},
        {"players": ["A", "B", "C", 4] * 9},
        {"players": ["A"] * 1001},
        {"replay": {"rules": "A" * 50, "script": [kill(1), kill(2), kill(-1)]}},
        {"observed": {"source": "A" * 50, "lines": {"1": "A" * 50, "2": 3}}},
        {"observed": {"lines": {"1": "A" * 50, "two": ""}}},
        {"notes": {"description": "A" * 50, "bookmarks": [{"at": 1}, {"note": ""}]}},
        '{"format": 1,\n"notes": {\n"cursor": 1,\n"cursor": 2}}',
        '{"format": 1,\n"seed": 1,\n"notes": {\n"cursor": 1\n},\n"seed": 2}',
        '{"format": 3, "notes": {"newer": "than this"}}',
    ],
)
def test_a_long_part_is_refused_in_the_same_words(text, request):
    words = refusal(text)
    request.getfixturevalue("all_long")
    assert refusal(text)[:90] == words[:90]


@pytest.mark.usefixtures("all_long")
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"format": 1,\n"name": "é', "line 2, column 11: this is not valid JSON: it is cut short"),
        ('{"name": "éé",\n"seed": 1, // why\n}', "line 2, column 12: this is not valid JSON: it cannot hold"),
        ('{"format": 1,\n"players": ["a",]}', "line 2, column 17: this is not valid JSON: no comma may"),
    ],
)
def test_a_long_file_that_is_no_json_says_where(text, words):
    assert words in refusal(text)


@pytest.mark.parametrize("path", sample_paths(), ids=lambda path: path.name)
def test_long_parts_read_as_short_ones_do(path, request):
    text = path.read_text(encoding="utf-8")
    short = parse_document(text)
    request.getfixturevalue("all_long")
    assert parse_document(text) == short


def test_a_key_given_twice_is_found_among_inputs_that_spell_out_defaults():
    inputs = [json.dumps(kill(1, muted=False))] * 700 + ['{"type": "elimination", "at": 1,\n"at": 2}']
    text = '{"format": 2, "inputs": [\n' + ",\n".join(inputs) + "]}"
    assert refusal(text) == "line 703: the key 'at' is given twice in one object"


TREES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(',:"[]{} \\é', max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(":}", max_size=2), inner, max_size=3),
)


@given(TREES, st.sampled_from([None, 1]))
def test_json_is_read_and_refused_as_by_the_standard_parser(tree, indent):
    whole = json.dumps(tree, indent=indent)
    assert parse_json(f" {whole}\r\n") == tree
    for place in range(len(whole)):
        for text in (whole[:place], whole[:place] + whole[place + 1 :]):
            try:
                json.loads(text)
            except ValueError:
                with pytest.raises(InputError):
                    parse_json(text)


@pytest.mark.parametrize(("opening", "closing"), [("[", "]"), ('{"a":', "}")])
def test_json_may_nest_to_the_limit_and_no_deeper(opening, closing):
    assert parse_json(opening * MAX_NESTING + "1" + closing * MAX_NESTING)
    with pytest.raises(InputError, match="nests deeper"):
        parse_json(opening * MAX_NESTING + "[]" + closing * MAX_NESTING)


@pytest.mark.parametrize("path", sample_paths(), ids=lambda path: path.name)
def test_saving_and_loading_changes_nothing(path):
    loaded = parse_document(path.read_text(encoding="utf-8"))
    assert parse_document(format_document(loaded)) == loaded


def test_an_emptied_map_whose_default_is_not_empty_stays_empty():
    assert parse_document(format_document(document(chains={"tags": {}}))).match.chains.tags == {}


def test_a_long_file_is_read_with_its_players_in_time_order():
    kills = [kill(5000 - n, f"P{n // 1000}", None) for n in range(5000)]
    text = json.dumps({"format": 1, "players": ["P2"], "inputs": kills})
    match = parse_document(text).match
    assert match.players == ("P2", "P4", "P3", "P1", "P0")
    assert [written.id for written in match.inputs] == list(range(1, 5001))


def test_inputs_read_alike_in_every_form():
    plain = [agent(1), start(2, "A") | {"on_ended": [starting("B")]}, kill(3)]
    spelt_out = [agent(1, muted=False, line=None), start(2, "A") | {"on_ended": starting("B")}, kill(3)]
    escaped = json.dumps({"format": 1, "name": ":", "inputs": plain}).replace('":"', r'"\u003a"')
    assert document(*plain, name=":") == document(*spelt_out, name=":") == parse_document(escaped)


def test_an_input_may_not_nest_past_the_limit():
    action = starting("A")
    for _ in range(MAX_NESTING // 2 - 2):
        action = starting("A") | {"on_ended": [action]}
    assert document(action | {"at": 0}).match.inputs[0].on_ended
    assert "nests deeper" in refusal({"inputs": [start(0, "A") | {"on_ended": [action]}]})


@pytest.mark.parametrize("last", [kill(1), {}])
def test_one_input_too_many_is_refused_before_any_is_read(monkeypatch, last):
    monkeypatch.setattr("debugger.formats.matchfile.inputs.MAX_INPUTS", 3)
    assert refusal({"inputs": [kill(1)] * 3 + [last]}) == "inputs: there are more than the limit of 3 inputs"


def test_other_rules_get_the_same_generated_play():
    data = document(seed=7, players=["Ada", "Bo"], traffic={"fights": {}})
    ruled = imported(data, (), document(seed=8)).document
    assert schedule_of(ruled.match).kills == schedule_of(data.match).kills


def test_rules_that_lack_a_number_which_the_data_sets_are_refused():
    data = document(set_value(1, "Coin.Value", 2), loot={"assets": {"Coin": {}}})
    with pytest.raises(InputError, match=r"inputs\[0\]: this match has no number named 'Coin.Value'"):
        imported(data, (), document())
