"""The Inputs panel: a table to add, move, mute, copy and delete inputs, and the selected one's fields."""

from collections.abc import Callable
from functools import partial
from itertools import chain

from PySide6.QtCore import QEvent, QObject, QPoint
from PySide6.QtWidgets import QLineEdit, QToolButton

from debugger.analysis.timeline.subjects import EventSubject
from debugger.editing.fresh import fresh_record
from debugger.editing.properties import Property, child_of, property_at, steps_in
from debugger.model.basics.errors import InputError
from debugger.model.basics.wording import counted
from debugger.model.document.document import Document
from debugger.model.document.match import Match
from debugger.model.engine.baking import fights_played
from debugger.views.editor.details.editor import Details
from debugger.views.editor.details.sentences import ACTION_WORDS
from debugger.views.editor.input_commands import InputCommands
from debugger.views.editor.inputs_table import InputsTable, Listing, listing
from debugger.views.kit.offers import Offer, answer_key, offer_menu, run_for
from debugger.views.kit.panel import Panel
from debugger.views.kit.widgets import column, flat_button, row
from debugger.views.shell import Shell

_JOB = "list inputs"
_HURRY_SECONDS = 0.01


class InputsPanel(Panel):
    shows_recording = False

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._workspace = workspace = shell.workspace
        self._commands = InputCommands(shell)
        self._listed: tuple[Match, str] | None = None
        # To be selected once the table has caught up with an edit.
        self._wanted: set[int] | None = None
        self.table = InputsTable(workspace)
        self.details = Details(shell, "Selected input", self._roots)
        self.filter = QLineEdit(placeholderText="Filter", clearButtonEnabled=True)
        self.filter.setAccessibleName("Filter the inputs")
        self.filter.setFixedWidth(120)
        self.buttons = self._make_buttons()
        self.write_out = flat_button(
            "Turn traffic into inputs", partial(self._attempt, self._commands.write_traffic)
        )
        self.header_widgets = [self.write_out, self.filter]
        layout = row(
            column(row(*self.buttons.values(), None, spacing=1), self.table, spacing=2), self.details
        )
        layout.setStretch(0, 11)
        layout.setStretch(1, 10)
        layout.setContentsMargins(6, 2, 5, 4)
        self.setLayout(layout)
        self._connect()

    def _make_buttons(self) -> dict[str, QToolButton]:
        buttons = {"Add": flat_button("Add", self._offer_kinds, "Add an input at the cursor")}
        for name in ("Move…", "Mute", "Duplicate", "Delete"):
            buttons[name] = flat_button(
                name, partial(self._press, name), f"{name.strip('…')} the selected inputs"
            )
        return buttons

    def _connect(self) -> None:
        workspace = self._workspace
        table = self.table
        self.refresh_on(workspace.document_changed, workspace.recording_changed, self.filter.textChanged)
        workspace.cursor_changed.connect(self._repaint_table)
        workspace.selection_changed.connect(self._follow_selection)
        workspace.opened.connect(self._start_afresh)
        table.ids_changed.connect(self._share_selection)
        table.row_activated.connect(lambda place: workspace.seek(table.listing[place][0]))
        table.menu_requested.connect(lambda _, at: offer_menu(self, self.offers()).popup(at))
        table.installEventFilter(self)

    def refresh(self) -> None:
        match = self._workspace.match
        wanted = self.filter.text()
        schedule = self._workspace.recording.schedule
        old = self._listed
        if (
            old is None
            or old[0].inputs is not match.inputs
            or (old[0].tick_rate, old[1]) != (match.tick_rate, wanted)
        ):
            self._listed = (match, wanted)
            self._workspace.jobs.start(_JOB, listing(match, wanted), self._show_listing)
            self._workspace.jobs.hurry(_JOB, _HURRY_SECONDS)
        flow = self._workspace.recording.flow
        generated = len(fights_played(schedule, flow.events, flow.slots)) + len(schedule.agents)
        self.set_caption(
            f"{len(match.inputs):,} written" + (f" · {generated:,} generated" if generated else "")
        )
        self.write_out.setVisible(not match.traffic.is_empty)
        self.table.empty_text = (
            "No input has those words." if match.inputs else "No inputs yet. Add puts one at the cursor."
        )
        self._show_selection()

    def set_in_front(self, in_front: bool) -> None:
        super().set_in_front(in_front)
        self._follow_selection()

    def show_ids(self, ids: set[int]) -> None:
        self._wanted = ids
        self.filter.clear()
        self.refresh()
        if _JOB not in self._workspace.jobs.running:
            self._show_listing(self.table.listing)

    def offers(self) -> list[Offer]:
        commands = self._commands
        ids = self.table.ids
        offers: list[tuple[str, str, Callable[[], set[int] | None]]] = []
        if ids:
            offers += [
                ("Move…", "F2", partial(commands.ask_to_move, ids)),
                ("Move to the cursor", "", partial(commands.move_to_cursor, ids)),
                ("One tick earlier", "Alt+Left", partial(commands.move, ids, -1)),
                ("One tick later", "Alt+Right", partial(commands.move, ids, 1)),
            ]
        if len(ids) == 1:
            offers += [
                ("Run earlier within its tick", "Alt+Up", partial(commands.reorder, min(ids), -1)),
                ("Run later within its tick", "Alt+Down", partial(commands.reorder, min(ids), 1)),
            ]
        if ids:
            offers += [
                ("Mute or unmute", "Ctrl+M", partial(commands.toggle_mute, ids)),
                ("Copy", "Ctrl+C", partial(commands.copy, ids)),
                ("Cut", "Ctrl+X", partial(commands.cut, ids)),
                ("Duplicate at the cursor", "Ctrl+D", partial(commands.duplicate, ids)),
                ("Delete", "Del", partial(commands.delete, ids)),
            ]
        offers += [
            ("Paste at the cursor", "Ctrl+V", commands.paste),
            ("Select all", "Ctrl+A", self.table.select_all),
        ]
        return [Offer(text, key, partial(self._attempt, run)) for text, key, run in offers]

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        return answer_key(event, lambda key: run_for(self.offers(), key))

    def _press(self, name: str) -> None:
        next(offer for offer in self.offers() if offer.text.startswith(name)).run()

    def _attempt(self, command: Callable[[], set[int] | None]) -> None:
        try:
            made = command()
        except InputError as error:
            self.details.show_error(error.cause)
            return
        self.details.clear_error()
        if made:
            self.show_ids(made)

    def _offer_kinds(self) -> None:
        def add(kind: type) -> set[int]:
            return self._commands.add([fresh_record(self._workspace.match, kind)])

        offers = [
            Offer(w.capitalize(), "", partial(self._attempt, partial(add, k)))
            for k, w in ACTION_WORDS.items()
        ]
        button = self.buttons["Add"]
        offer_menu(self, offers).popup(button.mapToGlobal(QPoint(0, button.height())))

    def _roots(self, document: Document) -> list[Property]:
        place = self._place_of(document.match, min(self.table.ids)) if len(self.table.ids) == 1 else None
        if place is None:
            return []
        written = property_at(document, ("match", "inputs", place))
        return [child_of(written, step) for step in steps_in(written)]

    def _place_of(self, match: Match, input_id: int) -> int | None:
        # Inputs are nearly always in time order, and then the table's row saves the search.
        places = chain([self.table.selected or 0], range(len(match.inputs)))
        return next((p for p in places if p < len(match.inputs) and match.inputs[p].id == input_id), None)

    def _show_listing(self, rows: Listing) -> None:
        is_first = not self.table.listing
        self.table.show_listing(rows, self._wanted)
        if self._wanted is not None:
            self.table.reveal(self.table.selected or 0, 1)
        elif is_first:
            self.table.reveal_tick(self._workspace.cursor.tick)
        self._wanted = None
        self._show_selection()

    def _show_selection(self) -> None:
        count = len(self.table.ids)
        for name, button in self.buttons.items():
            button.setEnabled(name == "Add" or count > 0)
        several = f"{counted(count, 'input')} selected. Move, mute, copy or delete them together."
        self.details.view.empty_text = (
            several if count else "Select an input to edit it; Shift or Ctrl selects several."
        )
        self.details.view.reload()
        self.table.viewport().update()

    def _share_selection(self) -> None:
        self.details.clear_error()
        self._show_selection()
        if len(self.table.ids) == 1 and self.table.current_id is not None:
            self._workspace.select(EventSubject(self.table.current_id))

    def _follow_selection(self) -> None:
        subject = self._workspace.selection
        if not isinstance(subject, EventSubject) or not self.is_seen() or self.table.ids == {subject.key}:
            return
        if any(written.id == subject.key for _, written in self.table.listing):
            self._wanted = {subject.key}
            self._show_listing(self.table.listing)

    def _repaint_table(self) -> None:
        if self.is_seen():
            self.table.viewport().update()

    def _start_afresh(self) -> None:
        self._workspace.jobs.drop(_JOB)
        self._listed = self._wanted = None
        self.table.show_listing([])
