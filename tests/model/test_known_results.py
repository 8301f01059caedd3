import json
from pathlib import Path

import pytest

import debugger

CASES = Path(__file__).parent.parent / "cases"
EXPECTED = json.loads((CASES / "expected.json").read_text("utf-8"))


@pytest.mark.parametrize("name", EXPECTED)
def test_case(name):
    assert debugger.simulate(debugger.load(CASES / f"{name}.match.json")) == EXPECTED[name]
