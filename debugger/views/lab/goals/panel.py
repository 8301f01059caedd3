"""Goals on the left; on the right the values that meet them, or the conflict and the compromise."""

from functools import partial

from PySide6.QtWidgets import QMenu, QPushButton

from debugger.analysis.lab.goals.telling import conflict_lines, verdict
from debugger.analysis.lab.population import caveats_of
from debugger.model.basics.wording import counted
from debugger.views.kit.widgets import column, label, row, set_tone
from debugger.views.lab.applying import apply_values
from debugger.views.lab.goals.editor import GoalEditor
from debugger.views.lab.goals.strips import GoalStrips
from debugger.views.lab.study_panel import StudyPanel, holding, note, scrolling
from debugger.views.shell import Shell

_EMPTY = (
    "Press + Goal and say what you want, such as double kills on about 15% of kills, or at most 200 hosts "
    "created. You get the values that meet them all."
)


class GoalsPanel(StudyPanel):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.editor = GoalEditor(shell)
        self.editor.setContentsMargins(0, 0, 4, 0)
        self.keep_beside(scrolling(self.editor))
        self.verdict = label(wrap=True)
        self.conflicts = note("")
        self.strips = GoalStrips()
        self.strips.values_chosen.connect(partial(apply_values, shell))
        self.caveats = note("warning")
        self.apply = QPushButton("Apply")
        self.apply.setAccessibleName("Apply these values to the open match")
        self.apply.clicked.connect(self._apply)
        self.propose = QPushButton("Proposal")
        menu = QMenu(self.propose)
        for text, action in (
            ("For these values…", "lab.propose"),
            ("For the values as tuned…", "lab.propose_tuned"),
        ):
            shell.offer(menu, text, partial(shell.actions.trigger, action))
        self.propose.setMenu(menu)
        words = holding(column(self.verdict, self.conflicts, self.strips, self.caveats, None, spacing=3))
        self.set_body(column(scrolling(words), row(None, self.apply, self.propose), spacing=3))
        self.refresh_on(shell.workspace.document_changed, shell.workspace.baseline_changed)

    def refresh(self) -> None:
        study = self.studies.want_goals()
        answer = study.result
        self.editor.refresh(None if study.is_running else answer)
        if answer is None:
            self.show_hint(study, _EMPTY)
            return
        self.verdict.setText(verdict(answer))
        set_tone(self.verdict, "good" if answer.is_met else "error")
        # The foot already has those that are about the data.
        left_out = answer.trial.left_out.sentences()
        at_foot = [*caveats_of(answer.trial.members, ()), *left_out]
        caveats = [line for line in answer.trial.caveats if line not in at_foot]
        for widget, lines in (
            (self.conflicts, list(conflict_lines(answer))),
            (self.caveats, caveats),
        ):
            widget.setText("\n".join(lines))
            widget.setVisible(bool(lines))
        self.strips.show_answer(answer)
        self.apply.setEnabled(bool(answer.trial.values) and not study.is_running)
        tried = sum(next(iter(part.table.figures.values())).size for part in answer.parts)
        # In a low panel the caveats are out of sight, under the strips.
        facts = [f"{counted(len(caveats), 'caveat')} below"] * bool(caveats)
        facts.append(f"{counted(tried, 'setting')} tried")
        self.show_body(answer.trial.members, (), study.is_running, *facts, caveats=left_out)

    def _apply(self) -> None:
        if (answer := self.studies.goals.result) is not None:
            apply_values(self.shell, answer.trial.values)
