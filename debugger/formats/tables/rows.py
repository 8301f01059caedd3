"""A row of a table, and whether it is a comment."""

import re

from msgspec import Struct

COMMENT_INITIALS = b"/;`#"
# A spreadsheet's errors, such as #DIV/0!, and its row of # for a narrow column, are no comments.
_COMMENT = re.compile(r"//|;|```|#(?![A-Z/0]+[!?]$|N/A$|#+$)")


class Row(Struct, frozen=True, gc=False):
    line: int
    # A tuple of texts, unlike a list, costs the garbage collector nothing.
    cells: tuple[str, ...]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


def is_comment(row: Row) -> bool:
    """Whether the row's first filled cell begins a comment."""
    first = row.cells[0] or next(filter(None, row.cells))
    return not first[0].isalnum() and (_COMMENT.match(first) is not None or row.cells == ("#" * len(first),))
