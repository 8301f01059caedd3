"""Adds or changes a breakpoint."""

from PySide6.QtWidgets import QWidget

from debugger.analysis.checks.problems.finding import CODES
from debugger.analysis.timeline.subjects import Focus
from debugger.model.basics.errors import InputError
from debugger.model.document.checks import (
    AccoladeBreak,
    Breakpoint,
    BrokenChainBreak,
    HostBreak,
    PhaseBreak,
    PoolBreak,
    ProblemBreak,
)
from debugger.views.checks.desk import Desk
from debugger.views.checks.forms import Choice, NameBox, NumberBox, accolade_names, phase_names
from debugger.views.kit.dialog import FormDialog

_KINDS = {
    PhaseBreak: "A phase",
    AccoladeBreak: "An accolade",
    BrokenChainBreak: "A broken chain",
    HostBreak: "A host",
    PoolBreak: "The pool passing a number",
    ProblemBreak: "A problem",
}
_PHASE_MOMENTS = {
    "starts": "Starts",
    "finishes": "Finishes",
    "cancelled": "Is cancelled",
    "ends": "Ends either way",
}
_HOST_MOMENTS = {"created": "Is created", "trimmed": "Is trimmed", "destroyed": "Is destroyed"}


class BreakpointDialog(FormDialog):
    def __init__(self, desk: Desk, old: Breakpoint | None) -> None:
        super().__init__(desk.shell.window, "Breakpoint", "Add" if old is None else "Change")
        self._desk, self._old = desk, old
        recording = desk.workspace.recording
        self.kind = Choice("Break on", _KINDS)
        self.phase = NameBox("Phase", phase_names(recording))
        self.phase_moment = Choice("When it", _PHASE_MOMENTS)
        self.match = Choice(
            "MatchType", {"exact": "Exact: this tag alone", "partial": "Partial: its children too"}
        )
        self.accolade = NameBox("Accolade", accolade_names(recording), "Any")
        self.player = NameBox("Player", recording.match.players, "Anyone")
        self.host_moment = Choice("When it", _HOST_MOMENTS)
        self.figure = Choice("Hosts", {"busy": "Busy", "idle": "Idle"})
        self.above = NumberBox("More than", 10)
        self.code = Choice("Code", {None: "Any", **{code: code for code in CODES}})
        # Each kind's fields, by the names that they are saved under.
        self._fields: dict[type, dict[str, Choice | NameBox | NumberBox]] = {
            PhaseBreak: {"tag": self.phase, "when": self.phase_moment, "match": self.match},
            AccoladeBreak: {"tag": self.accolade, "player": self.player},
            BrokenChainBreak: {"player": self.player},
            HostBreak: {"when": self.host_moment},
            PoolBreak: {"figure": self.figure, "above": self.above},
            ProblemBreak: {"code": self.code},
        }
        self._rows: list[QWidget] = list(
            dict.fromkeys(f for kind in self._fields.values() for f in kind.values())
        )
        self.set_fields(self.kind, *self._rows)
        if old is None:
            self._start_from(desk.workspace.focus)
        else:
            self.kind.set_value(type(old))
            for name, field in self._fields[type(old)].items():
                field.set_value(getattr(old, name))
        self.kind.currentIndexChanged.connect(self._show_kind)
        self._show_kind()

    def commit(self) -> None:
        self._desk.put_breakpoint(self._breakpoint(), self._old)

    def _start_from(self, focus: Focus) -> None:
        if focus.tag is not None:
            self.phase.set_value(focus.tag)
        elif focus.host is not None:
            self.kind.set_value(HostBreak)
        elif focus.player is not None:
            self.kind.set_value(AccoladeBreak)
            self.player.set_value(focus.player)

    def _breakpoint(self) -> Breakpoint:
        kind = self.kind.value()
        if kind is PhaseBreak:
            return PhaseBreak(self.phase.tag(), self.phase_moment.value(), self.match.value())
        if kind is AccoladeBreak:
            return AccoladeBreak(self.accolade.optional_tag(), self.player.value())
        if kind is BrokenChainBreak:
            return BrokenChainBreak(self.player.value())
        if kind is PoolBreak:
            if (above := self.above.count()) is None:
                raise InputError("give a number of hosts", self.above.accessibleName())
            return PoolBreak(self.figure.value(), above)
        return HostBreak(self.host_moment.value()) if kind is HostBreak else ProblemBreak(self.code.value())

    def _show_kind(self) -> None:
        self.show_rows(self._rows, self._fields[self.kind.value()].values())
