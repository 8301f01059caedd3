"""The log's own lines around the cursor, with their times and frame numbers."""

from bisect import bisect_left, bisect_right
from operator import attrgetter
from pathlib import Path

from PySide6.QtCore import QPoint, Signal
from PySide6.QtGui import QGuiApplication

from debugger.analysis.logs.event_lines import line_of
from debugger.formats.logs.excerpts import Excerpt, LineFilter, LineTimes, LogFile, RawLine, kept_lines
from debugger.formats.logs.stamps import describe_stamp
from debugger.formats.text import name_of
from debugger.model.basics.ticks import nearest_tick
from debugger.model.basics.work import Work
from debugger.model.document.observed import Observed
from debugger.model.engine.events import Event
from debugger.views.kit.rows import Cell, Column, RowView
from debugger.views.kit.theme import current_theme
from debugger.views.logs.looks import LINE_LOOKS
from debugger.views.logs.state import checking_of
from debugger.views.shell import Shell
from debugger.workspace.jobs import SLICE_SECONDS

_COLUMNS = (
    Column("Line", 68, "right"),
    Column("Log time", 98, "right"),
    Column("Frame", 44, "right"),
    Column("", 0.5),
)
_JOB = "log lines"
# More lines are read once the cursor's is this near the end of those at hand.
_MARGIN_LINES = 60
_SPARE_ROWS = 4
_at = attrgetter("at")
_line = attrgetter("line")


