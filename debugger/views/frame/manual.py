"""The manual in a window of its own, read from the pages that ship with Matchscope."""

import re
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, QUrl
from PySide6.QtGui import (
    QDesktopServices,
    QImage,
    QKeySequence,
    QShortcut,
    QTextBlock,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextTable,
)
from PySide6.QtWidgets import QLineEdit, QListWidget, QTextBrowser, QWidget

from debugger.formats.bundled import manual_folder
from debugger.views.kit.dialog import Dialog
from debugger.views.kit.theme import current_theme
from debugger.views.kit.widgets import column, flat_button, row

_SIZE = (1180, 860)
_CONTENTS_WIDTH = 240
_MARGIN = 20
_PARAGRAPH_GAP = 8


def manual_pages() -> list[Path]:
    """The README, and then the other pages in the order in which it links to them."""
    readme = manual_folder() / "README.md"
    linked = re.findall(r"\]\((docs/[\w-]+\.md)", readme.read_text("utf-8"))
    others = sorted(manual_folder().glob("docs/*.md"))
    return list(dict.fromkeys([readme, *(manual_folder() / name for name in linked), *others]))


def anchor_of(heading: str) -> str:
    """The name by which a Markdown link reaches a heading: "Why not?" is `why-not`."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


class Pages(QTextBrowser):
    """Qt reads Markdown, but gives headings no anchors, and draws pictures at their full size."""

    def __init__(self) -> None:
        super().__init__()
        # Qt's own source() still names the page before while it announces a new one.
        self._page = QUrl()
        self.setAccessibleName("Page of the manual")
        self.setOpenLinks(False)
        self.document().setDocumentMargin(_MARGIN)
        self.anchorClicked.connect(self.follow)
        self.sourceChanged.connect(self._on_page)

    def follow(self, link: QUrl) -> None:
        """A page opens here, and a web address in the user's browser."""
        target = self._page.resolved(link)
        if target.isLocalFile():
            self.setSource(target)
            self.scrollToAnchor(target.fragment())
        else:
            QDesktopServices.openUrl(target)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange:
            self._dress()

    def _on_page(self, page: QUrl) -> None:
        self._page = page
        self._dress()

    def _dress(self) -> None:
        whole = QTextCursor(self.document())
        whole.beginEditBlock()
        for block in self._blocks():
            self._dress_block(block)
            for text in block.textFormats():
                cursor = QTextCursor(block)
                cursor.setPosition(block.position() + text.start)
                cursor.setPosition(cursor.position() + text.length, QTextCursor.MoveMode.KeepAnchor)
                self._dress_text(cursor, text.format)
        for frame in self.document().rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                _dress_table(frame)
        whole.endEditBlock()

    def _blocks(self) -> Iterator[QTextBlock]:
        return map(self.document().findBlockByNumber, range(self.document().blockCount()))

    def _dress_block(self, block: QTextBlock) -> None:
        cursor = QTextCursor(block)
        look = block.blockFormat()
        if look.hasProperty(QTextFormat.Property.BlockCodeLanguage):
            look.setBackground(current_theme().raised)
            look.setNonBreakableLines(False)
        elif cursor.currentTable() is None:
            look.setLineHeight(3, QTextBlockFormat.LineHeightTypes.LineDistanceHeight.value)
            look.setTopMargin(_PARAGRAPH_GAP)
            look.setBottomMargin(_PARAGRAPH_GAP)
        if look.headingLevel():
            look.setTopMargin(_MARGIN)
            anchor = QTextCharFormat()
            anchor.setAnchor(True)
            anchor.setAnchorNames([anchor_of(block.text())])
            cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
            cursor.mergeCharFormat(anchor)
        cursor.setBlockFormat(look)

    def _dress_text(self, cursor: QTextCursor, look: QTextCharFormat) -> None:
        if look.isImageFormat():
            picture = look.toImageFormat()
            picture.setWidth(self._fit_picture(picture.name()))
            cursor.setCharFormat(picture)
        elif look.anchorHref():
            look.setForeground(current_theme().blue)
            cursor.setCharFormat(look)

    def _fit_picture(self, name: str) -> float:
        """Give the page a smooth copy that is no wider than it. Returns the copy's width."""
        address = self._page.resolved(QUrl(name))
        image = QImage(address.toLocalFile())
        width = min(image.width(), self.width() - 3 * _MARGIN)
        pixels = round(width * self.devicePixelRatio())
        copy = image.scaledToWidth(pixels, Qt.TransformationMode.SmoothTransformation)
        self.document().addResource(QTextDocument.ResourceType.ImageResource, address, copy)
        return width


def _dress_table(table: QTextTable) -> None:
    look = table.format()
    look.setBorder(1)
    look.setBorderCollapse(True)
    look.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
    look.setBorderBrush(current_theme().line)
    look.setCellPadding(5)
    table.setFormat(look)


class Manual(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Matchscope manual", _SIZE)
        self._paths = manual_pages()
        self.pages = Pages()
        self.contents = QListWidget()
        self.contents.setAccessibleName("Contents")
        self.contents.setFixedWidth(_CONTENTS_WIDTH)
        self.contents.setSpacing(2)
        self.contents.setWordWrap(True)
        self.contents.addItems([_title_of(path) for path in self._paths])
        self.contents.currentRowChanged.connect(self._open)
        self.search = QLineEdit(placeholderText="Find in this page")
        self.search.setAccessibleName("Find in this page")
        self.search.returnPressed.connect(self._find)
        back = flat_button("Back", self.pages.backward, "The page before (Alt+Left)")
        back.setEnabled(False)
        self.pages.backwardAvailable.connect(back.setEnabled)
        self.pages.sourceChanged.connect(self._mark_page)
        QShortcut(QKeySequence.StandardKey.Find, self).activated.connect(self.search.setFocus)
        side = column(row(back, self.search), self.contents, spacing=8)
        layout = row(side, self.pages, spacing=10)
        layout.setStretch(1, 1)
        layout.setContentsMargins(10, 10, 10, 10)
        self.setLayout(layout)

    def _open(self, place: int) -> None:
        self.pages.setSource(QUrl.fromLocalFile(self._paths[place]))

    def _mark_page(self, source: QUrl) -> None:
        path = Path(source.toLocalFile())
        if path in self._paths:
            self.contents.blockSignals(True)
            self.contents.setCurrentRow(self._paths.index(path))
            self.contents.blockSignals(False)

    def _find(self) -> None:
        if not self.pages.find(self.search.text()):
            self.pages.moveCursor(QTextCursor.MoveOperation.Start)
            self.pages.find(self.search.text())


def _title_of(page: Path) -> str:
    return page.read_text("utf-8").partition("\n")[0].removeprefix("# ")


def show_manual(window: QWidget) -> None:
    """There is one manual for a window, and the window stays usable beside it."""
    manual = window.findChild(Manual) or Manual(window)
    manual.show()
    manual.activateWindow()
    if manual.pages.source().isEmpty():
        # Only now is the width known that the pictures must fit.
        manual.contents.setCurrentRow(0)
        manual.pages.setFocus()
