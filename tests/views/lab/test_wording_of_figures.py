"""How the lab writes times and names. Its files keep times as numbers."""

import json

import pytest
from pyqtgraph import TextItem

from debugger.analysis.lab.goals.stating import MeasuredGoal, parse_goal
from debugger.analysis.lab.measures import measure_named, measures_for
from debugger.analysis.lab.population import Member
from debugger.analysis.lab.variations import parse_values
from debugger.formats.saving import save_document
from debugger.model.basics.errors import InputError
from debugger.views.kit.painting import text_width
from debugger.views.kit.theme import current_theme
from debugger.views.lab.plotting import lab_plot, title_axes
from tests.analysis.lab.test_goals import Page
from tests.builders import document, start
from tests.driving import rows_of
from tests.views.lab.test_lab_window import enter, panel_on

PHASES = {"tags": [{"tag": "G.Play", "duration": 300, "next": "G.Over"}, {"tag": "G.Over"}]}
VARY = ("--vary", "G.Play.Duration=45,2:30,600")


def timed(duration=1000):
    return document(start(0, "G.Play"), phases=PHASES, duration=duration)


@pytest.fixture
def file(tmp_path):
    save_document(timed(), tmp_path / "timed.match.json")
    return tmp_path / "timed.match.json"


def test_a_sweep_prints_minutes_and_seconds_and_saves_numbers(matchscope, file):
    lines = matchscope("sweep", file, *VARY, "--figure", "match_length")[1].splitlines()
    assert [line.split() for line in lines[1:4]] == [
        ["45", "s", "0:45"],
        ["2:30", "2:30"],
        ["10:00", "10:00"],
    ]
    row = json.loads(matchscope("sweep", file, *VARY, "--json")[1])["rows"][1]
    assert row["values"] == {"G.Play.Duration": 150}
    assert row["figures"]["match_length"] == {"value": 150}


def test_a_length_says_when_runs_stopped_before_the_mode_ended(matchscope, tmp_path):
    save_document(timed(duration=200), tmp_path / "short.match.json")
    assert (
        "1 of 3 runs stopped before the mode ended"
        in matchscope("sweep", tmp_path / "short.match.json", *VARY)[1]
    )


@pytest.mark.parametrize("written", ["2:30", "150", "150 s"])
def test_a_goal_takes_a_time_in_either_form(written):
    measures = measures_for([Member("", timed().match)])
    goal = parse_goal(f"match_length about {written}", measures)
    assert MeasuredGoal(goal, measure_named(measures, "match_length")).wish == "about 2:30 ± 0:15"
    with pytest.raises(InputError, match="is not a time"):
        parse_goal("match_length about 15%", measures)


def test_a_range_that_lacks_its_step_is_not_read_as_a_time():
    with pytest.raises(InputError, match="FROM:TO:STEP"):
        parse_values("1:30")


def test_an_answer_and_its_proposal_are_in_minutes_and_seconds(matchscope, file, tmp_path):
    goal = ("--goal", "match_length about 2:30")
    _, output, _ = matchscope("goals", file, *goal, *VARY, "--proposal", tmp_path / "p.html")
    assert "G.Play.Duration 2:30, was 5:00. Tried 3 values, 45 s to 10:00." in output
    texts = Page(tmp_path / "p.html").texts
    assert {"5:00", "2:30", "4:00"} <= set(texts) and "240" not in texts


def test_the_sweep_panels_rows_and_axes_are_in_minutes_and_seconds(qtbot, window):
    panel = panel_on(window, timed(), "sweep")
    panel.first.name.setCurrentText("G.Play.Duration")
    enter(qtbot, window, panel.first.values, "120,600")
    assert rows_of(panel.table)[1].split()[:2] == ["10:00", "10:00"]
    for side in ("left", "bottom"):
        axis = panel.plot.widget.getAxis(side)
        ((step, ticks),) = axis.tickValues(0, 600, 150)
        assert axis.tickStrings(ticks, 1, step)[-1] == "10:00"


def test_an_axis_title_fits_its_axis(qtbot):
    plot = lab_plot("A plot")
    qtbot.addWidget(plot)
    title_axes(plot, current_theme(), "Minute", "Value collected in a phase with a long name")
    plot.resize(300, 140)
    plot.show()
    axis = plot.getAxis("left")
    qtbot.waitUntil(
        lambda: 50 < text_width(axis.label.toPlainText().strip(), "small") <= axis.size().height()
    )


def test_an_observers_number_is_offered_with_the_observers_name(qtbot, window):
    plant = {
        "name": "Plant",
        "when": "phase_start",
        "tag": "A",
        "after": 5,
        "do": [{"type": "end_phase", "tag": "A"}],
    }
    panel = panel_on(window, document(start(0, "A"), observers=[plant]), "sweep")
    panel.first.name.setCurrentText("Observer.1.After (Plant)")
    enter(qtbot, window, panel.first.values, "1,2")
    assert panel.studies.sweep.result.vary == {"Observer.1.After": [1, 2]}


def test_lines_that_lie_on_each_other_say_so(qtbot, window):
    panel = panel_on(window, timed(), "sweep")
    panel.studies.run_sweep({"G.Play.Duration": [60, 120], "PoolMinimum": [0, 5]})
    window.settle()
    texts = [
        item.toPlainText()
        for item in panel.plot.widget.getViewBox().allChildren()
        if isinstance(item, TextItem) and item.isVisible()
    ]
    assert texts == ["alike for each PoolMinimum drawn"]
