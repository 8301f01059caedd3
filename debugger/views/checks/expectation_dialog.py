"""Adds or changes an expectation."""

from typing import get_args

from PySide6.QtWidgets import QPushButton, QWidget

from debugger.analysis.checks.sentences import describe_condition
from debugger.analysis.timeline.subjects import Focus
from debugger.model.basics.errors import InputError
from debugger.model.basics.ticks import seconds_at
from debugger.model.document.checks import (
    AccoladeCount,
    Condition,
    ExpectAlways,
    ExpectAt,
    Expectation,
    ExpectNever,
    ExpectOrder,
    PhaseIs,
    PoolCount,
    PoolFigure,
    conditions_of,
)
from debugger.views.checks.desk import Desk
from debugger.views.checks.forms import (
    Choice,
    NameBox,
    NumberBox,
    accolade_names,
    framed_list,
    phase_names,
)
from debugger.views.kit.dialog import FormDialog
from debugger.views.kit.widgets import column, row

_STATEMENTS = {
    ExpectAt: "At a time",
    ExpectAlways: "Always",
    ExpectNever: "Never",
    ExpectOrder: "In this order",
}
_SUBJECTS = {PhaseIs: "A phase", AccoladeCount: "The number of accolades so far", PoolCount: "A pool figure"}


class ExpectationDialog(FormDialog):
    def __init__(self, desk: Desk, old: Expectation | None) -> None:
        super().__init__(desk.shell.window, "Expectation", "Add" if old is None else "Change")
        self._desk, self._old = desk, old
        recording = desk.workspace.recording
        phases = phase_names(recording)
        now = seconds_at(desk.workspace.cursor.tick, recording.match.tick_rate)
        self.statement = Choice("Expect", _STATEMENTS)
        self.at = NumberBox("Seconds", now, "The end of the match")
        self.during = NameBox("During", phases, "The whole match")
        self.subject = Choice("About", _SUBJECTS)
        self.phase = NameBox("Phase", phases)
        self.active = Choice("Is", {True: "Active", False: "Not active"})
        self.match = Choice(
            "MatchType", {"partial": "Partial: it or a child", "exact": "Exact: this tag alone"}
        )
        self.accolade = NameBox("Accolade", accolade_names(recording), "Any")
        self.player = NameBox("Player", recording.match.players, "Everyone together")
        self.figure = Choice("Hosts", {figure: figure.title() for figure in get_args(PoolFigure)})
        self.at_least, self.at_most = (
            NumberBox("At least", 1, "No minimum"),
            NumberBox("At most", None, "No maximum"),
        )
        bounds = {"at_least": self.at_least, "at_most": self.at_most}
        self._fields: dict[type, dict[str, Choice | NameBox | NumberBox]] = {
            PhaseIs: {"tag": self.phase, "active": self.active, "match": self.match},
            AccoladeCount: {"tag": self.accolade, "player": self.player, **bounds},
            PoolCount: {"figure": self.figure, **bounds},
        }
        self._steps: list[Condition] = []
        self._order = self._make_order()
        self._rows: list[QWidget] = [
            *(self.at, self.during, self.subject, self.phase, self.active, self.match),
            *(self.accolade, self.player, self.figure, self.at_least, self.at_most, self._order),
        ]
        self.set_fields(self.statement, *self._rows)
        if old is None:
            self._start_from(desk.workspace.focus)
        else:
            self._fill(old)
        self.statement.currentIndexChanged.connect(self._show_kind)
        self.subject.currentIndexChanged.connect(self._show_kind)
        self._show_kind()

    def commit(self) -> None:
        self._desk.put_expectation(self._expectation(), self._old)

    def add_step(self) -> None:
        self.answer(lambda: self._steps.append(self._condition()))
        self._show_steps()

    def _remove_step(self) -> None:
        if self._steps:
            del self._steps[self._step_list.currentRow()]
        self._show_steps()

    def _make_order(self) -> QWidget:
        self._step_list = framed_list("Steps, in order")
        self._step_list.setFixedHeight(110)
        add, remove = QPushButton("Add the above as a step"), QPushButton("Remove step")
        for button, run in ((add, self.add_step), (remove, self._remove_step)):
            button.setAutoDefault(False)
            button.clicked.connect(run)
        order = QWidget()
        order.setAccessibleName("Steps")
        order.setLayout(column(row(add, remove, None), self._step_list))
        return order

    def _show_steps(self) -> None:
        self._step_list.clear()
        texts = (describe_condition(step, as_step=True) for step in self._steps)
        self._step_list.addItems([f"{place}. {text}" for place, text in enumerate(texts, 1)])

    def _start_from(self, focus: Focus) -> None:
        if focus.tag is not None:
            self.phase.set_value(focus.tag)
        elif focus.host is not None:
            self.subject.set_value(PoolCount)
        elif focus.player is not None:
            self.subject.set_value(AccoladeCount)
            self.player.set_value(focus.player)

    def _fill(self, old: Expectation) -> None:
        that = conditions_of(old)[-1]
        self.statement.set_value(type(old))
        self.subject.set_value(type(that))
        for name, field in self._fields[type(that)].items():
            field.set_value(getattr(that, name))
        if isinstance(old, ExpectOrder):
            self._steps = list(old.steps)
            self._show_steps()
        elif isinstance(old, ExpectAt):
            self.at.set_value(old.at)
        else:
            self.during.set_value(old.during)

    def _show_kind(self) -> None:
        own = {ExpectAt: self.at, ExpectOrder: self._order}.get(self.statement.value(), self.during)
        self.show_rows(self._rows, [own, self.subject, *self._fields[self.subject.value()].values()])

    def _expectation(self) -> Expectation:
        statement = self.statement.value()
        if statement is ExpectOrder:
            if len(self._steps) < 2:
                raise InputError("an order needs at least two steps")
            return ExpectOrder(tuple(self._steps))
        if statement is ExpectAt:
            return ExpectAt(self._condition(), self.at.seconds())
        kind = ExpectAlways if statement is ExpectAlways else ExpectNever
        return kind(self._condition(), self.during.optional_tag())

    def _condition(self) -> Condition:
        if self.subject.value() is PhaseIs:
            return PhaseIs(self.phase.tag(), self.active.value(), self.match.value())
        least, most = self.at_least.count(), self.at_most.count()
        try:
            if self.subject.value() is PoolCount:
                return PoolCount(self.figure.value(), at_least=least, at_most=most)
            return AccoladeCount(
                self.accolade.optional_tag(), self.player.value(), at_least=least, at_most=most
            )
        except ValueError as error:
            raise InputError(str(error).replace("_", " ")) from None
