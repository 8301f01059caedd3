from xml.etree import ElementTree

from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QApplication, QToolButton

from tests.builders import document, sample, show, start, starting
from tests.views.editor.hands import Hands, naming


def share(window, name, entry):
    hands = Hands(window)
    hands.panel(name)
    window.shell.docks.docks[name].findChild(QToolButton, "share").click()
    hands.pick(entry)


def test_every_panel_is_copied_as_a_picture(window):
    show(window, sample("bug-warmup-race"))
    for name in window.shell.docks.docks:
        QGuiApplication.clipboard().clear()
        share(window, name, "Copy as a picture")
        image = QGuiApplication.clipboard().image()
        colours = {image.pixel(x, y) for x in range(0, image.width(), 3) for y in range(0, image.height(), 3)}
        assert len(colours) > 10, name


def test_the_keys_share_the_focused_panel_and_say_when_there_is_none(window, tmp_path):
    hands = Hands(window)
    show(window, sample("desync"))
    hands.press("Ctrl+Shift+C")
    assert "in a panel first" in window.shell.notices.texts["error"]
    window.shell.docks.focus_panel("phases")
    hands.press("Ctrl+Shift+P")
    hands.pick("Save as a picture")
    naming(tmp_path / "a.png")(QApplication.activeModalWidget())
    assert QImage(str(tmp_path / "a.png")).width() == window.shell.docks.docks["phases"].width()


def test_flow_is_svg_and_mermaid_in_which_names_stay_text(window, tmp_path):
    observer = {"name": "<b>&é\x07!", "when": "phase_end", "tag": "G.A", "do": starting("G.<script>")}
    show(window, document(start(0, "G.A"), format=2, observers=[observer]))
    share(window, "flow", "Save as SVG")
    naming(tmp_path / "a.svg")(QApplication.activeModalWidget())
    words = [element.text for element in ElementTree.parse(tmp_path / "a.svg").findall(".//{*}text")]
    assert {"<script>", "<b>&é !", "on end"} <= set(words)
    share(window, "flow", "Copy as Mermaid")
    assert "#60;script#62;" in QGuiApplication.clipboard().text()


def test_an_empty_flow_says_that_it_has_nothing_to_share(window):
    share(window, "flow", "Copy as SVG")
    assert "nothing drawn" in window.shell.notices.texts["error"]
