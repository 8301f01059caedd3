"""A problem's ticket, with ways to copy it, save it with a picture and the repro, or open the repro."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QCheckBox, QPlainTextEdit

from debugger.analysis.checks.problems.problem import Problem
from debugger.analysis.reports.anonymise import anonymising
from debugger.analysis.reports.ticket import save_report, ticket
from debugger.formats.matchfile.codec import SUFFIX
from debugger.formats.saving import save_document
from debugger.model.basics.errors import InputError
from debugger.model.basics.work import Work
from debugger.model.document.document import Document
from debugger.views.checks.picture import picturing
from debugger.views.frame.asking import ask_for_folder, ask_where_to_save
from debugger.views.kit.dialog import Dialog
from debugger.views.kit.painting import font
from debugger.views.kit.widgets import label, set_tone
from debugger.views.shell import Shell

T = TypeVar("T")


class ReportDialog(Dialog):
    def __init__(self, shell: Shell, document: Document, problem: Problem, headline: str = "") -> None:
        """With a `headline`, the document is a repro rather than the open match."""
        super().__init__(shell.window, "Repro" if headline else "Report", (760, 560))
        self._shell = shell
        self._named = self._shown = document, problem
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setAccessibleName("The ticket, as Markdown")
        self.text.setFont(font("mono"))
        self.replace_names = QCheckBox("Replace player names")
        self.replace_names.toggled.connect(self._on_names)
        self.status = label(wrap=True)
        actions: dict[str, Callable[[], object]] = {"Open repro": self.open_repro} if headline else {}
        actions |= {"Copy ticket": self.copy, "Save repro…": self._ask_file, "Save report…": self._ask_folder}
        heading = headline or "The match as it is. Minimise it first for a shorter ticket."
        self.fill(heading, [self.text, self.replace_names, self.status], actions, "Close")
        next(iter(self.buttons.values())).setFocus()
        self.finished.connect(lambda: shell.workspace.jobs.drop("report"))
        self._show(self._named)

    def copy(self) -> None:
        QGuiApplication.clipboard().setText(self.text.toPlainText())
        self._tell("Copied as Markdown.")

    def open_repro(self) -> None:
        shell = self._shell
        document = self._shown[0]
        if shell.may_leave():
            # It exists nowhere else, so closing it must ask.
            shell.workspace.open(document, then=shell.workspace.undo.resetClean)
            self.accept()

    def save_repro(self, path: Path) -> None:
        try:
            save_document(self._shown[0], path)
        except InputError as error:
            self._refuse(error)
        else:
            self._tell(f"Saved {path}")

    def save_report(self, parent: Path) -> None:
        document, problem = self._shown

        def saving() -> Work[Path]:
            picture = yield from picturing(self._shell, document, problem)
            return save_report(document, problem, picture, parent)

        self._work("Drawing the picture…", saving(), lambda folder: self._tell(f"Saved in {folder}"))

    def _on_names(self, replaced: bool) -> None:
        if replaced:
            self._work("Replacing names…", anonymising(*self._named), self._show)
        else:
            self._shell.workspace.jobs.drop("report")
            self._show(self._named)

    def _work(self, text: str, work: Work[T], done: Callable[[T], None]) -> None:
        self._tell(text, "muted", busy=True)
        self._shell.workspace.jobs.start("report", work, done, failed=self._refuse)

    def _show(self, shown: tuple[Document, Problem]) -> None:
        self._shown = shown
        self.text.setPlainText(ticket(*shown))
        self._tell("")

    def _refuse(self, error: InputError) -> None:
        self.replace_names.setChecked(self._shown is not self._named)
        self._tell(str(error), "error")

    def _tell(self, text: str, tone: str = "good", busy: bool = False) -> None:
        self.status.setText(text)
        self.status.setVisible(bool(text))
        set_tone(self.status, tone)
        if busy:
            # Or the focus would pass to Close, and the next Enter would throw the repro away.
            self.replace_names.setFocus()
        for button in self.buttons.values():
            button.setEnabled(not busy)

    def _ask_file(self) -> None:
        ask_where_to_save(self._shell, "Save the repro", self._shown[1].code + SUFFIX, self.save_repro)

    def _ask_folder(self) -> None:
        ask_for_folder(self._shell, "Where to make the report's folder", self.save_report)
