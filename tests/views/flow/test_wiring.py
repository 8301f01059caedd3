import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from debugger.analysis.flow.links import INPUTS
from debugger.analysis.timeline.subjects import PhaseSubject
from debugger.model.document.flow_rules import Phase
from debugger.views.flow.view import FlowView
from debugger.views.kit.theme import current_theme
from tests.builders import document, kill, sample, show, start, starting
from tests.driving import LEFT, click, drag, wheel

COUNTING = {"type": "count", "counter": "Wins"}


def opened(hands, *inputs, **fields):
    show(hands.window, document(*inputs, format=2, duration=100, **fields))
    canvas = hands.panel("flow").canvas
    canvas.setFocus()
    return canvas


def declared(*tags):
    return {"tags": [{"tag": tag} for tag in tags]}


def connect(hands, canvas, source, target, way=None):
    end = target if isinstance(target, QPoint) else canvas.centre_of(target)
    begin = canvas.centre_of(source)
    list(drag(hands.window, canvas, begin, begin + QPoint(0, 15), end))
    hands._activate()
    if way is not None:
        hands.pick(way)


def accept(hands):
    QApplication.activeModalWidget().accept()
    hands.window.settle()
    hands._activate()
    assert QApplication.activeModalWidget() is None


def link_between(canvas, source, target):
    [link] = [link for link in canvas.diagram.routes if (link.source, link.target) == (source, target)]
    return link


def on_line(canvas, link):
    tip = canvas.diagram.routes[link].path.currentPosition()
    return canvas.transform().map(tip).toPoint() - QPoint(6, 0)


def test_a_first_to_three_mode_is_built_by_dragging(hands):
    kills = [kill(at) for at in (6, 14, 22, 30)]
    canvas = opened(hands, *kills, counters={"Wins": 0}, lives={"respawn_after": 1})
    for name in ("Warmup", "Round", "Over"):
        canvas.setFocus()
        hands.press("Insert")
        hands.type(name)
    connect(hands, canvas, INPUTS, "GamePhase.Warmup")
    connect(hands, canvas, "GamePhase.Warmup", "GamePhase.Round", "After a time")
    hands.answer("5")

    connect(hands, canvas, "GamePhase.Round", "GamePhase.Over", "When a condition holds")
    details = QApplication.activeModalWidget().details
    hands.fill(details, "draft.conditions.0.left", "Alive")
    hands.click(details, "draft.conditions.0.op")
    hands.pick("is at most")
    hands.click(details, "draft.do", "add")
    hands.click(details, "draft.do.1", "choice")
    hands.pick("count")
    accept(hands)

    QTest.mouseDClick(canvas, LEFT, pos=canvas.centre_of("GamePhase.Over"))
    hands.fill(QApplication.activeModalWidget().details, "draft.duration", "3")
    accept(hands)
    connect(hands, canvas, "GamePhase.Over", "GamePhase.Round", "When Over finishes")
    accept(hands)
    assert hands.panel("flow").caption == "never ends"

    connect(hands, canvas, "GamePhase.Over", QPoint(canvas.width() - 5, 5))
    hands.type("PostGame")
    hands.pick("When a condition holds")
    hands.fill(QApplication.activeModalWidget().details, "draft.conditions.0.right", "3")
    accept(hands)

    summary = hands.workspace.recording.summary()
    played = [run.tag.removeprefix("GamePhase.") for run in summary.phases]
    assert played == ["Warmup", *["Round", "Over"] * 3, "PostGame"]
    assert summary.counters == {"Wins": 3} and hands.panel("flow").caption == ""
    assert hands.workspace.undo.count() == 9


def test_the_keyboard_connects_edits_renames_and_deletes(hands):
    canvas = opened(hands, start(0, "G.A"), phases=declared("G.A", "G.B"))
    workspace = hands.workspace
    canvas.select("G.A")
    hands.press("C", "Esc")
    assert canvas.wire is None and workspace.selection == PhaseSubject("G.A")
    hands.press("C", "Return", "Return")
    hands.answer("1:30")
    assert workspace.match.phases.tags[0] == Phase("G.A", 90, "G.B")
    hands.press("Up")
    assert canvas.selected == link_between(canvas, "G.A", "G.B")
    hands.press("Return")
    hands.fill(QApplication.activeModalWidget().details, "draft.duration", "7")
    accept(hands)
    hands.press("Delete")
    assert workspace.match.phases.tags[0] == Phase("G.A", 7)
    canvas.select("G.B")
    hands.press("F2")
    hands.type("End")
    assert canvas.selected == "G.End"
    hands.press("Delete")
    assert [phase.tag for phase in workspace.match.phases.tags] == ["G.A"]
    assert workspace.undo.count() == 5


def test_a_click_on_a_label_edits_its_observer(hands):
    canvas = opened(
        hands,
        start(0, "G.A"),
        observers=[{"when": "score", "count": 5, "during": "G.A", "do": starting("G.B")}],
    )
    click(hands.window, canvas, canvas.centre_of(link_between(canvas, "G.A", "G.B")))
    hands._activate()
    hands.fill(QApplication.activeModalWidget().details, "draft.count", "9")
    assert hands.workspace.match.observers[0].count == 5
    accept(hands)
    assert hands.workspace.match.observers[0].count == 9 and hands.workspace.undo.count() == 1


