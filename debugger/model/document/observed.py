"""What an imported log or table said, kept beside the match that it became. Lines tie the two together."""

from debugger.model.document.fields import AccoladeTag, Count, Player, Saved, Seconds, Tag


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


class LoggedKill(Saved, frozen=True, gc=False):
    """An elimination that counts towards its player's chain."""

    line: Count
    at: Seconds
    player: Player
    # The line of the player's previous one: 0 if there was none, and None if the log cannot tell.
    previous: Count | None = 0
    # The length of the chain accolade that followed it.
    length: Count | None = None


class LoggedAccolade(Saved, frozen=True, gc=False):
    line: Count
    at: Seconds
    tag: AccoladeTag
    player: Player | None = None
    # The line of the elimination that it followed.
    kill: Count | None = None
    is_chain: bool = False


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
    # What the import had to take for granted. Every result from this data rests on these.
    assumptions: tuple[str, ...] = ()

    @property
    def report(self) -> tuple[str, ...]:
        """All that the import had to say."""
        return self.summary + self.assumptions
