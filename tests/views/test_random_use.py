"""Random real actions raise nothing, leak nothing, and leave a window that equals a fresh one."""

import gc
import json
import os
from collections import Counter
from functools import partial
from typing import get_args

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt
from PySide6.QtWidgets import QTabBar

from debugger.analysis.repro.explore import Search
from debugger.formats.importers import IMPORTERS, sniff
from debugger.formats.matchfile.codec import format_document, parse_document
from debugger.formats.opening import read_matches
from debugger.model.recording.recording import Recording
from debugger.views.application import window_in
from debugger.views.checks.desk import Desk
from debugger.views.frame.dock import Slot
from debugger.views.kit.rows import RowView
from debugger.views.kit.theme import current_theme
from debugger.views.logs.state import state_of
from debugger.views.project.draft_dialog import DraftDialog
from debugger.workspace.studies import Studies, studies_of
from tests.builders import sample, show
from tests.driving import panel, rows_of
from tests.schema import filled_lists, list_limits
from tests.views.random_files import RARE_LISTS, SAMPLES, write_drops, write_workbooks
from tests.views.random_user import User

STEPS = int(os.environ.get("MATCHSCOPE_STEPS", 1000))


@pytest.fixture
def user(window, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    window.shell.settings.setValue("folder", str(tmp_path))
    return User(window, tmp_path)


def build_all_that_is_kept(user):
    """Make everything that the window makes on first need and then keeps, which is no leak."""
    window = user.window
    user.follow_log()
    window.settle()
    show(window, sample("extraction"))
    for name in user.shell.docks.docks:
        panel(window, name)
    # The curve beside a loot entry, and the effect that dims a panel.
    kind = next(iter(user.workspace.match.loot.drops))
    panel(window, "rules").show_path(("match", "loot", "drops", kind, 0))
    user.shell.docks.set_caveat("Dimmed")
    user.shell.docks.set_caveat("")


def census(user):
    """The Qt objects by class, and the count of recordings, with the first file open and no notice."""
    window = user.window
    show(window, user.documents[0])
    for name in user.shell.docks.docks:
        panel(window, name)
    for topic in list(user.shell.notices.texts):
        user.shell.notices.dismiss(topic)
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    objects = Counter(type(each).__name__ for each in window.findChildren(QObject))
    # To restore a layout, Qt 6.8 makes a second tab bar for each stack of docks, and keeps both for reuse.
    bars = window.findChildren(QTabBar, options=Qt.FindChildOption.FindDirectChildrenOnly)
    assert len(bars) <= 2 * len(get_args(Slot))
    objects -= Counter(type(each).__name__ for bar in bars for each in (bar, *bar.children()))
    return objects, sum(type(thing) is Recording for thing in gc.get_objects())


def clear_filters(window):
    """Filters and orders are the user's to keep, and a fresh window would not have them."""
    lanes = panel(window, "chains")
    lanes.filter.clear()
    lanes.order.setCurrentIndex(0)
    lanes.request_refresh()
    events = panel(window, "events")
    events.filter.clear()
    events.kinds.setCurrentIndex(0)
    events.request_refresh()
    hosts = panel(window, "pool")
    hosts.table.title_clicked.emit(0)


def on_screen(window, tick):
    workspace = window.shell.workspace
    window.shell.tuning.set_from_cursor(False)
    workspace.select(None)
    workspace.seek(tick)
    workspace.set_baseline(workspace.recording)
    clear_filters(window)
    seen = {"summary": workspace.recording.summary()}
    for name in ("phases", "tuning", "events", "pool", "problems"):
        views = panel(window, name).findChildren(RowView)
        seen[name] = [rows_of(view) for view in views if view.accessibleName() != "Details"]
    seen["tree"] = panel(window, "phases").tree.nodes
    seen["lanes"] = panel(window, "chains").timeline.players
    return seen


def assert_equals_a_fresh_window(user):
    window = user.window
    state_of(user.shell).stop_following()
    user.workspace.jobs.cancel("open")
    window.settle()
    panel(window, "phases").tree.leaveEvent(None)
    fresh = window_in(user.folder / "fresh", (1366, 768))
    fresh.shell.use_theme(current_theme().name)
    fresh.show()
    show(fresh, parse_document(format_document(user.workspace.document)))
    tick = user.workspace.cursor.tick
    assert on_screen(window, tick) == on_screen(fresh, tick)
    fresh.close()
    fresh.deleteLater()


def test_random_use_raises_nothing_leaks_nothing_and_ends_equal_to_a_fresh_load(user):
    build_all_that_is_kept(user)
    objects_before, recordings_before = census(user)
    for _ in range(STEPS):
        user.act()
    assert_equals_a_fresh_window(user)
    objects, recordings = census(user)
    # A focus ring, and a few entries of menus that list what was opened.
    assert (objects - objects_before).total() <= 5, objects - objects_before
    assert recordings <= recordings_before + 3


def test_every_panel_is_used_at_random(user):
    for name in user.shell.docks.docks:
        show(user.window, user.chance.choice(user.documents))
        panel(user.window, name)
        for _ in range(STEPS // 50):
            user.do(user.use_panel, name)
    assert_equals_a_fresh_window(user)


def test_every_command_is_given_in_a_random_order(user):
    show(user.window, user.documents[0])
    for name in user.chance.sample(user.names, len(user.names)):
        # The samples are long, and opening is tried below.
        if not name.startswith("sample."):
            user.do(user.any_action, name)
    assert_equals_a_fresh_window(user)


def drop_each_and_go_on(user, drops):
    for paths in drops:
        user.do(user.drop, paths)
        user.window.settle()
        for _ in range(STEPS // 200):
            user.act()
    assert_equals_a_fresh_window(user)


def test_every_kind_of_file_is_dropped_and_used_at_random(user):
    drop_each_and_go_on(user, user.drops)


def test_workbooks_are_dropped_and_used_at_random(user):
    drop_each_and_go_on(user, write_workbooks(user.folder))


def test_the_random_user_has_a_file_for_every_importer(tmp_path):
    drops = write_drops(tmp_path) + write_workbooks(tmp_path)
    assert {sniff(drop[0]).importer for drop in drops} == set(IMPORTERS)


def test_the_random_user_has_a_file_with_each_list_of_the_document(user):
    files = [drop[0] for drop in user.drops if drop[0].name.endswith((".log", "rare-lists.match.json"))]
    documents = [*user.documents, *(read_matches(file)[0].document for file in files)]
    filled = {name for document in documents for name in filled_lists(document)}
    assert list_limits().keys() - filled == set()


def test_the_rare_lists_are_used_at_random(user):
    for name in ("rules", "inputs", "checks", "unreal", "goals", "tuning", "log"):
        show(user.window, parse_document(json.dumps(RARE_LISTS)))
        for _ in range(STEPS // 100):
            user.do(user.use_panel, name)
            user.do(user.chance.choice((user.paste, user.use_a_variant, user.seek)))
        user.do(user.any_action, "lab.pin")
    assert_equals_a_fresh_window(user)


def start_over_seeds(user, start):
    studies = studies_of(user.workspace)
    studies.matches.use_seeds(3)
    start(studies)


def start_proposal(user):
    studies_of(user.workspace).want_goals()
    user.window.settle()
    user.any_action("lab.propose")
    user.choose_file()


def start_minimising(user):
    user.any_action("problem.next")
    user.any_action("problem.minimise")


# By the name of the job.
LONG_WORK = {
    "lab.curve": partial(start_over_seeds, start=Studies.want_curve),
    "lab.pool": partial(start_over_seeds, start=Studies.want_pool),
    "lab.goals": partial(start_over_seeds, start=Studies.want_goals),
    "lab.sweep": partial(start_over_seeds, start=lambda studies: studies.run_sweep({"DyingTime": [1, 2]})),
    "lab.proposal": start_proposal,
    "lab.playtests": lambda user: studies_of(user.workspace).matches.use_folder(user.night, lambda _: None),
    "matches": lambda user: user.drop([user.night]),
    "explore": lambda user: user.window.findChild(Desk).explore(Search(runs=50)),
    "minimise": start_minimising,
}


def test_each_long_loop_is_cancelled_and_then_left_to_run_during_random_use(user):
    jobs = user.workspace.jobs
    for name, start in LONG_WORK.items():
        for is_cancelled in (True, False):
            show(user.window, parse_document(json.dumps(RARE_LISTS)))
            start(user)
            assert name in jobs.running, name
            if is_cancelled:
                jobs.hurry(name, 0)
                jobs.cancel(name)
            for _ in range(STEPS // 200):
                user.act()
            user.window.settle()
            user.dismiss()
    assert_equals_a_fresh_window(user)


def test_a_growing_log_is_followed_and_used_at_random(user):
    for _ in range(STEPS // 50):
        user.do(user.follow_log)
        user.window.settle()
        user.act()
    assert_equals_a_fresh_window(user)


def test_a_project_is_drafted_and_used_at_random(user):
    user.drop([SAMPLES / "Skirmish" / "Skirmish.uproject"])
    dialog = user.window.findChild(DraftDialog)
    next(iter(dialog.buttons.values())).click()
    user.window.settle()
    assert user.workspace.document.origin is not None
    for _ in range(STEPS // 20):
        user.act()
    assert_equals_a_fresh_window(user)
