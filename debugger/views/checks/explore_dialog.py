"""Asks which inputs a search may add, and when."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidgetItem

from debugger.analysis.checks.problems.finding import CODES
from debugger.analysis.repro.explore import DEFAULT_DEPTH, DEFAULT_RUNS, MAX_DEPTH, Search, check_search
from debugger.model.basics.errors import InputError
from debugger.views.checks.desk import Desk
from debugger.views.checks.forms import Choice, NumberBox, framed_list
from debugger.views.kit.dialog import FormDialog
from debugger.views.kit.widgets import label

_INTRODUCTION = (
    "Keeps the rules and this match's inputs, and adds the inputs that you allow, above all around timers, "
    "until an error appears that the match does not have yet."
)


class ExploreDialog(FormDialog):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk.shell.window, "Explore", "Explore")
        self._desk = desk
        self._tags = list(desk.workspace.recording.schedule.spellings.values())
        self.allowed = framed_list("Allow")
        texts = [*(f"{verb} {tag}" for verb in ("Start", "End") for tag in self._tags), "Eliminations"]
        for place, text in enumerate(texts):
            item = QListWidgetItem(text, self.allowed)
            item.setCheckState(Qt.CheckState.Checked if place < len(self._tags) else Qt.CheckState.Unchecked)
        self.earliest, self.latest = (
            NumberBox("From (s)", None, "The start"),
            NumberBox("To (s)", None, "The end"),
        )
        codes = {code: code for code in CODES if code != "log-disagrees"}
        self.code = Choice("Look for", {None: "Any error", **codes})
        self.most_added = Choice(
            "Added inputs", {depth: f"Up to {depth}" for depth in range(1, MAX_DEPTH + 1)}
        )
        self.most_added.set_value(DEFAULT_DEPTH)
        self.runs = NumberBox("Most runs", DEFAULT_RUNS)
        self.form.addRow(label(_INTRODUCTION, "muted", wrap=True))
        self.set_fields(self.allowed, self.earliest, self.latest, self.code, self.most_added, self.runs)

    def commit(self) -> None:
        count = len(self._tags)
        ticked = [
            self.allowed.item(place).checkState() == Qt.CheckState.Checked for place in range(2 * count + 1)
        ]
        if not any(ticked):
            raise InputError("allow at least one input")
        search = Search(
            tuple(tag for tag, allowed in zip(self._tags, ticked, strict=False) if allowed),
            tuple(tag for tag, allowed in zip(self._tags, ticked[count:], strict=False) if allowed),
            ticked[-1],
            self.earliest.seconds() or 0.0,
            self.latest.seconds(),
            self.code.value(),
            self.most_added.value(),
            self.runs.count() or 0,
        )
        check_search(search)
        self._desk.explore(search)
