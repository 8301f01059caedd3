"""A draft as a page: each rule beside its asset and node, then what was not read and what was assumed."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import PureWindowsPath

from PySide6.QtWidgets import QTextBrowser

from debugger.analysis.describe import Spell
from debugger.analysis.origins import by_asset, describe_part
from debugger.editing.reimport import values_of
from debugger.model.basics.wording import shared_depth, without_root
from debugger.model.document.origin import Origin, Source
from debugger.views.kit.dialog import Dialog
from debugger.views.kit.theme import current_theme
from debugger.views.kit.widgets import escape
from debugger.views.shell import Shell

_MOST_ROWS = 300


class Page(QTextBrowser):
    """A read-only page. It takes HTML in which the user's text has been escaped."""

    def __init__(self, name: str) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName(name)
        self.document().setDocumentMargin(8)

    def show_parts(self, parts: Iterable[str]) -> None:
        theme = current_theme()
        self.setHtml(
            f"<style>h4 {{margin: 10px 0 4px 0}} td {{padding: 3px 10px 3px 0}} li {{margin-bottom: 3px}} "
            f".muted {{color: {theme.muted.name()}}} "
            f".warning {{color: {theme.orange.name()}}}</style>{''.join(parts)}"
        )


class SourcesDialog(Dialog):
    def __init__(self, shell: Shell, origin: Origin) -> None:
        super().__init__(shell.window, "Read from the project", (900, 640))
        self.page = Page("What was read")
        self.page.show_parts([rules_html(origin), caveats_html(origin)])
        self.fill(f"{origin.experience} in {PureWindowsPath(origin.project).name}", [self.page], {}, "Close")


def rules_html(origin: Origin) -> str:
    """A table of the rules that have a source, each beside its asset and node."""
    shorten = shortener(origin)
    rows = [
        (escape(describe_part(part, value, shorten)), sources_html(origin.sources_of(part)))
        for part, value in values_of(origin.rules).items()
        if origin.sources_of(part)
    ]
    return table_html(("Rule", "Asset and node"), rows)


def caveats_html(origin: Origin) -> str:
    return list_html("Could not be read", origin.unread, "warning") + list_html("Assumed", origin.assumed)


def shortener(origin: Origin) -> Spell:
    """A function that writes a tag without the root that all the phases share."""
    return partial(without_root, depth=shared_depth(phase.tag for phase in origin.rules.phases.tags))


def sources_html(sources: Iterable[Source]) -> str:
    places = by_asset(sources).items()
    return "<br>".join(
        f'{escape(asset)} <span class="muted">{escape(place)}</span>' for asset, place in places
    )


def table_html(titles: tuple[str, ...], rows: Sequence[tuple[str, ...]]) -> str:
    head = "".join(f'<td width="{100 // len(titles)}%"><b>{title}</b></td>' for title in titles)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows[:_MOST_ROWS])
    more = f'<p class="muted">And {len(rows) - _MOST_ROWS:,} more.</p>' * (len(rows) > _MOST_ROWS)
    return f'<table width="100%" cellspacing="0"><tr>{head}</tr>{body}</table>{more}'


def list_html(title: str, sentences: Iterable[str], tone: str = "") -> str:
    items = "".join(f"<li>{escape(sentence)}</li>" for sentence in sentences)
    return (
        f'<h4 class="{tone}">{title}</h4><ul style="-qt-list-indent: 0; margin: 0 0 0 14px">{items}</ul>'
        if items
        else ""
    )
