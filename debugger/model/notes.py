"""What a user has marked in a match."""

from typing import Annotated

from debugger.model.fields import Saved, Seconds, about


class Bookmark(Saved, frozen=True):
    at: Annotated[Seconds, about("Time", "Where the bookmark is.")]
    note: Annotated[str, about("Note", "Shown on the rulers and in the command palette.")] = ""


class Notes(Saved, frozen=True):
    description: Annotated[str, about("Description", "What this match is for.")] = ""
    # Where the file opens.
    cursor: Seconds = 0.0
    loop: Annotated[tuple[Seconds, Seconds] | None, about("Loop", "Playback repeats this range.")] = None
    bookmarks: Annotated[tuple[Bookmark, ...], about("Bookmarks", "Moments to come back to.")] = ()
