"""Tells tables from other files. Every launch loads this, so the readers are imported when they are used."""

import re

from debugger.formats.importing import Found, ImportOptions
from debugger.formats.matchfile.codec import SUFFIX
from debugger.formats.progress import Progress
from debugger.formats.sample import HEAD_BYTES, Fit, Sample

TEXT_SUFFIXES = (".csv", ".tsv")
JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".ods")
FEED_TITLE = re.compile(r"time|killer|victim|agent", re.I)
_SEPARATOR = re.compile(r"[,;\t|]")
_JSON_START = re.compile(r'\s*(?:\[\s*)*\{\s*"')
# Keys of a match file, even a damaged one, and of Unreal's project files.
_NO_FEED = re.compile(r'\A\s*\{\s*"format"\s*:|"format"\s*:\s*\d|"(?:inputs|observers|FileVersion)"\s*:')
_RECORDS = re.compile(r'\[\s*\{|\}\s*\n\s*\{|"[^"\n]*(?:killer|victim|attacker)', re.I)
_OLD_OFFICE_FILE = b"\xd0\xcf\x11\xe0"


def fit_of_text_table(sample: Sample) -> Fit:
    """Any text with separators may be a table; one whose first line has a feed's titles is."""
    if not _SEPARATOR.search(sample.head) or not sample.is_text:
        return Fit.NO
    first_line = sample.head.lstrip().partition("\n")[0]
    return Fit.SURE if FEED_TITLE.search(first_line) else Fit.POSSIBLE


def fit_of_json_table(sample: Sample) -> Fit:
    """JSON that is no match file and has a list of records, or is long enough to have one further on."""
    is_named_otherwise = sample.path.name.lower().endswith(SUFFIX)
    if is_named_otherwise or not _JSON_START.match(sample.head) or _NO_FEED.search(sample.head):
        return Fit.NO
    return Fit.SURE if len(sample.start) == HEAD_BYTES or _RECORDS.search(sample.head) else Fit.NO


def fit_of_workbook(sample: Sample) -> Fit:
    """Of a zip archive, which begins with the names of its first parts."""
    is_named_so = sample.path.name.lower().endswith(WORKBOOK_SUFFIXES)
    has_sheets = re.search(rb"xl/work|opendocument\.spreadsheet", sample.start)
    return Fit.SURE if is_named_so or has_sheets else Fit.NO


def fit_of_old_workbook(sample: Sample) -> Fit:
    """Excel's format before 2007, which is also the wrapper of any workbook with a password."""
    return Fit.SURE if sample.start.startswith(_OLD_OFFICE_FILE) else Fit.NO


def read_text_table(sample: Sample, options: ImportOptions, progress: Progress) -> list[Found]:
    """The matches of a CSV or TSV file."""
    from debugger.formats.tables.reading import read_sheets
    from debugger.formats.tables.sources.delimited import sheet_of_text

    return read_sheets([sheet_of_text(sample, progress)], options)


def read_json_table(sample: Sample, options: ImportOptions, _progress: Progress) -> list[Found]:
    """The matches of a JSON or JSON Lines file."""
    from debugger.formats.tables.reading import read_sheets
    from debugger.formats.tables.sources.records import sheet_of_json

    return read_sheets([sheet_of_json(sample.path, options)], options)


def read_workbook(sample: Sample, options: ImportOptions, _progress: Progress) -> list[Found]:
    """The matches of every sheet that holds a feed."""
    from debugger.formats.tables.reading import read_sheets
    from debugger.formats.tables.sources.workbooks import sheets_of_workbook

    return read_sheets(sheets_of_workbook(sample.path, options), options)
