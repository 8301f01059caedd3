"""What a user has marked in a match."""

from typing import Annotated

from debugger.model.document.fields import Saved, about
from debugger.model.document.match import MatchTime


class Bookmark(Saved, frozen=True):
    at: Annotated[MatchTime, about("Time", "Where the bookmark is.")]
    note: Annotated[str, about("Note", "Shown on the rulers and in the command palette.")] = ""


class Notes(Saved, frozen=True):
    description: Annotated[str, about("Description", "What this match is for.")] = ""
    # Where the file opens.
    cursor: MatchTime = 0.0
    loop: Annotated[tuple[MatchTime, MatchTime] | None, about("Loop", "Playback repeats this range.")] = None
    bookmarks: Annotated[tuple[Bookmark, ...], about("Bookmarks", "Moments to come back to.")] = ()
