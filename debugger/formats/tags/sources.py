"""Reads the tags of one file of any kind, or of a whole project folder."""

import os
import re
from itertools import islice
from pathlib import Path

from debugger.formats.decoding import DOUBT
from debugger.formats.progress import Progress, no_progress
from debugger.formats.properties.struct_text import unquoted
from debugger.formats.sample import HEAD_BYTES, sample_of
from debugger.formats.tables.columns import ROWS_SEARCHED
from debugger.formats.tables.rows import Row, is_comment
from debugger.formats.tags.declared import DeclaredTag, TagSet
from debugger.formats.tags.ini import read_ini
from debugger.formats.tags.table_exports import (
    ACCOLADE_COLUMN,
    column_key,
    is_json_table,
    is_total,
    json_rows,
    rows_in,
    tags_in,
    text_in,
)
from debugger.formats.text import naming_file, read_text
from debugger.model.basics.errors import InputError

_SKIPPED_FOLDERS = frozenset({"saved", "intermediate", "binaries", "deriveddatacache"})
_SUFFIXES = frozenset({".ini", ".csv", ".json", ".cpp", ".h", ".hpp", ".inl", ".cc"})
_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_STRINGS = re.compile(_STRING)
_TEXT = rf"(?:TEXT\s*\(\s*)?((?:{_STRING}\s*)++)\)?"
# A string that is never closed still ends at its line, or it would be searched again from each quote in it.
_COMMENT_OR_STRING = re.compile(rf"""{_STRING}?|'(?:[^'\\\n]|\\.)'|//[^\n]*|/\*.*?(?:\*/|\Z)""", re.DOTALL)
# Patterns that start with plain letters are searched for far quicker, so `\b` is looked back for.
_MACRO = re.compile(
    rf"UE_(?<!\w...)DEFINE_GAMEPLAY_TAG(?:_STATIC|_COMMENT)?\s*\((?:\s*[\w:]+\s*,\s*{_TEXT}(?:\s*,\s*{_TEXT})?)?"
)
_DEFINITION = re.compile(r"#\s*define\s+(?=UE_)")
_NAME = rf"(?:FName\s*\(\s*)?{_TEXT}\s*\)?"
_COMMENT = rf"(?:\s*,\s*(?:FString\s*\(\s*)?{_TEXT})?"
# AddNativeGameplayTag, and the AddTag(Variable, "A.B", "comment") in which Lyra 5.0 wraps it.
_CALL = re.compile(rf"Add(?<!\w...)(?:NativeGameplayTag\s*\(|Tag\s*\(\s*[\w:.>-]+\s*,)\s*{_NAME}{_COMMENT}")
_NATIVE_CALL = re.compile(r"Add(?<!\w...)NativeGameplayTag\s*\(")
_IN_CODE = ("UE_DEFINE_GAMEPLAY_TAG", "AddNativeGameplayTag", "AddTag")
_TAG_STRUCT = re.compile(r'\(TagName="(.*)"\)')
_INI_KEY = re.compile(
    r"^[ \t]*[-+.!]?[ \t]*(Restricted)?GameplayTag(List|Redirects|TableList)\b", re.I | re.M
)


def read_tags(path: Path, progress: Progress = no_progress) -> TagSet:
    """At least one tag or redirect, or an InputError that names the file."""
    found = TagSet()
    with naming_file(path):
        if path.is_dir():
            read_folder(path, found, progress)
        elif path.suffix.lower() == ".uproject" and path.is_file():
            read_folder(path.parent, found, progress)
        else:
            _read_file(path, path.name, found, in_project=False)
        if not found.tags and not found.redirects:
            wanted = "GameplayTagList rows, a table with a Tag column, UE_DEFINE_GAMEPLAY_TAG or AddTag"
            raise InputError(
                f"no gameplay tag is declared here; expected {wanted}. {' '.join(found.remarks[:3])}".strip()
            )
    return found


def read_folder(folder: Path, found: TagSet, progress: Progress) -> None:
    """Add the tags of a project's text files. A file that cannot be read is only remarked on."""
    files: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name.lower() not in _SKIPPED_FOLDERS and name[0] != "."]
        files += [Path(parent, name) for name in names if name[name.rfind(".") :].lower() in _SUFFIXES]
    for place, path in enumerate(sorted(files)):
        name = path.relative_to(folder).as_posix()
        try:
            if path.is_file():
                _read_file(path, name, found, in_project=True)
        except OSError as error:
            found.remark(name, f"it could not be read: {error.strerror}")
        except InputError as error:
            found.remark(name, str(error))
        progress((place + 1) / len(files))


