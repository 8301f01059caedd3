"""A few paragraphs that can be selected and copied. Unlike a label, it breaks a word that is too long."""

from collections.abc import Iterable

from PySide6.QtWidgets import QTextBrowser

from debugger.views.kit.theme import current_theme
from debugger.views.kit.widgets import escape


class Prose(QTextBrowser):
    def __init__(self, name: str) -> None:
        super().__init__(openLinks=False)
        self._html = ""
        self.setAccessibleName(name)
        self.document().setDocumentMargin(7)

    def show_paragraphs(self, paragraphs: Iterable[str]) -> None:
        """The same paragraphs again keep the selection and the scroll position."""
        theme = current_theme()
        html = (
            f"<style>p {{margin: 0 0 7px 0; white-space: pre-wrap}} .headline {{font-weight: bold}} "
            f".muted {{color: {theme.muted.name()}}} .cause {{margin-bottom: 3px}} "
            f"a {{color: {theme.blue.name()}; text-decoration: none}}</style>{''.join(paragraphs)}"
        )
        if html != self._html:
            self._html = html
            self.setHtml(html)


def paragraph(text: str, style: str = "") -> str:
    return f'<p class="{style}">{escape(text)}</p>'
