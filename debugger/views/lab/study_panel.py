"""What the curve, goals, frontier and sweep panels share."""

from collections.abc import Collection, Sequence
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QLabel, QLayout, QPushButton, QScrollArea, QSizePolicy, QStackedWidget, QWidget

from debugger.analysis.lab.population import SAME_PLAY, Member, caveats_of, describe_sample
from debugger.analysis.lab.statistics import how_intervals
from debugger.views.kit.painting import font
from debugger.views.kit.panel import Panel
from debugger.views.kit.rows import RowView
from debugger.views.kit.widgets import column, label, row, tooltip
from debugger.views.lab.study_choice import SourceChoice
from debugger.views.shell import Shell
from debugger.workspace.studies import Study, studies_of

_MOST_ASSUMED = 2
_MOST_ASSUMED_IN_TIP = 30


class StudyPanel(Panel):
    """A body, or a hint in its place, above a line that says what the figures rest on."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self.shell = shell
        self.studies = studies_of(shell.workspace)
        self.source = SourceChoice(shell)
        self.hint = label(tone="muted", wrap=True)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.retry = QPushButton("Try again")
        self.retry.clicked.connect(self._retry)
        self.foot = note(wrap=True)
        self.timed = note("warning")
        self._caveats_of: object = None
        self._data_caveats: list[str] = []
        self._study: Study[Any] | None = None
        self._pages = QStackedWidget()
        self._pages.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._pages.addWidget(holding(column(None, self.hint, row(None, self.retry, None), None)))
        self._across = row(self._pages, spacing=10)
        self.parts = column(self._across, self.timed, self.foot, spacing=2)
        self.parts.setStretch(0, 1)
        self.setLayout(self.parts)
        self.setContentsMargins(8, 0, 8, 5)
        self.header_widgets = [self.source.box]
        self.refresh_on(self.studies.changed, shell.workspace.recording_changed)

    def set_body(self, body: QLayout) -> None:
        self._pages.addWidget(holding(body))

    def keep_beside(self, widget: QWidget) -> None:
        """Put it left of the body, where it stays while a hint is shown."""
        self._across.insertWidget(0, widget, 6)
        self._across.setStretch(1, 5)

    def show_hint(self, study: Study[Any], otherwise: str) -> None:
        self._study = study
        waiting = "Working… The status bar shows how far, and can cancel."
        self.hint.setText(study.trouble or (waiting if study.is_running else otherwise))
        self.retry.setVisible(bool(study.trouble))
        self._pages.setCurrentIndex(0)
        self.foot.setText("")
        self.timed.hide()
        self.set_caption("")

    def show_body(
        self,
        members: Sequence[Member],
        varied: Collection[str],
        is_stale: bool,
        *facts: str,
        caveats: Sequence[str] = (),
    ) -> None:
        """`varied` names the numbers whose starting values the figures are about."""
        self._pages.setCurrentIndex(1)
        matches = self.studies.matches
        sample = f"{matches.title}: {describe_sample(members)}"
        sample += f", {how_intervals(len(members))}" if members[1:] else ""
        # Seeds and edits leave the inputs as they are, and reading a long list on each refresh would show.
        read = [(member.match.inputs, member.match.chains.during) for member in members], list(varied)
        if read != self._caveats_of:
            self._caveats_of = read
            self._data_caveats = caveats_of(members, varied)
        self.timed.setText(" ".join([*self._data_caveats, *caveats]))
        self.timed.setVisible(bool(self.timed.text()))
        assumed = [text for text in matches.assumptions(members) if text not in self._data_caveats]
        more = [f"And {len(assumed) - _MOST_ASSUMED:,} more: point here."] * (len(assumed) > _MOST_ASSUMED)
        self.foot.setText(" ".join([f"{sample}. {SAME_PLAY}", *assumed[:_MOST_ASSUMED], *more]))
        self.foot.setToolTip(tooltip("\n".join(assumed[:_MOST_ASSUMED_IN_TIP])))
        self.set_caption(" · ".join(["stale"] * is_stale + list(facts)))

    def try_again(self) -> None:
        self.request_refresh()

    def _retry(self) -> None:
        if self._study is not None:
            self._study.forget()
        self.try_again()


class FigureRows(RowView):
    """Rows that also tell which column was clicked."""

    cell_clicked = Signal(int, int)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        # Before the row is chosen, which scrolls if it is only partly in view.
        place = self.rowAt(round(at.y()))
        super().mousePressEvent(event)
        if event.button() == Qt.MouseButton.LeftButton and place >= 0:
            self.cell_clicked.emit(place, max(0, sum(left <= at.x() for left, _ in self.spans()) - 1))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Does nothing, since the first click of the two has acted already."""


def holding(layout: QLayout) -> QWidget:
    """A plain widget with this layout."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolling(content: QWidget) -> QScrollArea:
    """An area in which `content` scrolls up and down, and never sideways."""
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
    area.setWidget(content)
    return area


def note(tone: str = "muted", wrap: bool = True) -> QLabel:
    """Small print that never makes its panel wider."""
    widget = label(tone=tone, wrap=wrap)
    widget.setFont(font("small"))
    policy = widget.sizePolicy()
    policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
    widget.setSizePolicy(policy)
    return widget
