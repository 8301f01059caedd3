"""A against B: what differs from the baseline, in rules, in totals and moment by moment."""

from bisect import bisect_left, bisect_right
from functools import partial

from PySide6.QtWidgets import QBoxLayout, QMenu, QSizePolicy, QToolButton

from debugger.analysis.lab.compare import (
    ChangedRule,
    Difference,
    changed_figures,
    changed_rules,
    differences,
)
from debugger.analysis.lab.was_now import Reading
from debugger.analysis.left_out import left_out_of
from debugger.analysis.timeline.subjects import EventSubject
from debugger.model.basics.wording import counted
from debugger.model.recording.recording import Recording
from debugger.views.kit.panel import Panel
from debugger.views.kit.readings import ReadingRows
from debugger.views.kit.rows import ROW_HEIGHT, Cell, Column, RowView, time_cell, time_column
from debugger.views.kit.theme import current_theme
from debugger.views.kit.widgets import column, flat_button, row
from debugger.views.lab.baselines import fill_variants
from debugger.views.lab.stacked_runs import StackedRuns
from debugger.views.lab.study_panel import note
from debugger.views.shell import Shell
from debugger.workspace.timespan import Mark

_RULES = [Column("rule that differs", 0.36), Column("baseline", 0.32), Column("now", 0.32)]
# More than these scroll.
_MOST_RULES_SHOWN = 10
_MOMENTS = [Column("time", 76), Column("", 80), Column("difference", 0.5)]
_GLYPHS = {"new": "plus", "lost": "cross", "changed": "diamond", "moved": "arrow"}


class ComparePanel(Panel):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self._workspace = workspace = shell.workspace
        self.rules: list[ChangedRule] = []
        self.figures: list[Reading] = []
        self.differences: list[Difference] = []
        self._compared: tuple[Recording, Recording] | None = None
        self.bands = StackedRuns(workspace)
        self.rule_table = RowView("Rules that differ", _RULES, self._rule_cells)
        self.figure_table = ReadingRows("Figures that differ", ("baseline", "now", "change"))
        self.figure_table.empty_text = "No figure differs. Tune a value, or compare with a file or a variant."
        self.table = RowView("Differences in time order", _MOMENTS, self._cells)
        self.table.empty_text = "No accolade, phase change or pool count differs from the baseline."
        self.table.row_chosen.connect(self._go_to)
        tables = row(self.figure_table, self.table, spacing=14)
        tables.setStretch(0, 44)
        tables.setStretch(1, 56)
        self.doubts = note("warning")
        parts = column(self._make_buttons(), self.bands, self.rule_table, tables, self.doubts, spacing=2)
        # Short of room, the rules scroll sooner than what they led to.
        self.rule_table.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        parts.setStretchFactor(self.rule_table, 2)
        parts.setStretchFactor(tables, 3)
        self.setLayout(parts)
        self.setContentsMargins(5, 0, 5, 5)
        self.refresh_on(workspace.recording_changed, workspace.baseline_changed)
        workspace.recording_changed.connect(self._drop_unseen_marks)
        workspace.baseline_changed.connect(self._drop_unseen_marks)

    def _make_buttons(self) -> QBoxLayout:
        def button(text: str, action: str) -> QToolButton:
            actions = self._shell.actions
            return flat_button(text, partial(actions.trigger, action), actions.entries[action].label)

        variants = flat_button("Variants…", lambda: None)
        menu = QMenu(variants)
        menu.aboutToShow.connect(partial(fill_variants, self._shell, menu))
        variants.setMenu(menu)
        variants.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        baselines = button("Pin as baseline", "lab.baseline"), button("Other file…", "lab.against"), variants
        return row(
            *baselines, None, button("Previous", "lab.previous"), button("Next", "lab.next"), spacing=2
        )

    def refresh(self) -> None:
        baseline, recording = self._workspace.baseline, self._workspace.recording
        if not recording.is_preview and self._compared != (baseline, recording):
            self._compared = baseline, recording
            self.figures = changed_figures(baseline, recording)
            self.differences = differences(baseline, recording)
            last_tick = max((found.tick for found in self.differences), default=0)
            self.table.columns[0] = time_column(last_tick, recording.match.tick_rate, "time")
            self.rules = changed_rules(baseline.match, recording.match)
            self.rule_table.set_rows(len(self.rules))
            self.rule_table.setMaximumHeight((min(len(self.rules), _MOST_RULES_SHOWN) + 1) * ROW_HEIGHT + 2)
            self.rule_table.setVisible(bool(self.rules))
            self.doubts.setText(" ".join(recording.derived(left_out_of).sentences()))
            self.doubts.setVisible(bool(self.doubts.text()))
            self.bands.refresh()
            self.table.set_rows(len(self.differences))
            marks = [
                Mark(found.tick, f"{found.change}: {found.text}", "difference") for found in self.differences
            ]
            self._workspace.span.set_marks("differences", marks)
        other = (
            [f"against {baseline.match.name}"]
            if baseline.match.name not in ("", recording.match.name)
            else []
        )
        facts = ["stale"] * recording.is_preview + [counted(len(self.differences), "difference"), *other]
        self.set_caption(" · ".join(facts))
        self.figure_table.show_readings(self.figures, recording.match.name)

    def step(self, direction: int) -> None:
        """Go to the next or previous difference.

        While the cursor is on the chosen row it goes by rows, so that those of one tick come in turn.
        """
        if self._workspace.is_stale:
            self._shell.say("The match has not finished a run, so its differences are not known")
            return
        self.refresh()
        cursor = self._workspace.cursor.tick
        chosen = self.table.selected
        last = self._workspace.recording.last_tick
        ticks = [min(found.tick, last) for found in self.differences]
        if chosen is not None and ticks[chosen] == cursor:
            place = chosen + direction
        else:
            place = bisect_right(ticks, cursor) if direction > 0 else bisect_left(ticks, cursor) - 1
        if 0 <= place < len(ticks):
            self._go_to(place)
        else:
            self._shell.say(f"There is no {'later' if direction > 0 else 'earlier'} difference")

    def _go_to(self, place: int) -> None:
        found = self.differences[place]
        self.table.set_rows(len(self.differences), place)
        self.table.reveal(place, 1)
        self._shell.playback.pause()
        self._workspace.seek(found.tick)
        self._workspace.select(None if found.key is None else EventSubject(found.key))

    def _drop_unseen_marks(self) -> None:
        """Nothing is compared while the panel is out of sight, so its marks would be wrong."""
        if not self.is_seen():
            self._compared = None
            self._workspace.span.set_marks("differences", [])

    def _rule_cells(self, place: int) -> list[Cell]:
        rule = self.rules[place]
        return [Cell(rule.name, names=[rule.name]), Cell(rule.was, current_theme().muted), Cell(rule.now)]

    def _cells(self, place: int) -> list[Cell]:
        theme = current_theme()
        found = self.differences[place]
        colour = {"new": theme.green, "lost": theme.red}.get(found.change, theme.orange)
        return [
            time_cell(found.tick, self._workspace.recording.match.tick_rate),
            Cell(found.change, colour, _GLYPHS[found.change]),
            Cell(found.text),
        ]


def next_difference(shell: Shell, direction: int = 1) -> None:
    panel = shell.docks.show_panel("compare")
    assert isinstance(panel, ComparePanel)
    panel.step(direction)


def previous_difference(shell: Shell) -> None:
    next_difference(shell, -1)
