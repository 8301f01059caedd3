"""Small tables in each format, and what they become."""

import json
import os
import sys
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

import pytest

from debugger.formats.importing import ImportOptions
from debugger.formats.opening import read_matches

_CALAMINE_NEEDS = "bcryptprimitives.dll"
_MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def read_csv(folder, header, rows, **options):
    (folder / "feed.csv").write_text("\n".join([header, *rows]), "utf-8")
    return read_matches(folder / "feed.csv", ImportOptions(**options))


def read_json(folder, tree, **options):
    (folder / "feed.json").write_text(json.dumps(tree, indent=1))
    return read_matches(folder / "feed.json", ImportOptions(**options))


def kills(found):
    return [(kill.at, kill.instigator, kill.target) for kill in found.document.match.inputs]


def times(found):
    return [written.at for written in found.document.match.inputs]


def said(found):
    return " ".join(found.remarks)


def write_workbook(path, **sheets):
    """A number in a tuple is a share of a day, formatted as a time."""
    if sys.platform == "win32" and not Path(os.environ["SYSTEMROOT"], "System32", _CALAMINE_NEEDS).exists():
        pytest.skip(f"python-calamine needs {_CALAMINE_NEEDS}, which Windows has and Wine 8 lacks")

    def cell(place, value):
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        return (
            f'<c r="{place}" s="1"><v>{value[0]}</v></c>'
            if isinstance(value, tuple)
            else f'<c r="{place}"><v>{value}</v></c>'
        )

    listing = "".join(f'<sheet name="{name}" sheetId="{n}" r:id="r{n}"/>' for n, name in enumerate(sheets, 1))
    links = "".join(
        f'<Relationship Id="r{n}" Type="{_RELATIONS}/worksheet" Target="worksheets/sheet{n}.xml"/>'
        for n in range(1, len(sheets) + 1)
    )
    with zipfile.ZipFile(path, "w") as book:
        book.writestr(
            "_rels/.rels",
            f'<Relationships><Relationship Id="r" Type="{_RELATIONS}/officeDocument" '
            'Target="xl/workbook.xml"/></Relationships>',
        )
        book.writestr(
            "xl/workbook.xml",
            f'<workbook {_MAIN} xmlns:r="{_RELATIONS}"><sheets>{listing}</sheets></workbook>',
        )
        book.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        styles = '<cellXfs><xf numFmtId="0"/><xf numFmtId="47"/></cellXfs>'
        book.writestr("xl/styles.xml", f"<styleSheet {_MAIN}>{styles}</styleSheet>")
        for number, rows in enumerate(sheets.values(), 1):
            data = "".join(
                f'<row r="{n}">' + "".join(cell(f"{chr(65 + c)}{n}", v) for c, v in enumerate(row)) + "</row>"
                for n, row in enumerate(rows, 1)
            )
            book.writestr(
                f"xl/worksheets/sheet{number}.xml",
                f"<worksheet {_MAIN}><sheetData>{data}</sheetData></worksheet>",
            )
    return path
