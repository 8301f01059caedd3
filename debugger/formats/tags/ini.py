"""DefaultGameplayTags.ini and the files under Config/Tags, read and written."""

import re
from collections import defaultdict
from collections.abc import Iterable

from debugger.formats.properties.struct_text import quoted, unquoted
from debugger.formats.tags.declared import DeclaredTag, TagSet, check_tag_count
from debugger.model.basics.tags import tag_fault, tag_path
from debugger.model.basics.wording import listed

_ROW = re.compile(
    r"([-+.!]?)\s*((?:Restricted)?GameplayTagList|GameplayTagRedirects|GameplayTagTableList)\s*(?:=(.*)|$)",
    re.I,
)
_SECTION = re.compile(r"\[/Script/GameplayTags\.(GameplayTagsSettings|(Restricted)?GameplayTagsList)\]", re.I)
# Hand-written comments hold bare quotes, so a text ends only at a quote that the next field or `)` follows.
_VALUE = re.compile(
    r'[(,]\s*(\w+)\s*=\s*("(?:[^\\"]++|\\.|")*?"(?=\s*(?:,\s*\w+\s*=|,?\s*\)))|[^",()]*+(?=[,)]))\s*'
)
# A row as the editor writes it, with nothing escaped. Nearly all are so, and are read in one step.
_USUAL_ROW = re.compile(r'\+?GameplayTagList=\(Tag="([^"\\]{0,2000}+)",DevComment="([^"\\]{0,2000}+)"\)')
_LONGEST_ROW = 5_000


def read_ini(lines: list[str], file: str, found: TagSet) -> None:
    """Add a file's tags and redirects to `found`, after its own rows have removed or cleared any."""
    # For each list, the declarations of each tag, whatever its letter case.
    rows = defaultdict[str, dict[str, list[DeclaredTag]]](dict)
    in_section = False
    misplaced: list[int] = []
    tables: list[str] = []
    for line, text in enumerate(map(str.strip, lines), 1):
        if in_section and (usual := _USUAL_ROW.fullmatch(text)):
            _append(DeclaredTag(usual[1], usual[2], file, line), rows["gameplaytaglist"])
        elif text.startswith("["):
            in_section = _SECTION.match(text) is not None
        elif row := _ROW.match(text):
            command = row[1]
            key = row[2].lower()
            value = (row[3] or "").strip()[:_LONGEST_ROW]
            if not in_section:
                misplaced.append(line)
            if key == "gameplaytagtablelist":
                tables += [value.strip('"').rpartition(".")[2]] * (command not in ("-", "!"))
            elif key == "gameplaytagredirects":
                _redirect(command, _values(value), f"{file}:{line}", found)
            else:
                _declare(command, _values(value), file, line, rows[key], found)
    kept = [declared for by_tag in rows.values() for same in by_tag.values() for declared in same]
    for declared in kept:
        found.add(declared)
    if misplaced:
        cause = "rows outside a GameplayTags section are loaded here, but the engine skips them"
        found.remark(f"{file}:{misplaced[0]}", cause)
    if tables:
        found.remark(file, f"tag tables are binary and were not read: {listed(tables)}; export them as CSV")


def format_ini(tags: Iterable[tuple[str, str]]) -> str:
    """Tags with their comments, as a file for Config/Tags."""
    rows = [f"GameplayTagList=(Tag={quoted(tag)},DevComment={quoted(comment)})" for tag, comment in tags]
    return "\n".join(["[/Script/GameplayTags.GameplayTagsList]", *rows, ""])


def _values(text: str) -> dict[str, str]:
    values: dict[str, str] = {}
    place = 0
    while found := _VALUE.match(text, place):
        values.setdefault(found[1].lower(), unquoted(found[2].strip()))
        place = found.end()
    return values


def _declare(
    command: str,
    values: dict[str, str],
    file: str,
    line: int,
    rows: dict[str, list[DeclaredTag]],
    found: TagSet,
) -> None:
    if command == "!":
        rows.clear()
    elif "tag" not in values:
        found.remark(f"{file}:{line}", 'a row is not understood; write it as (Tag="A.B",DevComment="")')
    elif command == "-":
        rows.pop(values["tag"].casefold(), None)
    else:
        _append(DeclaredTag(values["tag"], values.get("devcomment", ""), file, line), rows)


def _append(declared: DeclaredTag, rows: dict[str, list[DeclaredTag]]) -> None:
    rows.setdefault(declared.tag.casefold(), []).append(declared)
    check_tag_count(len(rows), declared)


def _redirect(command: str, values: dict[str, str], place: str, found: TagSet) -> None:
    old = values.get("oldtagname", "")
    new = values.get("newtagname", "")
    if command == "!":
        found.redirects.clear()
    elif tag_fault(old) or tag_fault(new):
        found.remark(place, "a redirect is left out, since it needs a valid OldTagName and NewTagName")
    elif command == "-":
        found.redirects.pop(tag_path(old), None)
    else:
        found.redirects[tag_path(old)] = old, new
