import pytest

from debugger.analysis.timeline.lanes import Lanes
from tests.builders import kill, record, set_value


@pytest.mark.parametrize(
    ("inputs", "seconds"),
    [
        ([], 5.5),
        ([set_value(2, "ChainTimeLimit", 8)], 9),
        ([set_value(3, "ChainTimeLimit", 1)], 3),
        ([set_value(7, "ChainTimeLimit", 8)], 9),
        ([set_value(7, "ChainTimeLimit", 5)], 5.5),
        ([kill(6), set_value(7, "ChainTimeLimit", 8)], 5.5),
    ],
)
def test_a_window_follows_the_limit_in_force(inputs, seconds):
    lanes = record(kill(1), *inputs).derived(Lanes)
    assert lanes.window_end(lanes.steps["Ada"][0]) == seconds * 30
