"""What a user has marked in a match."""

from debugger.model.fields import Saved, Seconds


class Bookmark(Saved, frozen=True):
    at: Seconds
    note: str = ""


class Notes(Saved, frozen=True):
    description: str = ""
    # Where the file opens.
    cursor: Seconds = 0.0
    loop: tuple[Seconds, Seconds] | None = None
    bookmarks: tuple[Bookmark, ...] = ()
