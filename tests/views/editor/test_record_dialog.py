from typing import get_args

import pytest
from PySide6.QtWidgets import QApplication

from debugger.editing.drafts import Draft
from debugger.model.document.checks import (
    Breakpoint,
    ExpectAlways,
    ExpectAt,
    Expectation,
    ExpectOrder,
    PoolCount,
    ProblemBreak,
)
from debugger.model.document.conditions import PhaseIs
from debugger.model.document.fields import Count, Name, Saved, Tag
from debugger.views.editor.details.record_dialog import RecordDialog
from debugger.views.editor.details.sentences import kind_words
from tests.builders import sample, show
from tests.driving import rows_of


def opened(hands, action):
    show(hands.window, sample("deathmatch"))
    hands.shell.actions.trigger(action)
    return QApplication.activeModalWidget()


def choose(hands, form, path, words):
    hands.click(form.details, path)
    hands.pick(words)


@pytest.mark.parametrize(
    ("action", "section", "kinds"),
    [("break.add", "breakpoints", Breakpoint), ("expect.add", "expectations", Expectation)],
)
def test_every_kind_of_check_can_be_added_as_it_first_appears(hands, action, section, kinds):
    for kind in get_args(kinds):
        form = opened(hands, action)
        choose(hands, form, "draft", kind_words(kind))
        assert hands.workspace.undo.count() == 0
        hands.press("Return")
        assert type(getattr(hands.workspace.document.checks, section)[-1]) is kind


def test_another_kind_keeps_the_condition_and_a_bound_takes_the_other_along(hands):
    form = opened(hands, "expect.add")
    choose(hands, form, "draft.that", "A pool figure")
    hands.fill(form.details, "draft.that.at_most", "0")
    assert form.details.footer.text() == "Also changed At least."
    choose(hands, form, "draft", "Always")
    assert form.summary.text() == "Always: exactly 0 busy hosts"
    form.accept()
    assert hands.workspace.document.checks.expectations[-1] == ExpectAlways(
        PoolCount("busy", at_least=0, at_most=0)
    )


@pytest.mark.parametrize(
    ("path", "text", "cause"),
    [("draft.at", "-1", "0"), ("draft.at", "soon", "soon"), ("draft.that.tag", "a..b", "not a valid tag")],
)
def test_a_refused_value_keeps_the_dialog_open(hands, path, text, cause):
    form = opened(hands, "expect.add")
    before = form.draft.record
    hands.fill(form.details, path, text)
    form.accept()
    assert form.isVisible() and cause in form.error.text()
    assert form.draft.record == before and isinstance(before, ExpectAt)


def test_an_order_is_edited_in_its_rows_and_keeps_two_steps(hands):
    form = opened(hands, "expect.add")
    choose(hands, form, "draft", "In this order")
    hands.fill(form.details, "draft.steps.0.tag", "Warmup")
    hands.fill(form.details, "draft.steps.1.tag", "PostGame")
    hands.click(form.details, "draft.steps.1", "remove")
    assert "at least 2" in form.details.error
    assert form.draft.record == ExpectOrder((PhaseIs("GamePhase.Warmup"), PhaseIs("GamePhase.PostGame")))


def test_a_problem_code_must_exist(hands):
    form = opened(hands, "break.add")
    choose(hands, form, "draft", "A problem")
    hands.fill(form.details, "draft.code", "phase-lop")
    assert "phase-loop" in form.details.error
    hands.press("Ctrl+A")
    hands.type("phase-loop")
    assert form.draft.record == ProblemBreak("phase-loop")


def test_escape_leaves_the_field_and_then_the_dialog(hands):
    form = opened(hands, "expect.add")
    hands.click(form.details, "draft.at")
    hands.press("Escape")
    assert QApplication.activeModalWidget() is form
    hands.press("Escape")
    assert QApplication.activeModalWidget() is None and hands.workspace.undo.count() == 0


class Plain(Saved, frozen=True, tag_field="type", tag="plain"):
    pass


class Unheard(Saved, frozen=True, tag_field="type", tag="unheard_of"):
    phase: Tag
    length: Count
    side: Name | int


def test_a_record_that_the_editor_has_never_seen_needs_no_code(hands):
    workspace = show(hands.window, sample("deathmatch"))
    taken = []
    draft = Draft(workspace.document, Plain | Unheard, "Kind", Plain())
    form = RecordDialog(hands.shell, "New", "Add", draft, taken.append, str)
    form.open()
    choose(hands, form, "draft", "unheard of")
    hands.fill(form.details, "draft.length", "5")
    hands.fill(form.details, "draft.side", "3")
    assert rows_of(form.details.view) == ["Kind unheard of", "Phase Warmup", "Length 5", "Side 3"]
    hands.press("Return")
    assert taken == [Unheard("GamePhase.Warmup", 5, 3)]
