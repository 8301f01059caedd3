import json
from pathlib import Path

import pytest

import debugger

CASES = Path(__file__).parent.parent / "cases"
EXPECTED = json.loads((CASES / "expected.json").read_text("utf-8"))
RELEASED = sorted((CASES / "released").rglob("*.match.json"))


@pytest.mark.parametrize("name", EXPECTED)
def test_case(name):
    result = debugger.simulate(debugger.load(CASES / f"{name}.match.json"))
    assert {key: result[key] for key in EXPECTED[name]} == EXPECTED[name]


def values_in(tree, path=()):
    """Every plain value with its path. One action and a list of one action have the same paths."""
    if isinstance(tree, list):
        tree = tree[0] if path[-1:] == ("do",) else dict(enumerate(tree))
    if not isinstance(tree, dict):
        return {path: tree}
    return {
        found: value for key, item in tree.items() for found, value in values_in(item, (*path, key)).items()
    }


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_released_file_opens_whole_and_saves_without_loss(path, tmp_path):
    opened = debugger.load(path)
    copy = tmp_path / path.name
    debugger.save(opened, copy)
    assert debugger.load(copy) == opened
    old, new = (values_in(json.loads(each.read_text("utf-8"))) for each in (path, copy))
    assert {found for found in old if old[found] != new.get(found)} == {("format",)}
