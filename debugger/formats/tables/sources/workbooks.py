"""The sheets of an Excel or OpenDocument workbook. Formulas are not run: their saved values are read."""

import io
import zipfile
from itertools import starmap
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from debugger.formats.importing import ImportOptions
from debugger.formats.tables.columns import holds_feed
from debugger.formats.tables.grid import Grid
from debugger.formats.tables.rows import Row
from debugger.formats.tables.sheet import Sheet, check_bulk, check_size
from debugger.formats.tables.sifting import is_no_kill
from debugger.formats.tables.sources.cells import cell_of
from debugger.formats.text import name_of, read_bytes
from debugger.model.basics.errors import InputError
from debugger.model.basics.wording import listed

# `--where sheet=NAME` picks the sheets to read.
SHEET = "sheet"
MAX_SHEETS = 1_000
# A workbook is read a cell at a time, and so is held to less than CSV is. Empty cells among others count.
MAX_WORKBOOK_CELLS = 1_500_000
MAX_UNPACKED_MEGABYTES = 100


def sheets_of_workbook(path: Path, options: ImportOptions) -> list[Sheet]:
    """The visible sheets that hold feeds; or if none does, the fullest, to ask about."""
    asked = [value for name, values in options.where.items() if name.casefold() == SHEET for value in values]
    try:
        rows = _read_rows(read_bytes(path), asked)
    except PasswordError:
        raise InputError("the workbook has a password; save a copy without one") from None
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"this is no workbook that can be read ({error}); save the sheet as CSV") from None
    if not rows:
        raise InputError("the workbook has no rows")
    feeds = [name for name, own in rows.items() if holds_feed(Sheet(name, own), options.columns)]
    chosen = list(rows) if asked else [name for name in feeds if not is_no_kill(name)] or feeds
    chosen = chosen or [max(rows, key=lambda name: len(rows[name]))]
    remarks = []
    if unread := [name for name in rows if name not in chosen]:
        remarks.append(f"Sheets that are not read: {listed(unread)}. --where {SHEET}=NAME picks one.")
    return [
        Sheet(
            name_of(path) + (f", {name}" if chosen[1:] else ""),
            rows[name],
            noun="row",
            remarks=tuple(remarks),
            picked_by=SHEET,
        )
        for name in chosen
    ]


def _read_rows(data: bytes, asked: list[str]) -> dict[str, Grid]:
    _check_unpacked_size(data)
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if len(sheets) > MAX_SHEETS:
        raise InputError(f"the workbook is over the limit of {MAX_SHEETS:,} sheets")
    known = {sheet.name.casefold(): sheet.name for sheet in sheets}
    for name in asked:
        if name.casefold() not in known:
            raise InputError(f"there is no sheet '{name}'; there are {listed(known.values())}", "--where")
    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    rows = {}
    cell_count = 0
    for name in [known[name.casefold()] for name in asked] or visible:
        sheet = book.get_sheet_by_name(name)
        if sheet.end is not None:
            check_size(sheet.end[0], sheet.end[1] + 1)
            cell_count += (sheet.end[0] + 1) * (sheet.end[1] + 1)
            check_bulk(cell_count, MAX_WORKBOOK_CELLS, "cells in a workbook")
            texts = (tuple(map(cell_of, cells)) for cells in sheet.to_python(skip_empty_area=False))
            rows[name] = Grid.of(starmap(Row, enumerate(texts, 1)))
    return {name: own for name, own in rows.items() if own}


def _check_unpacked_size(data: bytes) -> None:
    size = len(data)
    if data.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = sum(part.file_size for part in archive.infolist())
    check_bulk(size >> 20, MAX_UNPACKED_MEGABYTES, "MB in a workbook, unpacked")
