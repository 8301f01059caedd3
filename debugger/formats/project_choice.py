"""What a user asks of an Unreal project, and how a project serves as rules."""

from typing import Protocol

from msgspec import Struct

from debugger.model.basics.errors import InputError
from debugger.model.basics.limits import MAX_PLAYERS
from debugger.model.document.document import Document
from debugger.model.document.origin import DEFAULT_PLAYERS


class ProjectChoice(Struct, frozen=True):
    # None is the only one, or for a log the one that it names.
    experience: str | None = None
    # What the graphs find when they count players.
    players: int = DEFAULT_PLAYERS

    def __post_init__(self) -> None:
        if not 1 <= self.players <= MAX_PLAYERS:
            raise InputError(f"there must be from 1 to {MAX_PLAYERS:,} players", f"--players {self.players}")

    @classmethod
    def of(cls, experience: str | None, players: int | None) -> "ProjectChoice":
        """The choice that the two flags make, where None is a flag that is not given."""
        return cls(experience, DEFAULT_PLAYERS if players is None else players)


class RuleChoice(Protocol):
    """Rules that differ from match to match. It must pickle."""

    def accolade_tags(self) -> set[str]:
        """Every chain or streak accolade that any of them has."""

    def only_rules(self) -> Document:
        """For data that names no experience. An InputError asks for one if there are several."""

    def rules_for(self, logged: str) -> tuple[Document | None, tuple[str, ...]]:
        """The rules of a match whose log names this experience, with what the user must be told of them."""
