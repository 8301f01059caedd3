"""Help > Manual, and what the manual says of the window."""

import re

import pytest
from PySide6.QtCore import QPoint, QUrl
from PySide6.QtGui import QTextDocument

from debugger.formats.bundled import manual_folder
from debugger.views.frame.manual import Manual, anchor_of, manual_pages


@pytest.fixture
def manual(window):
    window.shell.actions.trigger("help.manual")
    return window.findChild(Manual)


def test_every_panel_has_a_row_in_the_page_on_the_window(window):
    page = (manual_folder() / "docs" / "window.md").read_text("utf-8")
    rows = set(re.findall(r"^\| \[?([^]|]+?)(?:\]| \|)", page, re.MULTILINE))
    assert rows - {"Panel"} == {dock.spec.title for dock in window.shell.docks.docks.values()}


@pytest.mark.parametrize("page", manual_pages(), ids=lambda page: page.name)
def test_each_link_to_a_heading_names_one(page):
    for name, anchor in re.findall(r"\]\(([\w./-]*)#([^)]+)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
        assert anchor in map(anchor_of, headings)


def test_a_link_opens_its_page_at_its_heading_and_back_returns(manual):
    pages = manual.pages
    pages.follow(QUrl("docs/window.md"))
    pages.follow(QUrl("tuning.md#pool-frontier"))
    assert pages.cursorForPosition(QPoint(40, 12)).block().text() == "Pool frontier"
    assert manual.contents.currentItem().text() == "The tuning lab"
    pages.backward()
    assert manual.contents.currentItem().text() == "The window"


def test_every_page_shows_its_pictures_and_fits_the_width(manual):
    pages = manual.pages
    pictures = []
    for place, page in enumerate(manual_pages()):
        manual.contents.setCurrentRow(place)
        for name in re.findall(r"!\[[^]]*\]\(([^)]+)\)", page.read_text("utf-8")):
            pictures.append(pages.document().resource(QTextDocument.ResourceType.ImageResource, QUrl(name)))
    assert len(pictures) > 10
    assert all(0 < picture.width() < pages.viewport().width() for picture in pictures)


def test_asking_again_shows_the_same_manual(window, manual):
    window.shell.actions.trigger("help.manual")
    assert window.findChildren(Manual) == [manual]
