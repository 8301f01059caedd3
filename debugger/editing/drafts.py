"""A record that is edited apart from the document, until the user accepts it."""

from collections.abc import Callable
from functools import cache
from typing import Annotated, Any

import msgspec
from msgspec.structs import asdict

from debugger.formats.matchfile.json_errors import converted
from debugger.model.document.document import Document
from debugger.model.document.fields import about

DRAFT = ("draft",)


class Draft:
    """A copy of the document with the record at the path DRAFT, where any property edit can reach it.

    `kind` is the record's type, or the union of the types that it may be turned into.
    """

    def __init__(self, document: Document, kind: Any, title: str, record: Any) -> None:
        self.document = _document_holding(kind, title)(**asdict(document), draft=record)
        self._kind = kind

    @property
    def record(self) -> Any:
        """The record as edited so far."""
        return getattr(self.document, *DRAFT)

    def edit(self, label: str, document: Document) -> None:
        """Take the edit, or raise InputError if a value is out of its field's range."""
        converted(msgspec.to_builtins(getattr(document, *DRAFT)), self._kind)
        self.document = document


@cache
def _document_holding(kind: Any, title: str) -> Callable[..., Document]:
    field = (*DRAFT, Annotated[kind, about(title, "")])
    made = msgspec.defstruct("Drafting", [field], bases=(Document,), frozen=True, kw_only=True)
    assert issubclass(made, Document)
    return made
