"""The Rules panel: everything in a document but its inputs, a section at a time."""

from typing import TYPE_CHECKING, NamedTuple

from debugger.editing.changes import changed
from debugger.editing.properties import Property, child_of, property_at
from debugger.model.document.document import Document
from debugger.model.document.walk import FieldPath
from debugger.views.editor.details.editor import Details
from debugger.views.kit.panel import Panel
from debugger.views.kit.rows import Cell, Column, RowView
from debugger.views.kit.widgets import row
from debugger.views.shell import Shell

if TYPE_CHECKING:
    from debugger.views.editor.chance_curve import ChanceCurve, Curve


class Section(NamedTuple):
    title: str
    # Dotted paths in the document, separated by spaces.
    roots: str
    hint: str

    @property
    def paths(self) -> list[FieldPath]:
        return [tuple(root.split(".")) for root in self.roots.split()]


SECTIONS = (
    Section(
        "Match",
        "match.name notes.description match.duration match.seed match.tick_rate match.frame_rate "
        "match.clock_step observed",
        "Click a value to change it. The match runs again at once.",
    ),
    Section(
        "Phases",
        "match.phases.rule match.phases.sequencing match.phases.tags",
        "Retype a tag to rename it or give it another parent; everything that mentions it follows.",
    ),
    Section(
        "Observers",
        "match.observers",
        "They run from the top. Open one to add an action, a delay or a condition.",
    ),
    Section(
        "Players",
        "match.players match.scoring",
        "Renaming a player renames them in every elimination.",
    ),
    Section(
        "Chains",
        "match.chains.chain_time_limit match.chains.during match.chains.tags match.chains.accolades",
        "A length that is missing from the map awards nothing.",
    ),
    Section(
        "Streaks",
        "match.streaks.tags match.chains.accolades",
        "A streak counts a player's eliminations since they were last eliminated.",
    ),
    Section(
        "State", "match.counters match.lives", "Conditions can compare counters, scores and who is alive."
    ),
    Section(
        "Loot assets", "match.loot.assets", "Open an asset for its claim time and its four spawn tables."
    ),
    Section(
        "Loot drops", "match.loot.drops", "Eliminated players drop the entries of the kind named Player."
    ),
    Section("Pool", "match.loot.pool match.loot.dying_time", "Hosts are shared by all drops."),
    Section(
        "Traffic",
        "match.seed match.traffic.version match.traffic.fights match.traffic.waves",
        "Fights need two players or more. Another seed gives another match.",
    ),
    Section(
        "Verdict",
        "checks.slack checks.severities",
        "A log that is opened under these rules is judged with these too.",
    ),
    Section("Bookmarks", "notes.loop notes.bookmarks", "M bookmarks the cursor; I and O set the loop."),
)
_ENTRY_DEPTH = 5
_SECTIONS_WIDTH = 96
_CURVE_WIDTH = 170


class RulesPanel(Panel):
    shows_recording = False

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self.curve: ChanceCurve | None = None
        self._workspace = shell.workspace
        self._section = SECTIONS[1]
        self.sections = RowView("Sections", [Column("", 0.5)], lambda place: [Cell(SECTIONS[place].title)])
        self.sections.setFixedWidth(_SECTIONS_WIDTH)
        self.sections.row_chosen.connect(lambda place: self.show_section(SECTIONS[place]))
        self.details = Details(shell, "Rules", self._roots)
        self.details.view.current_changed.connect(self._show_curve)
        self._row = row(self.sections, self.details)
        self._row.setStretch(1, 1)
        self._row.setContentsMargins(5, 2, 5, 4)
        self.setLayout(self._row)
        self.refresh_on(shell.workspace.document_changed)

    def refresh(self) -> None:
        self.sections.set_rows(len(SECTIONS), SECTIONS.index(self._section))
        self.details.hint = self._section.hint
        self.details.view.reload()

    def show_section(self, section: Section) -> None:
        self.details.view.finish_typing()
        self._section = section
        self.details.clear_error()
        self.refresh()
        self.details.view.verticalScrollBar().setValue(0)

    def show_path(self, path: FieldPath) -> None:
        self.show_section(next(s for s in SECTIONS if any(path[: len(root)] == root for root in s.paths)))
        self.details.view.go_to(path)
        self.details.view.setFocus()

    def _roots(self, document: Document) -> list[Property]:
        paths = (path for path in self._section.paths if path != ("observed",) or document.observed)
        return [property_at(document, path) for path in paths]

    def _entry(self) -> Property | None:
        """The loot entry that the user is in."""
        line = self.details.view.current
        if line is None or line.prop.path[1:3] != ("loot", "drops") or len(line.prop.path) < _ENTRY_DEPTH:
            return None
        return property_at(self._workspace.document, line.prop.path[:_ENTRY_DEPTH])

    def _show_curve(self) -> None:
        entry = self._entry()
        if self.curve is None and entry is not None:
            from debugger.views.editor.chance_curve import ChanceCurve

            self.curve = ChanceCurve(self._move_curve)
            self.curve.setFixedWidth(_CURVE_WIDTH)
            self._row.addWidget(self.curve)
        if self.curve is not None:
            self.curve.setVisible(entry is not None)
            if entry is not None:
                self.curve.show_curve(entry.value.spawn_probability, entry.value.agent_behavior_state)

    def _move_curve(self, curve: "Curve", gesture: object) -> None:
        if (entry := self._entry()) is not None:
            document = changed(self._workspace.document, child_of(entry, "spawn_probability"), curve)
            self.details.view.attempt(
                lambda: self._workspace.edit("Drag SpawnProbability", document, gesture)
            )
