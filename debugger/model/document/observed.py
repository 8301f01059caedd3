"""What an imported log or table said, kept beside the match that it became. Lines tie the two together."""

from bisect import bisect_left, bisect_right
from operator import attrgetter
from typing import Annotated, Literal

from debugger.model.document.fields import REPORTED, AccoladeTag, Count, Player, Saved, Seconds, Tag

MarkKind = Literal["crash", "ensure", "error", "warning", "join", "print"]
# The category of a print that is a console command which stops or slows the game's clock.
CONSOLE = "Cmd"
# Frame numbers count modulo 1000, so two lines further apart than this share one only by chance.
_SAME_FRAME_SECONDS = 5


def share_frame(at: float, frame: int | None, later_at: float, later_frame: int | None) -> bool | None:
    """Whether the game wrote two lines in one frame, given their seconds and frame numbers.

    None if the log cannot tell: a frame number is missing, and the times are near but not equal.
    """
    if later_at - at > _SAME_FRAME_SECONDS:
        return False
    if frame is not None and later_frame is not None:
        return frame == later_frame
    return True if at == later_at else None


class LoggedPhase(Saved, frozen=True):
    """One run of a phase, named by the line of its `Beginning`."""

    line: Count
    at: Seconds
    tag: Tag
    # The start from whose cancellations this one was made.
    inside: Count | None = None
    # The starts that logged `Ending` for it. One that cannot be cancelled may collect several.
    cancelled_by: tuple[Count, ...] = ()
    end_line: Count | None = None
    end_at: Seconds | None = None
    # The log's frame numbers, which count modulo 1000.
    frame: Count | None = None
    end_frame: Count | None = None
    # A second `Ended` for the same run, and the start that logged `Ending` for it after its first.
    second_end_line: Count | None = None
    second_end_at: Seconds | None = None
    second_end_by: Count | None = None

    def begins_with(self, earlier: "LoggedPhase") -> bool:
        """Whether it surely began in the frame in which an earlier run did."""
        return share_frame(earlier.at, earlier.frame, self.at, self.frame) is True

    def may_end_with(self, start: "LoggedPhase") -> bool:
        """Whether it may have ended in the frame in which `start` began."""
        if self.end_at is None:
            return False
        return share_frame(start.at, start.frame, self.end_at, self.end_frame) is not False


class LoggedKill(Saved, frozen=True, gc=False):
    """An elimination that counts towards its player's chain."""

    line: Count
    at: Seconds
    player: Player
    # The line of the player's previous one: 0 if there was none, and None if the log cannot tell.
    previous: Count | None = 0
    # The length of the chain accolade that followed it.
    length: Count | None = None
    # The most game time that stalls may have taken out of the gap since the previous one.
    stalled: Seconds = 0.0


class LoggedAccolade(Saved, frozen=True, gc=False):
    line: Count
    at: Seconds
    tag: AccoladeTag
    player: Player | None = None
    # The line of the elimination that it followed.
    kill: Count | None = None
    is_chain: bool = False


class LoggedPlayer(Saved, frozen=True):
    # The name of their object in the log, and what they are called in the match.
    logged: str
    name: Player


class LoggedMark(Saved, frozen=True, gc=False):
    """Something else that the game reported. An ensure or a crash is one mark, however many its lines."""

    line: Count
    at: Seconds
    kind: MarkKind
    # The message: for an ensure its condition, for a crash its cause, and for a join the player's name.
    text: str = ""
    category: str = ""
    frame: Count | None = None
    # The whole report of an ensure or a crash, ending in its stack.
    detail: Annotated[tuple[str, ...], REPORTED] = ()


class Stall(Saved, frozen=True, gc=False):
    """A stretch with too few frames for its length, in which the game's clock may have fallen behind."""

    # The first line after it.
    line: Count
    at: Seconds
    end_at: Seconds
    frames: Count = 0
    # The most game time that it may have lost. It may have lost none.
    lost: Seconds = 0.0


class Observed(Saved, frozen=True):
    # The file's name, without its folder.
    source: str = ""
    # What the import used, ignored and did not understand.
    summary: tuple[str, ...] = ()
    # The chain lengths that the game awards. Empty when its chains cannot be compared.
    chain_lengths: tuple[Count, ...] = ()
    phases: tuple[LoggedPhase, ...] = ()
    kills: tuple[LoggedKill, ...] = ()
    accolades: tuple[LoggedAccolade, ...] = ()
    # The text of each line that an input's `line` names.
    lines: dict[Count, str] = {}
    # The rest is known of logs only. Marks and stalls are in the order of their lines.
    marks: Annotated[tuple[LoggedMark, ...], REPORTED] = ()
    stalls: Annotated[tuple[Stall, ...], REPORTED] = ()
    players: Annotated[tuple[LoggedPlayer, ...], REPORTED] = ()
    # The map, the Lyra experience, `LogInit: Build` and `Engine Version`. Each is empty if not logged.
    level: str = ""
    experience: str = ""
    build: str = ""
    engine: str = ""
    # The log's own clock at time zero, such as `2026-03-09 20:00:00.000`. Empty when times are invented.
    started_at: str = ""
    # The match's lines in the file. 0 for a table.
    first_line: Count = 0
    last_line: Count = 0
    # Where the log of this match stops, whatever the match's duration is edited to.
    end_at: Seconds = 0.0
    # False when the log begins after the world came up, so that earlier starts may be missing.
    is_whole: bool = True
    # It may have been played in the editor, which skips Lyra's warmup.
    is_editor: bool = False
    # Phases that end after this line ended with the world.
    teardown_line: Count | None = None
    teardown_at: Seconds | None = None
    # Nothing ends the match (no teardown, crash, next world or exit), so more may yet be written.
    is_still_running: bool = False
    # The `Beginning` of a start that a crash or the file's end cut short. Its rest is assumed.
    cut_start: Count | None = None
    # How many lines began like those of a phase or a message, and could not be read.
    garbled_lines: Count = 0
    # It was first saved in format 1, which kept no marks and did not note edits.
    is_from_format_1: bool = False
    # Of the match as it was imported. Once either differs, the match is a what-if.
    rules_digest: str = ""
    inputs_digest: str = ""
    # What the import had to take for granted. Every result from this data rests on these.
    assumptions: Annotated[tuple[str, ...], REPORTED] = ()

    @property
    def is_log(self) -> bool:
        return self.first_line > 0

    @property
    def has_times(self) -> bool:
        """False for a log without prefixes, whose times are invented."""
        return bool(self.started_at) or not self.is_log

    @property
    def crash(self) -> LoggedMark | None:
        return next((mark for mark in reversed(self.marks) if mark.kind == "crash"), None)

    def stalls_before(self, time: float) -> tuple[Stall, ...]:
        """Those that began before a time."""
        return self.stalls[: bisect_left(self.stalls, time, key=attrgetter("at"))]

    def stalled_between(self, start: float, end: float) -> float:
        """The most seconds by which the game's clock may have fallen behind the log's between two times."""
        near = self.stalls_before(end)[bisect_right(self.stalls, start, key=attrgetter("end_at")) :]
        overlaps = ((stall, min(end, stall.end_at) - max(start, stall.at)) for stall in near)
        return sum(min(stall.lost, overlap) for stall, overlap in overlaps if overlap > 0)

    @property
    def report(self) -> tuple[str, ...]:
        """All that the import had to say."""
        return self.summary + self.assumptions
