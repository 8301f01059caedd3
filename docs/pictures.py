"""The README's picture. `python run.py pictures` draws those of every such file."""

from debugger.analysis.timeline.subjects import EventSubject
from debugger.formats.bundled import FIRST_SAMPLE, sample_path
from debugger.formats.opening import read_matches
from debugger.model.engine.flow.events import AccoladeAwarded


def main_window(window):
    workspace = window.shell.workspace
    window.resize(1600, 940)
    window.shell.docks.reset()
    workspace.open(read_matches(sample_path(FIRST_SAMPLE))[0].document)
    window.settle()
    window.shell.tuning.tune({"ChainTimeLimit": 6, "PoolIdleLifeSpan": 25})
    window.settle()
    awards = workspace.recording.flow_events(AccoladeAwarded)
    workspace.select(EventSubject([award for award in awards if award.tick <= workspace.cursor.tick][-1].key))


PICTURES = {"window": main_window}
