"""A folder of playtests as matches to ask questions of."""

from pathlib import Path

from msgspec import Struct

from debugger.analysis.lab.population import Member, check_file_count, check_size
from debugger.formats.folders import MAX_BROWSED_FILES, files_in
from debugger.formats.importing import imported
from debugger.formats.opening import read_matches
from debugger.formats.progress import Progress, no_progress, part_of
from debugger.formats.text import naming_file
from debugger.model.basics.errors import InputError
from debugger.model.document.document import Document


class Playtests(Struct, frozen=True, eq=False):
    folder: Path
    members: list[Member]
    # Why each file that gave no match gave none.
    skipped: list[InputError]


def read_playtests(folder: Path, progress: Progress = no_progress) -> Playtests:
    """A stray file is skipped and reported, since a folder of logs often has one."""
    paths = files_in(folder, most=MAX_BROWSED_FILES)
    with naming_file(folder):
        check_file_count(len(paths))
    members: list[Member] = []
    skipped: list[InputError] = []
    for place, path in enumerate(paths):
        try:
            found = read_matches(path, progress=part_of(progress, place / len(paths), 1 / len(paths)))
        except InputError as error:
            skipped.append(error)
            continue
        for number, one in enumerate(found, 1):
            label = path.relative_to(folder).as_posix() + (f"#{number}" if found[1:] else "")
            members.append(Member(label, one.document.match, path, one))
        with naming_file(folder):
            check_size(len(members))
    if not members:
        raise skipped[0]
    return Playtests(folder, members, skipped)


def put_under_rules(member: Member, rules: Document) -> Member:
    """The playtest's play under other rules."""
    assert member.found is not None
    found = imported(member.found.document, (), rules)
    return Member(member.label, found.document.match, member.path, found)
