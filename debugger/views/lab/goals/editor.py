"""The open document's goals, and the numbers that may change, as rows to edit."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar, get_args

from msgspec.structs import replace
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QBoxLayout, QLineEdit, QSizePolicy, QToolTip, QWidget

from debugger.analysis.lab.goals.solving import Answer, vary_of
from debugger.analysis.lab.goals.stating import MeasuredGoal, amount_text, goal_from, goal_near
from debugger.analysis.lab.measures import Measure, with_interval
from debugger.analysis.lab.scores import score_of
from debugger.analysis.lab.variations import titled_numbers
from debugger.editing.goals import with_goals, with_varied
from debugger.model.basics.errors import InputError
from debugger.model.document.lab import Aim, Goal
from debugger.model.document.tunables import tunables
from debugger.views.kit.widgets import (
    ChoiceBox,
    column,
    flat_button,
    flat_choice,
    label,
    row,
    set_tone,
    tooltip,
)
from debugger.views.lab.host_size import HostSize
from debugger.views.lab.study_panel import note
from debugger.views.shell import Shell
from debugger.workspace.jobs import SLICE_SECONDS
from debugger.workspace.studies import studies_of

Row = TypeVar("Row", bound=QWidget)
AIMS: tuple[Aim, ...] = get_args(Aim)


class _Field(QLineEdit):
    """Commits its text when editing ends. Text that is refused stays, with the reason beside it."""

    def __init__(self, name: str, hint: str, commit: Callable[[str], object]) -> None:
        super().__init__()
        self.error = ""
        self._commit = commit
        self._shown = ""
        self.setAccessibleName(name)
        self.setToolTip(tooltip(hint))
        self.setFixedSize(96, 22)
        self.editingFinished.connect(self._finish)

    def show_text(self, text: str) -> None:
        if text != self._shown or not self.isModified():
            self._shown = text
            self.setText(text)
            self._set_error("")

    def _finish(self) -> None:
        try:
            if self.isModified():
                self._commit(self.text())
        except InputError as error:
            self._set_error(error.cause)
            QToolTip.showText(self.mapToGlobal(QPoint(0, self.height())), tooltip(error.cause), self)
        else:
            self.setModified(False)
            self._set_error("")

    def _set_error(self, error: str) -> None:
        self.error = error
        set_tone(self, "error" if error else "")


class _Choice(ChoiceBox):
    """Takes the room that is left, however long its texts."""

    def __init__(self, name: str, chosen: Callable[[int], object]) -> None:
        super().__init__(name)
        self._texts: Sequence[str] = ()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(22)
        self.setMaxVisibleItems(24)
        self.activated.connect(chosen)

    def show_texts(self, texts: Sequence[str], place: int) -> None:
        if texts != self._texts:
            self._texts = texts
            self.clear()
            self.addItems(texts)
            self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 30)
        self.setCurrentIndex(place)


class GoalRow(QWidget):
    def __init__(self, editor: "GoalEditor", place: int) -> None:
        super().__init__()
        self._editor = editor
        self._place = place
        attempt = editor.shell.attempt
        name = f"Goal {place + 1}"
        self.figure = _Choice(f"{name}: figure", lambda at: attempt(partial(self._choose_figure, at)))
        self.aim = flat_choice(f"{name}: aim", AIMS, self._choose_aim)
        self.amount = _Field(
            f"{name}: number", "Such as 15%, 1200, 20:00 or 2 MiB. 'about' also takes 1+-0.2", self._type
        )
        self.remove = flat_button("×", partial(editor.set_goal, place, None), f"Remove goal {place + 1}")
        self.reading = note(wrap=False)
        self.reading.setContentsMargins(20, 0, 0, 0)
        parts = row(
            label(f"{place + 1}", "muted"), self.figure, self.aim, self.amount, self.remove, spacing=3
        )
        parts.insertSpacing(1, 4)
        parts.setStretchFactor(self.figure, 1)
        self.setLayout(column(parts, self.reading, spacing=1))

    @property
    def _goal(self) -> Goal:
        return self._editor.shell.workspace.document.lab.goals[self._place]

    @property
    def _measure(self) -> Measure | None:
        return next((each for each in self._editor.measures if each.key == self._goal.figure), None)

    def refresh(self, answer: Answer | None) -> None:
        goal = self._goal
        measure = self._measure
        titles = [each.title + f", %{each.of_what}" * bool(each.of_what) for each in self._editor.measures]
        self.aim.setCurrentText(goal.aim)
        self.amount.setEnabled(measure is not None)
        if measure is None:
            self.figure.show_texts([*titles, goal.figure], len(titles))
            self._read("These matches have no such figure.", "error")
            return
        self.figure.show_texts(titles, self._editor.measures.index(measure))
        amounts = (
            [goal.value] if goal.aim != "about" else [goal.value, float(MeasuredGoal(goal, measure).within)]
        )
        self.amount.show_text(" ± ".join(amount_text(amount, measure) for amount in amounts))
        target = next((t for t in answer.trial.targets if t.goal == goal), None) if answer else None
        if answer is None or target is None:
            self._read("", "muted")
            return
        trial = answer.trial
        now = with_interval(target.measure.over(trial.after), measure.text)
        was = measure.text(target.measure.value(trial.before))
        is_met = trial.is_met(target)
        self._read(f"{'Met' if is_met else 'Missed'}: {now}, was {was}", "good" if is_met else "error")

    def _read(self, text: str, tone: str) -> None:
        self.reading.setText(text)
        set_tone(self.reading, tone)

    def _choose_figure(self, place: int) -> None:
        """A number typed for one figure means nothing for another."""
        measures = self._editor.measures
        if place < len(measures) and measures[place] is not self._measure:
            self._editor.aim_at(self._place, measures[place])

    def _choose_aim(self, place: int) -> None:
        self._editor.set_goal(self._place, replace(self._goal, aim=AIMS[place], within=None))

    def _type(self, text: str) -> None:
        if (measure := self._measure) is not None:
            # A share is shown in percent, so that is what a bare number means here.
            amounts = [part.strip() for part in text.replace(",", ".").replace("+-", "±").split("±")]
            unit = "%" if measure.style == "share" else ""
            written = "±".join(amount.removesuffix(unit) + unit for amount in amounts)
            self._editor.set_goal(self._place, goal_from(measure, self._goal.aim, written))


class VaryRow(QWidget):
    def __init__(self, editor: "GoalEditor", place: int) -> None:
        super().__init__()
        self._editor = editor
        self._place = place
        name = f"Varied number {place + 1}"
        # The number of this row, and then those that it could be instead.
        self._names: list[str] = []
        self.name = _Choice(name, lambda at: editor.shell.attempt(partial(self._set, self._names[at], "")))
        self.values = _Field(
            f"{name}: values", "A,B,C or FROM:TO:STEP", lambda text: self._set(self._names[0], text)
        )
        self.values.setPlaceholderText("usual values")
        self.remove = flat_button("×", partial(self._set, None, ""), f"Do not vary number {place + 1}")
        parts = row(self.name, self.values, self.remove, spacing=3)
        parts.setStretch(0, 1)
        self.setLayout(parts)

    def refresh(self, name: str, values: str, free_names: list[str]) -> None:
        self._names = [name, *free_names]
        titles = titled_numbers(self._editor.shell.workspace.match)
        self.name.show_texts([titles.get(each, each) for each in self._names], 0)
        self.values.show_text(values)

    def _set(self, name: str | None, values: str) -> None:
        rows = list(self._editor.varied.items())
        rows[self._place : self._place + 1] = [] if name is None else [(name, values.strip())]
        self._editor.set_varied(dict(rows))


class GoalEditor(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self.shell = shell
        self.goal_rows: list[GoalRow] = []
        self.vary_rows: list[VaryRow] = []
        self._study = studies_of(shell.workspace).goal_study
        self._goals = column(spacing=3)
        self._varied = column(spacing=3)
        self.add_goal = flat_button("+ Goal", lambda: shell.attempt(self._add_goal), "Add a goal")
        self.add_number = flat_button(
            "+ Number", lambda: shell.attempt(self._add_number), "Let another number change"
        )
        self.host_size = HostSize(shell)
        vary_title = row(label("May change", "muted"), None, self.add_number)
        goal_title = row(label("Must hold", "muted"), None, self.add_goal)
        self.setLayout(
            column(goal_title, self._goals, vary_title, self._varied, self.host_size, None, spacing=3)
        )

    @property
    def measures(self) -> list[Measure]:
        return self._study.measures()

    @property
    def varied(self) -> dict[str, str]:
        return self._study.varied()

    def refresh(self, answer: Answer | None) -> None:
        varied = self.varied
        _fit(
            self.goal_rows, len(self.shell.workspace.document.lab.goals), self._goals, partial(GoalRow, self)
        )
        _fit(self.vary_rows, len(varied), self._varied, partial(VaryRow, self))
        for goal_row in self.goal_rows:
            goal_row.refresh(answer)
        free_names = self._free_names()
        for vary_row, (name, values) in zip(self.vary_rows, varied.items(), strict=True):
            vary_row.refresh(name, values, free_names)
            vary_row.remove.setEnabled(len(varied) > 1 or bool(self.shell.workspace.document.lab.vary))
        self.add_number.setEnabled(bool(free_names))

    def aim_at(self, place: int, measure: Measure) -> None:
        """Set a goal that the studied matches meet as they are.

        Until they have been measured it is one that the open match meets, so that the user can type on.
        """
        workspace = self.shell.workspace
        first = goal_near(measure, [workspace.recording.derived(score_of)])
        gesture = object()
        self.set_goal(place, first, gesture)

        def refine(goal: Goal) -> None:
            is_untouched = workspace.document.lab.goals[place : place + 1] == (first,)
            if is_untouched and not self._is_typed_in(place):
                self.set_goal(place, goal, gesture)

        if not studies_of(workspace).matches.is_open_match:
            name = f"lab.goal.{place}"
            work = self._study.suggesting(measure)
            workspace.jobs.start(name, work, refine, label="Measuring", cancelled=lambda: None)
            workspace.jobs.hurry(name, SLICE_SECONDS)

    def _is_typed_in(self, place: int) -> bool:
        return place < len(self.goal_rows) and self.goal_rows[place].amount.isModified()

    def set_goal(self, place: int, goal: Goal | None, gesture: object = None) -> None:
        """None removes it, and a place past the last adds it."""
        workspace = self.shell.workspace
        goals = list(workspace.document.lab.goals)
        goals[place : place + 1] = [] if goal is None else [goal]
        workspace.edit(
            "Remove a goal" if goal is None else "Set a goal", with_goals(workspace.document, goals), gesture
        )

    def set_varied(self, vary: dict[str, str]) -> None:
        vary_of(vary)
        self.shell.workspace.edit("Choose what may change", with_varied(self.shell.workspace.document, vary))

    def _add_goal(self) -> None:
        goals = self.shell.workspace.document.lab.goals
        aimed = {goal.figure for goal in goals}
        measure = next((each for each in self.measures if each.key not in aimed), self.measures[0])
        self.aim_at(len(goals), measure)

    def _add_number(self) -> None:
        self.set_varied(self.varied | {self._free_names()[0]: ""})

    def _free_names(self) -> list[str]:
        varied = self.varied
        return [
            tunable.name for tunable in tunables(self.shell.workspace.match) if tunable.name not in varied
        ]


def _fit(rows: list[Row], count: int, layout: QBoxLayout, make: Callable[[int], Row]) -> None:
    """Add or drop rows at the end until there are `count`."""
    while len(rows) < count:
        rows.append(make(len(rows)))
        layout.addWidget(rows[-1])
    for spare in rows[count:]:
        # Losing the focus must not commit to a goal that has gone.
        for field in spare.findChildren(QLineEdit):
            field.setModified(False)
        spare.hide()
        spare.deleteLater()
    del rows[count:]
