"""Shows what has changed in a project since a match was drafted from it, and takes that in."""

from typing import Any

from debugger.analysis.origins import describe_part
from debugger.editing.reimport import ProjectChange, reimported
from debugger.model.basics.wording import counted
from debugger.model.document.document import Document
from debugger.views.kit.dialog import Dialog
from debugger.views.kit.widgets import escape
from debugger.views.project.report import Page, list_html, shortener, sources_html, table_html
from debugger.views.shell import Shell


class ChangesDialog(Dialog):
    def __init__(self, shell: Shell, fresh: Document) -> None:
        old = shell.workspace.document.origin
        assert old is not None and fresh.origin is not None
        # Before the dialog exists, since a merge may be refused.
        self._merged, changes = reimported(shell.workspace.document, fresh)
        super().__init__(shell.window, "Import the project again", (980, 520))
        self._shell = shell
        self._old = old
        self._new = fresh.origin
        self.page = Page("Changes in the project")
        table = table_html(
            ("Was", "In the project now", "In this match"), [self._row(change) for change in changes]
        )
        self.page.show_parts(
            [
                table if changes else "<p>Every rule is as it was.</p>",
                list_html(
                    "Could not be read this time",
                    (s for s in self._new.unread if s not in old.unread),
                    "warning",
                ),
                list_html("Newly assumed", (s for s in self._new.assumed if s not in old.assumed)),
            ]
        )
        count = counted(len(changes), "change") if changes else "No change"
        heading = f"{count} in {old.experience}. Your own edits are kept."
        self.fill(heading, [self.page], {"Apply": self._apply})

    def _row(self, change: ProjectChange) -> tuple[str, ...]:
        sources = self._new.sources_of(change.part) or self._old.sources_of(change.part)
        now = "<br>".join([self._words(change, change.now), sources_html(sources)])
        kept = f'<span class="warning">Your edit stays:</span> {self._words(change, change.result)}'
        return self._words(change, change.was), now, kept if change.outcome == "kept" else "Taken"

    def _words(self, change: ProjectChange, value: Any) -> str:
        if value is None:
            return '<span class="muted">(none)</span>'
        return escape(describe_part(change.part, value, shortener(self._new)))

    def _apply(self) -> None:
        self._shell.workspace.edit("Import the project again", self._merged)
        self.accept()