class RawLines(RowView):
    # Other lines are shown, or they come from elsewhere.
    changed = Signal()

    def __init__(self, shell: Shell) -> None:
        super().__init__("The log's lines", _COLUMNS, self._cells_of)
        self.excerpt = Excerpt([])
        # False when the file is gone or is another now, so that only the match's kept lines can be shown.
        self.has_file = True
        self._shell = shell
        self._workspace = shell.workspace
        self._file: LogFile | None = None
        self._times: tuple[Observed, LineTimes] | None = None
        self._asked: tuple[object, ...] = ()
        self._asked_around: tuple[int, int] | None = None
        # The row that the user chose last, while the cursor stays on its tick: many lines may share one.
        self._chosen: RawLine | None = None
        # The number of the line to mark; 0 leaves it to the cursor's time.
        self._wanted = 0
        self._revealed: RawLine | None = None
        self.row_chosen.connect(self._go_to)
        self.menu_requested.connect(self._pop_up)
        shell.workspace.opened.connect(self._forget)

    def show_lines(self, observed: Observed, typed: str, only_kept: bool) -> None:
        """Follow the cursor, reading more of the file if need be."""
        tick = self._workspace.cursor.tick
        if self._chosen is not None and (self._tick_of(self._chosen) != tick or self._event() is not None):
            self._chosen = None
        self._wanted = self._wanted_line(observed)
        source = Path(self._workspace.source)
        path = source if observed.is_log and name_of(source) == observed.source else None
        asked = (id(observed), typed, only_kept, path)
        around = (tick, self._wanted)
        if asked != self._asked or (self._is_near_edge() and around != self._asked_around):
            self._asked = asked
            self._asked_around = around
            work = self._reading(observed, LineFilter(typed), None if only_kept else path)
            self._workspace.jobs.start(_JOB, work, self._take)
            self._workspace.jobs.hurry(_JOB, SLICE_SECONDS)
        self._select()

    def _reading(self, observed: Observed, wanted: LineFilter, path: Path | None) -> Work[Excerpt]:
        if self._times is None or self._times[0] is not observed:
            self._times = observed, LineTimes(observed, self._workspace.match.frame_rate)
        times = self._times[1]
        if path is not None:
            file = self._file = self._file if self._file and self._file.path == path else LogFile(path)
            try:
                if (yield from file.holds(observed)):
                    line = self._wanted or file.line_at(observed, times, self._now())
                    excerpt = yield from file.excerpt(observed, times, line, wanted)
                    self.has_file = True
                    return excerpt
            except OSError:
                # The caption says that the file is not at hand, which is all that can be done about it.
                self._file = None
        self.has_file = False
        return (yield from kept_lines(observed, times, wanted))

    def _take(self, excerpt: Excerpt) -> None:
        self.excerpt = excerpt
        self._revealed = None
        self._select()
        self.changed.emit()

    def _forget(self) -> None:
        self._workspace.jobs.drop(_JOB)
        self._file = None
        self._chosen = None
        self._wanted = 0
        self._asked = ()
        self.excerpt = Excerpt([])
        self.set_rows(0)

    def _event(self) -> Event | None:
        """The selected event, if it is on the cursor's tick."""
        event = self._workspace.focus.event
        return event if event is not None and event.tick == self._workspace.cursor.tick else None

    def _wanted_line(self, observed: Observed) -> int:
        """The row that the user chose; else the selected event's line; else the chosen problem's."""
        if self._chosen is not None:
            return self._chosen.line
        if (event := self._event()) is not None:
            return line_of(observed, self._workspace.recording, event) or 0
        problem = checking_of(self._shell).chosen
        if problem is None or problem.cursor.tick != self._workspace.cursor.tick:
            return 0
        return next(iter(problem.lines), 0)

    def _now(self) -> float:
        return self._workspace.cursor.tick / self._workspace.match.tick_rate

    def _tick_of(self, raw: RawLine) -> int:
        return min(nearest_tick(raw.at, self._workspace.match.tick_rate), self._workspace.recording.last_tick)

    def _current(self) -> int:
        """The wanted row; else the first that matters on the cursor's tick; else the last one before."""
        lines = self.excerpt.lines
        # The kept report of an ensure or a crash has many rows with one number.
        first = bisect_left(lines, self._wanted, key=_line)
        for place in range(first, bisect_right(lines, self._wanted, key=_line)):
            if self._chosen in (None, lines[place]):
                return place
        beyond = bisect_right(lines, self._now(), key=_at)
        on_tick = range(max(bisect_left(lines, self._now(), key=_at), beyond - 2 * _MARGIN_LINES), beyond)
        kinds = {place: lines[place].kind for place in on_tick}
        grave = (place for place, kind in kinds.items() if kind in ("crash", "ensure"))
        return next(grave, next((place for place, kind in kinds.items() if kind != "plain"), beyond - 1))

    def _is_near_edge(self) -> bool:
        place = self._current()
        if place < _MARGIN_LINES and self.excerpt.has_earlier:
            return True
        return place >= len(self.excerpt.lines) - _MARGIN_LINES and self.excerpt.has_later

    def _select(self) -> None:
        lines = self.excerpt.lines
        place = self._current()
        self.set_rows(len(lines), place if place >= 0 else None)
        if lines and lines[max(0, place)] is not self._revealed:
            self._revealed = lines[max(0, place)]
            self.reveal(max(0, place), _SPARE_ROWS)

    def _cells_of(self, place: int) -> list[Cell]:
        raw = self.excerpt.lines[place]
        theme = current_theme()
        look = LINE_LOOKS[raw.kind]
        time = describe_stamp(raw.stamp, with_date=False) if raw.stamp else ""
        frame = "" if raw.stamp is None or raw.stamp.frame is None else str(raw.stamp.frame)
        ink = getattr(theme, look.text_colour)
        return [
            Cell(f"{raw.line:,}", theme.muted, face="mono"),
            Cell(time, theme.muted, face="mono"),
            Cell(frame, theme.muted, face="mono"),
            Cell(
                raw.gist + raw.text,
                ink,
                look.glyph,
                getattr(theme, look.glyph_colour),
                0 if look.glyph else 17,
            ),
        ]

    def _go_to(self, place: int) -> None:
        raw = self.excerpt.lines[place]
        self._shell.playback.pause()
        self._workspace.seek(self._tick_of(raw))
        self._workspace.select(None)
        self._chosen = raw
        self.changed.emit()

    def _pop_up(self, place: int, at: QPoint) -> None:
        lines = self.excerpt.lines
        menu = self._shell.context_menu("ruler", None, self._tick_of(lines[place]))
        same_tick = "\n".join(raw.written for raw in lines if raw.at == lines[place].at)
        clipboard = QGuiApplication.clipboard()
        self._shell.offer(menu, "Copy this line", lambda: clipboard.setText(lines[place].written))
        self._shell.offer(menu, "Copy all lines of this moment", lambda: clipboard.setText(same_tick))
        menu.popup(at)