def test_delete_takes_only_the_start_and_a_second_one_takes_nothing(hands):
    observers = [
        {"when": "phase_start", "tag": "G.A", "after": after, "do": actions}
        for after, actions in ((1, starting("G.B")), (2, starting("G.B")), (3, [COUNTING, starting("G.C")]))
    ]
    canvas = opened(hands, start(0, "G.A"), observers=observers, counters={"Wins": 0})
    click(hands.window, canvas, on_line(canvas, canvas.diagram.graph.links[1]))
    hands.press("Delete", "Delete")
    assert [observer.after for observer in hands.workspace.match.observers] == [2, 3]
    click(hands.window, canvas, on_line(canvas, link_between(canvas, "G.A", "G.C")))
    hands.press("Delete")
    assert [action.counter for action in hands.workspace.match.observers[1].do] == ["Wins"]


def test_a_callback_and_repeated_inputs_can_be_deleted(hands):
    canvas = opened(hands, {**start(0, "G.A"), "on_ended": starting("G.B")}, start(4, "G.C"), start(8, "G.C"))
    for ends in (("G.A", "G.B"), (INPUTS, "G.C")):
        canvas.select(link_between(canvas, *ends))
        hands.press("Delete")
    assert [(each.tag, each.on_ended) for each in hands.workspace.match.inputs] == [("G.A", ())]


@pytest.mark.parametrize("way", ["When A starts", "When a score", "When a message", "When an agent dies"])
def test_each_kind_of_observer_makes_an_arrow_and_cancelling_makes_nothing(hands, way):
    canvas = opened(hands, start(0, "G.A"), phases=declared("G.A", "G.B"))
    connect(hands, canvas, "G.A", "G.B", way)
    hands.press("Esc")
    assert hands.workspace.undo.count() == 0
    connect(hands, canvas, "G.A", "G.B", way)
    accept(hands)
    assert link_between(canvas, "G.A", "G.B").starter.kind == "observer"


def test_a_duration_that_is_refused_keeps_its_prompt_open(hands):
    canvas = opened(hands, start(0, "G.A"), phases=declared("G.A", "G.B"))
    connect(hands, canvas, "G.A", "G.B", "After a time")
    hands.answer("-4")
    assert QApplication.activeModalWidget().error.text() and hands.workspace.undo.count() == 0
    hands.press("Esc")


def test_it_zooms_at_the_pointer_and_pans_and_leaves_the_timeline_alone(hands):
    workspace = show(hands.window, sample("extraction"))
    canvas = hands.panel("flow").canvas
    canvas.setFocus()
    span = workspace.span.width
    zoom = canvas.zoom
    point = canvas.centre_of("GamePhase.Raid.Alarm")
    wheel(hands.window, canvas, point, 2, Qt.KeyboardModifier.ControlModifier)
    assert canvas.zoom > zoom and abs(canvas.centre_of("GamePhase.Raid.Alarm").x() - point.x()) <= 1
    wheel(hands.window, canvas, point, -1, Qt.KeyboardModifier.ShiftModifier)
    hands.press("Alt+Right")
    assert canvas.centre_of("GamePhase.Raid.Alarm").x() == pytest.approx(point.x() - 120, abs=1)
    zoom = canvas.zoom
    hands.press("+")
    assert canvas.zoom > zoom
    hands.press("F")
    assert canvas.rect().contains(canvas.transform().mapRect(canvas.diagram.bounds).toRect())
    assert workspace.span.width == span


def test_enlarging_hides_the_other_panels_until_one_is_asked_for(hands):
    canvas = opened(hands, start(0, "G.A"))
    docks = hands.shell.docks
    size = canvas.size()
    hands.press("Ctrl+Shift+E")
    assert [name for name, dock in docks.docks.items() if dock.isVisible()] == ["flow"]
    assert canvas.height() > size.height()
    hands.panel("rules")
    assert not docks.is_enlarged and canvas.size() == size


def test_a_flow_too_large_to_draw_says_so(hands):
    canvas = opened(hands, phases=declared(*(f"G.P{place}" for place in range(201))))
    assert "up to 200 phases" in canvas.empty_text and canvas.diagram is None


def test_a_view_needs_no_workspace(qtbot):
    view = FlowView()
    qtbot.addWidget(view)
    view.resize(900, 300)
    view.show_match(sample("horde").match)
    assert view.item_at(view.centre_of("GamePhase.Wave.Rest")) == "GamePhase.Wave.Rest"
    assert "When Wave.Fight has run for 28 s, start Wave.Rest." in view.describe("GamePhase.Wave.Rest")


def test_an_arrow_with_no_label_is_drawn_and_turns_green_once_taken(hands):
    canvas = opened(hands, start(0, "G.A"))
    middle = canvas.centre_of(link_between(canvas, INPUTS, "G.A"))
    assert canvas.grab().toImage().pixelColor(middle).hue() == pytest.approx(
        current_theme().green.hue(), abs=5
    )


def test_closing_an_enlarged_panel_brings_the_others_back(hands):
    opened(hands, start(0, "G.A"))
    hands.press("Ctrl+Shift+E")
    hands.shell.docks.docks["flow"].close()
    hands.window.settle()
    assert hands.shell.docks.docks["phases"].isVisible()


def test_an_arrow_that_can_never_act_says_so_and_why(hands):
    canvas = opened(hands, start(0, "G.A"), phases=declared("G.A", "G.B"))
    connect(hands, canvas, "G.A", "G.B", "When A finishes")
    accept(hands)
    link = link_between(canvas, "G.A", "G.B")
    assert canvas.diagram.routes[link].lines[-1].text == "can never act"
    assert "G.A never finishes" in canvas.describe(link)
    assert hands.panel("flow").caption == "1 unreachable"
    canvas.setFocus()
    canvas.select(link)
    hands.press("Esc")
    assert canvas.selected is None
