"""Panels paint only what has changed, so the screen must always equal a whole, fresh paint."""

import random
from itertools import count

import numpy as np
import pytest
from PySide6.QtGui import QImage

from debugger.analysis.timeline.subjects import HostSubject, PlayerSubject
from debugger.formats.bundled import resources_folder
from debugger.formats.opening import read_matches
from debugger.model.basics.work import WAITING
from debugger.views.chains.timeline import Timeline
from debugger.views.kit.rows import RowView
from tests.builders import show
from tests.driving import panel

SAMPLES = resources_folder() / "samples"


def pixels(pixmap):
    image = pixmap.toImage().convertToFormat(QImage.Format.Format_RGB32)
    return np.array(image.constBits(), np.int16).reshape(image.height(), -1, 4)


def stale_places(window):
    """Where the screen differs from a fresh paint by more than a rounding, as y and x."""
    window.settle()
    # A change of layout is painted a turn later.
    window.settle()
    on_screen = pixels(window.screen().grabWindow(window.winId()))
    return np.argwhere(abs(on_screen - pixels(window.grab())).max(axis=2) > 8)[:5].tolist()


def actions(shell, chance):
    workspace = shell.workspace
    trigger = shell.actions.trigger
    steps = [
        f"step.{way}_{size}" for way in ("next", "previous") for size in ("tick", "second", "event", "inside")
    ]
    tunables = ["ChainTimeLimit", "PoolIdleLifeSpan", "RespawnAfter"]
    subjects = [None, HostSubject(1), *map(PlayerSubject, workspace.match.players[:2])]
    return {
        lambda: trigger(chance.choice(steps)): 10,
        lambda: workspace.seek(round(chance.uniform(workspace.span.start, workspace.span.end))): 4,
        lambda: workspace.seek(chance.randrange(workspace.recording.last_tick)): 1,
        lambda: trigger(chance.choice(["view.zoom_in", "view.zoom_out", "view.follow"])): 2,
        lambda: trigger(chance.choice(["bookmark.remove", "loop.start", "loop.end"])): 1,
        lambda: shell.attempt(lambda: shell.tuning.tune({chance.choice(tunables): chance.randrange(9)})): 2,
        lambda: shell.tuning.set_from_cursor(chance.random() < 0.5): 1,
        lambda: workspace.select(chance.choice(subjects)): 1,
        lambda: shell.use_theme(chance.choice(["dark", "light"])): 0.2,
        lambda: shell.docks.show_panel(chance.choice(["tuning", "scoreboard"])): 1,
        lambda: (
            chance.choice(shell.window.findChildren(RowView))
            .verticalScrollBar()
            .setValue(chance.randrange(9))
        ): 2,
    }


@pytest.mark.parametrize("name", ["deathmatch.match.json", "extraction.match.json", "playtest.log"])
def test_the_screen_equals_a_fresh_paint_after_every_action(window, name):
    window.shell.settings.setValue("reduce_motion", True)
    workspace = window.shell.workspace
    show(window, read_matches(SAMPLES / name)[0].document)
    workspace.seek(workspace.recording.last_tick // 2)
    chance = random.Random(1)
    weights = actions(window.shell, chance)
    for number, act in enumerate(chance.choices(list(weights), list(weights.values()), k=50)):
        act()
        assert stale_places(window) == [], f"after action {number}"


def test_a_step_paints_little_of_the_timeline(window, monkeypatch):
    show(window, read_matches(SAMPLES / "deathmatch.match.json")[0].document)
    viewport = panel(window, "chains").timeline.viewport()
    regions = []
    monkeypatch.setattr(Timeline, "_draw_lanes", lambda *arguments: regions.append(list(arguments[4])))
    window.shell.actions.trigger("step.next_tick")
    window.settle()
    [boxes] = regions
    assert 0 < sum(box.width() for box in boxes) < viewport.width() / 2


def test_the_economy_has_the_cursor_that_moved_while_it_was_hidden(window):
    show(window, read_matches(SAMPLES / "extraction.match.json")[0].document)
    workspace = window.shell.workspace
    economy = panel(window, "economy")
    panel(window, "pool")
    workspace.seek(90 * workspace.match.tick_rate)
    panel(window, "economy")
    assert economy._cursor.value() == 1.5


@pytest.mark.parametrize(("age", "is_shown"), [(-60, False), (60, True)])
def test_progress_shows_only_for_a_job_that_has_run_for_a_while(window, qtbot, age, is_shown):
    jobs = window.shell.workspace.jobs
    jobs.start("waiting", (WAITING for _ in count()), print, label="Waiting")
    jobs.running["waiting"].started -= age
    with qtbot.waitSignal(window.progress._timer.timeout):
        pass
    assert window.progress.isVisible() == is_shown
