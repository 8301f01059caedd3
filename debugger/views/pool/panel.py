"""The pool's plot above its hosts as cells, as rows and in detail, or a map in their place."""

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QSplitter, QStackedLayout

from debugger.analysis.describe import agent_name
from debugger.analysis.timeline.hosts import STATUSES, next_change, statuses
from debugger.analysis.timeline.subjects import HostSubject
from debugger.model.basics.columns import Array
from debugger.model.engine.commands import NEVER
from debugger.model.engine.loot.records import Host
from debugger.model.engine.summary import reuse_rate
from debugger.views.kit.panel import Panel
from debugger.views.kit.rows import Cell, Column, RowView
from debugger.views.kit.theme import current_theme
from debugger.views.kit.widgets import flat_choice, label
from debugger.views.pool.details import HostDetails
from debugger.views.pool.grid import HostGrid, status_looks
from debugger.views.pool.map import LootMap
from debugger.views.pool.plot import PoolPlot
from debugger.views.shell import Shell

_COLUMNS = [Column("Host", 50), Column("State", 74), Column("Owner", 0.5), Column("Countdown", 68, "right")]
# Of the cells, the rows, the map and the details.
_WIDTHS = [2100, 4400, 6500, 3500]
_EMPTY = (
    "No loot is requested in this match.\nAdd an entry under Rules > Loot drops, "
    "or open a table of agent deaths. Logs hold no loot."
)


class PoolPanel(Panel):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self._workspace = workspace = shell.workspace
        self._moment = workspace.moment
        self.numbers: list[int] = []
        # Each row's status, as a place in STATUSES.
        self._codes = np.zeros(0, int)
        self._sort_column = 0
        self._shown: object = None
        self._revealed: int | None = None
        self.plot = PoolPlot(shell)
        self.grid = HostGrid(self._moment.loot)
        self.details = HostDetails(workspace)
        self.table = RowView("Hosts", _COLUMNS, self._cells)
        self.table.empty_text = "No host exists at this tick."
        self.table.row_chosen.connect(lambda row: self._select(self.numbers[row]))
        self.table.menu_requested.connect(lambda row, at: self._pop_up(self.numbers[row], at))
        self.table.title_clicked.connect(self._sort_by)
        self.grid.host_chosen.connect(self._select)
        self.grid.menu_requested.connect(self._pop_up)
        self.map = LootMap(workspace)
        self.map.menu_requested.connect(lambda subject, at: shell.pop_up("pool", subject, at))
        self.map.hide()
        self.view = flat_choice(
            "What to show of the loot", ("hosts", "map"), lambda place: self.show_map(place == 1)
        )
        self.header_widgets = [self.view]
        self._hint = label(_EMPTY, "muted", wrap=True)
        self._hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self._arrange())
        self._pages.addWidget(self._hint)
        self.setContentsMargins(3, 0, 3, 5)
        self.refresh_on(workspace.recording_changed, workspace.baseline_changed, workspace.cursor_changed)
        self.refresh_on(workspace.selection_changed, workspace.span.changed)

    def _arrange(self) -> QSplitter:
        across, down = (QSplitter(way, childrenCollapsible=False) for way in Qt.Orientation)
        for widget in (self.grid, self.table, self.map, self.details):
            across.addWidget(widget)
        across.setSizes(_WIDTHS)
        self._across = across
        down.addWidget(self.plot)
        down.addWidget(across)
        down.setSizes([3400, 6600])
        return down

    def show_map(self, is_shown: bool) -> None:
        """The map takes the room of the plot, the cells and the rows."""
        self.view.setCurrentIndex(int(is_shown))
        for widget in (self.plot, self.grid, self.table):
            widget.setVisible(not is_shown)
        self.map.setVisible(is_shown)
        self._across.setSizes(_WIDTHS)
        self._shown = None
        self.request_refresh()

    def refresh(self) -> None:
        workspace = self._workspace
        selected = self._workspace.focus.host
        self.plot.refresh()
        # A zoom or a ChainTimeLimit move leaves the hosts as they were.
        shown = (
            workspace.moment.loot,
            workspace.recording.is_preview,
            workspace.selection,
            selected,
            current_theme(),
        )
        if shown == self._shown:
            return
        self._shown = shown
        has_loot = workspace.recording.loot.final.requested > 0
        self._pages.setCurrentIndex(0 if has_loot else 1)
        self._moment = workspace.moment
        self.set_caption(self._caption() if has_loot else "")
        hosts = self._moment.loot.hosts
        codes = statuses(self._moment.loot, hosts.rows)
        order = self._order(codes)
        self.numbers = np.fromiter(hosts, int, len(hosts))[order].tolist()
        self._codes = codes[order]
        row = self.numbers.index(selected) if selected in hosts and selected else None
        self.table.change_rows(len(self.numbers), row)
        if row is not None and selected != self._revealed:
            self.table.reveal(row, 1)
        self._revealed = selected
        self.grid.show_hosts(self._moment.loot, codes, selected)
        self.details.refresh()
        if not self.map.isHidden():
            self.map.refresh()

    def _caption(self) -> str:
        pool = self._moment.loot.pool
        parts = ["stale, updating…"] if self._workspace.recording.is_preview else []
        parts += [f"busy {pool.busy:,}", f"idle {pool.idle:,}", f"created {pool.created:,}"]
        return " · ".join([*parts, f"reuse {reuse_rate(pool, self._moment.loot.run.pool.prewarm) or 0:.0%}"])

    def _order(self, codes: Array) -> Array:
        """The hosts' places, in the order of the column that was clicked."""
        state = self._moment.loot
        if self._sort_column == 1:
            keys = np.array(STATUSES)[codes]
        elif self._sort_column == 2:
            keys = np.array([self._owner(host) for host in state.hosts.values()])
        elif self._sort_column == 3:
            keys = np.array([next_change(host, state) or NEVER for host in state.hosts.values()])
        else:
            return np.arange(len(codes))
        return keys.argsort(kind="stable")

    def _owner(self, host: Host) -> str:
        return (
            "–" if host.is_pooled or not host.drop else agent_name(self._workspace.recording, host.drop.owner)
        )

    def _cells(self, row: int) -> list[Cell]:
        state = self._moment.loot
        theme = current_theme()
        host = state.hosts[self.numbers[row]]
        status = STATUSES[self._codes[row]]
        due = next_change(host, state)
        left = "never" if due is None else f"{max(0, due - state.tick) / self._moment.rules.tick_rate:.1f} s"
        return [
            Cell(f"#{self.numbers[row]}"),
            Cell(status, None, *status_looks(theme)[status]),
            Cell(self._owner(host)),
            Cell(left, face="mono"),
        ]

    def _sort_by(self, column: int) -> None:
        self._sort_column = column
        self._shown = None
        self.request_refresh()

    def _select(self, number: int) -> None:
        self._workspace.select(HostSubject(number))

    def _pop_up(self, number: int, at: QPoint) -> None:
        self._shell.pop_up("pool", HostSubject(number), at)
