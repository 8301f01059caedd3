"""The selected host's fields, item and history; with none selected, the pool's figures."""

from collections.abc import Callable

from PySide6.QtWidgets import QTabBar, QWidget

from debugger.analysis.systems.registry import describe
from debugger.analysis.timeline.hosts import Field, host_fields, item_fields, item_of
from debugger.model.basics.wording import number
from debugger.model.document.loot_rules import PoolRules
from debugger.model.document.shapes import fields_of
from debugger.model.engine.events import Event
from debugger.model.engine.summary import reuse_rate
from debugger.views.kit.event_looks import event_look
from debugger.views.kit.rows import Cell, Column, RowView, time_cell, time_column
from debugger.views.kit.theme import current_theme
from debugger.views.kit.widgets import column
from debugger.workspace.workspace import Workspace

_FIELD_COLUMNS = [Column("", 0.56), Column("", 0.44, "right")]
_POOL, _FIELDS, _ITEM, _HISTORY = range(4)


class HostDetails(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.fields: list[Field] = []
        self._workspace = workspace
        self._host: int | None = None
        self._history: Callable[[int], Event] | None = None
        self.tabs = QTabBar(expanding=False)
        self.tabs.setAccessibleName("What to show of the pool or the selected host")
        for title in ("Pool", "Host", "Item", "History"):
            self.tabs.addTab(title)
        self.tabs.setTabToolTip(_FIELDS, "FLootConfig_Final")
        self.tabs.currentChanged.connect(self.refresh)
        self.rows = RowView("Details", _FIELD_COLUMNS, self._cells)
        self.rows.row_chosen.connect(self._choose)
        self.setLayout(column(self.tabs, self.rows, spacing=0))

    def refresh(self) -> None:
        workspace = self._workspace
        if (workspace.focus.host is None) != (self._host is None):
            self._host = workspace.focus.host
            self.tabs.setCurrentIndex(_POOL if self._host is None else max(_FIELDS, self.tabs.currentIndex()))
        self._host = workspace.focus.host
        self._history = None
        if self.tabs.currentIndex() == _HISTORY and self._host is not None:
            self._show_history(self._host)
            return
        self.fields = self._pool_fields() if self.tabs.currentIndex() == _POOL else self._host_fields()
        self.rows.columns = _FIELD_COLUMNS
        self.rows.change_rows(len(self.fields))

    def _show_history(self, host: int) -> None:
        recording = self._workspace.recording
        track = recording.loot
        places = track.places_of_host(host)
        past = int(places.searchsorted(self._workspace.moment.loot.event_count))
        self._history = lambda row: track.event(int(places[row]))
        self.fields = []
        self.rows.columns = [time_column(recording.last_tick, recording.match.tick_rate), Column("", 0.5)]
        self.rows.set_rows(len(places), past - 1 if past else None)
        self.rows.reveal(max(0, past - 1), 2)

    def _host_fields(self) -> list[Field]:
        recording = self._workspace.recording
        state = self._workspace.moment.loot
        host = state.hosts.get(self._host or 0)
        if host is None:
            absent = f"Host #{self._host} does not exist at this tick. See its history."
            self.rows.empty_text = "Select a host in the grid or the table." if self._host is None else absent
            return []
        if self.tabs.currentIndex() == _FIELDS:
            return [("FLootConfig_Final", f"#{self._host}"), *host_fields(recording, host, state)]
        self.rows.empty_text = f"Host #{self._host} holds no loot item now."
        item = item_of(host, state)
        return [] if item is None else item_fields(recording, item, state)

    def _pool_fields(self) -> list[Field]:
        state = self._workspace.moment.loot
        rules = self._workspace.moment.rules.loot.pool
        pool = state.pool
        rate = reuse_rate(state.pool, state.run.pool.prewarm)
        counts = {
            "Peak busy": pool.peak_busy,
            "Peak idle": pool.peak_idle,
            "Hosts created": pool.created,
            "Hosts trimmed": pool.trimmed,
            "Hosts destroyed": pool.destroyed,
            "Drops requested": state.requested,
            "Drops skipped": state.skipped,
            "Loot collected": state.collected,
            "Loot expired": state.expired,
        }
        return [
            ("Reuse rate so far", "–" if rate is None else f"{rate:.0%}"),
            *((name, f"{count:,}") for name, count in counts.items()),
            ("Value collected", number(state.value_collected)),
            *(
                (f"Assumed {name}", fields_of(PoolRules)[name].shape.words_for(getattr(rules, name)))
                for name in ("reuse", "release", "roll")
            ),
        ]

    def _cells(self, row: int) -> list[Cell]:
        theme = current_theme()
        if self._history is None:
            name, value = self.fields[row]
            return [
                Cell(name, theme.muted),
                Cell(value, theme.orange if name == "PoolCountdown" else None, face="mono"),
            ]
        event = self._history(row)
        colour = theme.muted if self.rows.selected is None or row > self.rows.selected else None
        line = Cell(describe(self._workspace.recording, event), colour, *event_look(event, theme))
        return [time_cell(event.tick, self._workspace.recording.match.tick_rate), line]

    def _choose(self, row: int) -> None:
        if self._history is not None:
            self._workspace.go_to(self._history(row))
