"""The matches that a question is asked of: one, many seeds of one, or playtests."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from debugger.analysis.timeline.timed_values import timed_values
from debugger.formats.importing import borrowed_phase_remarks
from debugger.formats.opening import Found
from debugger.model.basics.errors import InputError
from debugger.model.basics.wording import counted
from debugger.model.basics.work import Work
from debugger.model.document.document import Document
from debugger.model.document.match import Match
from debugger.model.document.tunables import POOL_TUNABLES

T = TypeVar("T")
MAX_MATCHES = 2_000
SAME_PLAY = "Re-scoring assumes that players would have acted the same."


class Member(Struct, frozen=True):
    label: str
    match: Match
    # For a playtest: its file, and what was found there.
    path: Path | None = None
    found: Found | None = None
    # For one of many seeds: the label of the match that it is a seed of.
    seed_of: str | None = None

    @property
    def reseeded(self) -> bool:
        return self.seed_of is not None

    @property
    def origin(self) -> str:
        """Matches of one origin have the same players. In others, the same name may be a stranger's."""
        return self.label if self.seed_of is None else self.seed_of

    @property
    def is_generated(self) -> bool:
        return self.reseeded or not self.match.traffic.is_empty


def members_of(documents: Sequence[Document]) -> list[Member]:
    """The documents that a script gives."""
    return [
        Member(f"match {place}", document.match, found=Found(document, remarks=document.assumptions))
        for place, document in enumerate(documents, 1)
    ]


def host_bytes_of(members: Sequence[Member]) -> int:
    """The largest size of a host that any of their files gives, or 0."""
    return max((member.found.document.lab.host_bytes for member in members if member.found), default=0)


def check_size(matches: int) -> None:
    """Raise InputError for a batch of no matches, or of too many."""
    if not 1 <= matches <= MAX_MATCHES:
        raise InputError(f"a batch takes from 1 to {MAX_MATCHES:,} matches, not {matches:,}")


def check_file_count(files: int) -> None:
    """Raise InputError for more files than a batch has matches, before any is read."""
    if files > MAX_MATCHES:
        raise InputError(f"{files:,} files are over the limit of {MAX_MATCHES:,} matches in a batch")


def reseeded(members: Sequence[Member], seeds: int) -> list[Member]:
    """Each match under seeds 1 to `seeds`."""
    check_size(len(members) * seeds)
    return [
        replace(
            member,
            label=f"{member.label}, seed {seed}".removeprefix(", "),
            match=replace(member.match, seed=seed),
            seed_of=member.label,
        )
        for member in members
        for seed in range(1, seeds + 1)
    ]


def describe_sample(members: Sequence[Member]) -> str:
    """The sample's size, and how much of it no one really played."""
    generated = sum(member.is_generated for member in members)
    if generated == len(members):
        return counted(generated, "generated match", "generated matches")
    return counted(len(members), "match", "matches") + (f" ({generated:,} generated)" if generated else "")


def assumptions_of(members: Sequence[Member], caveats: Sequence[str] = ()) -> list[str]:
    """What the imports of these matches took for granted, each once."""
    remarks = (text for member in members if member.found for text in member.found.remarks)
    return list(dict.fromkeys((*remarks, *caveats)))


def caveats_of(members: Sequence[Member], varied: Collection[str]) -> list[str]:
    """Reasons to doubt any figure of these matches. `varied` names the numbers that are being tried."""
    borrowed = dict.fromkeys(text for member in members for text in borrowed_phase_remarks(member.match))
    # The loot counts every kill, whatever the phase.
    is_of_pool = bool(varied) and all(name in POOL_TUNABLES for name in varied)
    return [*(() if is_of_pool else borrowed), *_overridden(members, varied)]


def _overridden(members: Sequence[Member], names: Collection[str]) -> list[str]:
    """A sentence for each of these numbers that a match sets as it runs, over any starting value."""
    firsts: dict[str, str] = {}
    for member in {member.origin: member for member in members}.values():
        for timed in timed_values(member.match):
            if timed.name in names:
                place = f" in {member.origin}" if member.origin else ""
                firsts.setdefault(timed.name, f"{timed.text}{place}")
    return [f"{text}, so these figures vary it only until then." for text in firsts.values()]


def naming(label: str, work: Work[T]) -> Work[T]:
    """Say which match of a batch could not run."""
    try:
        return (yield from work)
    except InputError as error:
        raise error.in_file(label) from None