def _read_file(path: Path, name: str, found: TagSet, in_project: bool) -> None:
    is_data = path.suffix.lower() in (".csv", ".json")
    if in_project and is_data and not _may_be_a_table(path):
        return
    decoded = read_text(path)
    text = decoded.whole.replace("\r\n", "\n").replace("\r", "\n")
    may_be_ini = not in_project or path.suffix.lower() == ".ini"
    if may_be_ini and "gameplaytag" in text.lower() and _INI_KEY.search(text):
        read_ini(text.split("\n"), name, found)
    elif in_project and is_data and column_key(ACCOLADE_COLUMN) in column_key(text[:HEAD_BYTES]):
        found.accolade_exports.append(name)
        return
    elif is_json_table(text):
        _read_json_table(text, name, found, in_project)
    elif not is_data and any(word in text for word in _IN_CODE):
        if not _read_code(text, name, found):
            return
    elif (not in_project or path.suffix.lower() == ".csv") and (header := _tag_header(text, in_project)):
        _read_table(text, header, name, found)
    else:
        return
    found.file_count += 1
    if decoded.doubtful_line:
        found.remark(f"{name}:{decoded.doubtful_line}", DOUBT)


def _may_be_a_table(path: Path) -> bool:
    """Judged by its start, since a project may hold very large data files."""
    head = column_key(sample_of(path).head)
    return "devcomment" in head or ACCOLADE_COLUMN.lower() in head


def _read_code(text: str, name: str, found: TagSet) -> bool:
    """Whether the file declares any tag."""
    code = _COMMENT_OR_STRING.sub(lambda m: "\n" * m[0].count("\n") if m[0][0] == "/" else m[0], text)
    # Each declaration's place, with the texts of its tag and its comment. A tag that is computed has none.
    declarations = {macro.start(): macro.groups() for macro in _MACRO.finditer(code)}
    # The macro's own definition declares nothing.
    for definition in _DEFINITION.finditer(code):
        if declarations.get(definition.end()) == (None, None):
            del declarations[definition.end()]
    calls = {call.start(): call.group(1, 2) for call in _CALL.finditer(code)}
    # Where there are plain calls, one with a computed name is the wrapper that they go through.
    declarations |= calls or {call.start(): (None, None) for call in _NATIVE_CALL.finditer(code)}
    line = 1
    counted_to = 0
    for place, (tag, comment) in sorted(declarations.items()):
        line += code.count("\n", counted_to, place)
        counted_to = place
        if tag is None:
            found.remark(f"{name}:{line}", "a tag whose name is not a plain string is left out")
        else:
            found.add(DeclaredTag(_text_of(tag), _text_of(comment) if comment else "", name, line))
    return bool(declarations)


def _text_of(strings: str) -> str:
    """C++ joins strings that stand side by side."""
    if strings.count('"') == 2:
        return unquoted(strings.rstrip())
    return "".join(map(unquoted, _STRINGS.findall(strings)))


def _read_json_table(text: str, name: str, found: TagSet, in_project: bool) -> None:
    for row in json_rows(text):
        if not in_project or "devcomment" in row.values:
            for tag in tags_in(row.values.get("tag")):
                found.add(DeclaredTag(tag, text_in(row.values.get("devcomment")), name, row.line))


def _tag_header(text: str, in_project: bool) -> Row | None:
    """In a project, other data tables have a Tag column too, so there DevComment must be beside it."""
    for row in islice(rows_in(text[:HEAD_BYTES]), ROWS_SEARCHED):
        titles = set(map(column_key, row.cells))
        if "tag" in titles and not is_comment(row) and (not in_project or "devcomment" in titles):
            return row
    return None


def _read_table(text: str, header: Row, name: str, found: TagSet) -> None:
    titles = list(map(column_key, header.cells))
    tag_column = titles.index("tag")
    comment_column = next((titles.index(t) for t in ("devcomment", "comment") if t in titles), None)
    for row in rows_in(text):
        if row.line > header.line and row.cells != header.cells:
            tag = row.cell(tag_column)
            if struct := _TAG_STRUCT.fullmatch(tag):
                tag = struct[1]
            # A comment's row may have been moved about with the columns, so it need not start the line.
            if not (tag.startswith("//") or is_comment(row) or is_total(row, tag)):
                found.add(DeclaredTag(tag, row.cell(comment_column), name, row.line))
