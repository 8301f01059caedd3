"""Tells what a file is from its content, since names are often wrong."""

import re
from pathlib import Path
from typing import Literal

from debugger.formats.text import head_of, refuse_device
from debugger.model.basics.errors import InputError

FileKind = Literal["match", "log", "table", "tags"]

_TAGS = re.compile(
    r"^[ \t]*(?:[-+.!]?(?:Restricted)?GameplayTag(?:List|Redirects)[ \t]*=|\[/Script/|#[ \t]*include\b)"
    r"|^[^\n\[]{0,200}UE_DEFINE_GAMEPLAY_TAG",
    re.I | re.M,
)
_LOG = re.compile(
    r"^[ \t]*(?:\[[\d.:\- ]{4,30}\]\[[ \d]+\]|Log[A-Z]\w*: |Log file open)"
    r"|(?i:\b(?:Beginning|Ended) (?:Game )?Phase:? ?'|BroadcastMessage\(|Bringing World )",
    re.M,
)
_TAG_HEADER = re.compile(r'(?:^|[,;\t]) *"?Tag"? *(?:[,;\t]|$)', re.I | re.M)
_OTHER_HEADER = re.compile(r"time|killer|victim|agent", re.I)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_PACKED = {
    "PK\x03\x04": "a workbook or zip archive; save the sheet as CSV, or unpack the archive",
    "\x1f\ufffd": "a gzip archive; unpack it first",
}


def kind_of(path: Path) -> FileKind:
    if path.is_dir():
        return "tags"
    refuse_device(path)
    head = head_of(path).replace("\r", "\n")
    for mark, what in _PACKED.items():
        if head.startswith(mark):
            raise InputError(f"this is {what}")
    start = head.lstrip()
    if not start or start.startswith("{") or re.match(r'\[\s*[{"\]]', start):
        return "match"
    if _LOG.search(head):
        return "log"
    if _TAGS.search(head) or _has_tag_header(head):
        return "tags"
    if len(_CONTROL.findall(head)) > max(2, len(head) // 50):
        raise InputError("this is not a text file; Matchscope reads match files, logs, tables and tags")
    if path.suffix.lower() == ".json" or re.search(r'"format"\s*:', head):
        return "match"
    # With nothing to go by in its first lines, the name is the best hint that is left.
    by_name: dict[str, FileKind] = {".log": "log", ".ini": "tags", ".cpp": "tags", ".h": "tags"}
    has_cells = re.search(r"[,;\t|]", head) is not None
    if path.suffix.lower() not in by_name and not has_cells:
        raise InputError("this is not a match file, an Unreal log, a CSV or TSV table, or a list of tags")
    is_table = has_cells and _OTHER_HEADER.search(start.partition("\n")[0])
    return "table" if is_table else by_name.get(path.suffix.lower(), "table")


def _has_tag_header(head: str) -> bool:
    lines = [line for line in head.split("\n") if line.strip()][:30]
    return any(_TAG_HEADER.search(line) and not _OTHER_HEADER.search(line) for line in lines)
