"""A folder of playtests as matches to ask questions of."""

from pathlib import Path

from msgspec import Struct

from debugger.analysis.lab.population import Member, check_size
from debugger.formats.folders import files_in
from debugger.formats.importing import imported
from debugger.formats.opening import reading
from debugger.formats.text import naming_file
from debugger.model.basics.errors import InputError
from debugger.model.basics.work import Work, scaled
from debugger.model.document.document import Document


class Playtests(Struct, frozen=True, eq=False):
    folder: Path
    members: list[Member]
    # Why each file that gave no match gave none.
    skipped: list[InputError]


def reading_playtests(folder: Path) -> Work[Playtests]:
    """A stray file is skipped and reported, since a folder of logs often has one."""
    paths, members, skipped = files_in(folder), [], []
    for place, path in enumerate(paths, 1):
        try:
            found = yield from scaled(reading(path), (place - 1) / len(paths), 1 / len(paths))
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


def putting_under_rules(member: Member, rules: Document) -> Work[Member]:
    assert member.found is not None
    yield None
    found = imported(member.found.document, (), rules)
    return Member(member.label, found.document.match, member.path, found)
