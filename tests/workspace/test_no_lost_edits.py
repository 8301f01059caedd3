"""Whatever the order of edits, slow and refused runs, undo, opens and saves, no edit is lost unasked."""

import random
from collections import Counter

import pytest
from msgspec.structs import replace

from debugger.formats.opening import read_matches
from debugger.formats.saving import save_document
from debugger.model.basics.errors import InputError
from debugger.model.document.match import with_value_at
from debugger.model.engine.engine import run
from debugger.model.engine.flow import context
from debugger.workspace import runner
from debugger.workspace import workspace as workspace_module
from debugger.workspace.disk import DiskFile
from debugger.workspace.recovery import Copy, Recovery
from debugger.workspace.workspace import OPEN_JOB, Workspace
from tests.builders import agent, document, kill, start

DURATION = ("match", "phases", "tags", 0, "duration")
START = document(
    start(0, "Round"),
    kill(1),
    kill(2),
    agent(2),
    duration=60,
    phases={"tags": [{"tag": "Round", "duration": 20, "next": "Round"}]},
    loot={"assets": {"Coin": {}}, "drops": {"Grunt": [{"asset": "Coin"}]}},
)
SESSIONS = 25
STEPS = 60


@pytest.fixture(autouse=True)
def slow_runs_and_a_low_limit(monkeypatch):
    """No run ends before the test lets it, and rounds shorter than a second pass the limit on events."""
    monkeypatch.setattr(runner, "_FLOW_WAIT_SECONDS", 0)
    monkeypatch.setattr(workspace_module, "_OPEN_WAIT_SECONDS", 0)
    monkeypatch.setattr(context, "MAX_FLOW_EVENTS", 500)


def outcome_of(match):
    try:
        return run(match)
    except InputError:
        return None


class User:
    """Works at random, and keeps a plain list of the versions that undo and redo must reach."""

    def __init__(self, seed, folder, seen):
        self.chance = random.Random(seed)
        self.seen = seen
        self.folder = folder
        self.workspace = Workspace()
        self.disk = DiskFile(self.workspace)
        self.recovery = Recovery(self.workspace, self.disk, folder)
        self.path = folder / "mode.match.json"
        self.versions = [self.workspace.document]
        self.place = 0
        self.saved = self.workspace.document
        self.given_up = None
        # The file's bytes as the open document found or left them, and as the one being opened found them.
        self.known_bytes = None
        self.read_bytes = None
        self.workspace.may_leave = self.answer
        self.workspace.opened.connect(self.on_opened)
        self.losses = []
        save_document(START, self.path)
        self.open()
        self.workspace.jobs.settle()

    def answer(self):
        if self.workspace.undo.isClean():
            return True
        self.seen["asked during an open"] += 1
        if self.chance.random() < 0.5:
            return False
        self.given_up = self.versions[self.place]
        return True

    def on_opened(self):
        left = self.versions[self.place]
        if left not in (self.saved, self.given_up):
            self.losses.append(left)
        self.saved = self.workspace.document
        self.versions = [self.saved]
        self.place = 0
        self.known_bytes = self.read_bytes

    def varied(self, opened):
        path, value = self.chance.choice(
            [
                (DURATION, self.chance.uniform(10, 30)),
                (DURATION, self.chance.uniform(0.1, 0.2)),
                (("match", "chains", "chain_time_limit"), self.chance.uniform(1, 9)),
                (("match", "loot", "pool", "idle_life_span"), self.chance.uniform(1, 9)),
                (("notes", "description"), str(self.chance.random())),
            ]
        )
        return with_value_at(opened, path, value)

    def edit(self):
        edited = self.varied(self.workspace.document)
        self.workspace.edit("Edit", edited)
        self.place += 1
        self.versions[self.place :] = [edited]

    def drag(self):
        gesture = object()
        edited = self.workspace.document
        self.place += 1
        for _ in range(3):
            edited = self.varied(edited)
            self.workspace.edit("Drag", edited, gesture)
        self.versions[self.place :] = [edited]

    def undo(self):
        self.workspace.undo.undo()
        self.place = max(self.place - 1, 0)

    def redo(self):
        if self.workspace.refusal is not None and self.workspace.undo.canRedo():
            self.seen["redo past a refusal"] += 1
        self.workspace.undo.redo()
        self.place = min(self.place + 1, len(self.versions) - 1)

    def open(self):
        self.given_up = self.versions[self.place]
        self.read_bytes = self.path.read_bytes()
        found = read_matches(self.path)[0]
        self.workspace.open(found.document, self.path, digest=found.digest, must_run=False)

    def save(self):
        self.disk.look()
        assert self.disk.differs == (self.path.read_bytes() != self.known_bytes)
        self.disk.save(self.path)
        self.saved = self.versions[self.place]
        self.known_bytes = self.path.read_bytes()
        assert read_matches(self.path)[0].document.match == self.saved.match

    def change_on_disk(self):
        self.seen["changed on disk during an open"] += OPEN_JOB in self.workspace.jobs.running
        save_document(self.varied(START), self.path)

    def wait_a_little(self):
        for name in list(self.workspace.jobs.running):
            self.workspace.jobs.hurry(name, 0)

    def wait(self):
        workspace = self.workspace
        workspace.jobs.settle()
        outcome = outcome_of(workspace.match)
        assert workspace.is_stale == (workspace.refusal is not None) == (outcome is None)
        if outcome is None:
            self.seen["refused" if workspace.has_run else "opened and refused"] += 1
        else:
            assert workspace.recording.summary() == outcome

    def check(self):
        workspace = self.workspace
        assert not self.losses
        assert workspace.document == self.versions[self.place]
        assert workspace.undo.count() == len(self.versions) - 1
        self.seen["still running"] += workspace.runner.is_running
        if workspace.document != self.saved:
            assert not workspace.undo.isClean()
            assert self.recovery.keep()
            (copy,) = self.folder.glob("*.recovery")
            kept = Copy(copy).read().document
            assert kept == replace(workspace.document, notes=replace(workspace.document.notes, cursor=0))


def test_no_edit_is_lost_among_slow_and_refused_runs_opens_and_undo(qapp, tmp_path):
    seen = Counter()
    for seed in range(SESSIONS):
        print("seed", seed)
        folder = tmp_path / str(seed)
        folder.mkdir()
        user = User(seed, folder, seen)
        often = [user.edit, user.undo, user.redo, user.wait_a_little, user.wait]
        moves = [*often, *often, user.drag, user.open, user.open, user.save, user.change_on_disk]
        for _ in range(STEPS):
            user.chance.choice(moves)()
            user.check()
        user.wait()
        user.recovery.close()
        user.workspace.undo.blockSignals(True)
        user.workspace.deleteLater()
    print(seen)
    assert len(seen) == 6 and min(seen.values()) >= 5
