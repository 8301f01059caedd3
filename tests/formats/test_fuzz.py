"""Whatever the bytes, each parser gives a result that can be saved and run, or an InputError."""

import random
import re
import zipfile
from collections import Counter

import pytest

from debugger.analysis.logs.rows import comparing
from debugger.formats.bundled import resources_folder
from debugger.formats.matchfile.codec import check_document, format_document, parse_document
from debugger.formats.opening import read_matches
from debugger.formats.properties.property_text import (
    CHAIN_TAGS,
    CHAIN_TIME_LIMIT,
    property_text,
    with_property_text,
)
from debugger.formats.tags.sources import read_tags
from debugger.model.basics.errors import InputError
from debugger.model.basics.work import finish
from debugger.model.document.document import Document
from debugger.model.recording.recorder import simulate
from tests import logs
from tests.builders import sample
from tests.formats.tables.builders import write_workbook

SPLINTERS = [
    *(sign.encode() for sign in "\"'(),;:=.\\\t\r\n\0[]{}-#İ²٣\ufeff\u2028"),
    *(b"\xff\xfe", b"\xed\xa0\x80", b"9" * 30, b"1e99", b"nan", b"-1", b"0", b"None", b"(" * 50, b"x" * 1100),
]


def _start_of(name, lines):
    return b"".join((resources_folder() / "samples" / name).read_bytes().splitlines(keepends=True)[:lines])


MATCH_SOURCES = {
    "log": _start_of("playtest.log", 20),
    "kills": _start_of("kill-feed.csv", 8),
    "dates": b"time;killer;victim\n2026-01-02 10:00:01,5;A;B\n2026-01-02 10:00:03+01:00;A;C\n",
    "clock": b"time\tkiller\tvictim\n1:02.5\tA\tB\n1:00:03\tA\tC\n",
    "agents": _start_of("agent-deaths.csv", 8),
    "match": _start_of("cancellation-walkthrough.match.json", 99),
    "mode": _start_of("../templates/bomb.match.json", 999),
    "records": b'{"id": 1, "kills": [{"time": 1, "killer": {"name": "A"}, "victim": "B", "pos": [1, 2]}]}',
    "lines": b'{"time": 1, "killer": "A", "victim": "B"}\n{"time": 2.5, "killer": "B", "victim": null}\n',
    "frame": b'{"columns": ["time", "killer", "victim"], "data": [[1, "A", "B"], [2, "A", "C"]]}',
    "phases": _start_of("project-tags.ini", 99),
}
TAG_SOURCES = {
    "ini": MATCH_SOURCES["phases"],
    "table": b'---,Tag,DevComment\n// note\n"R","A.B","c"\nS,A.C,d\n',
    "code": b'/**/ UE_DEFINE_GAMEPLAY_TAG(A, "A");\nUE_DEFINE_GAMEPLAY_TAG_COMMENT(B, TEXT("B"), "d");\n',
}


def damaged(data, seed):
    rolls = random.Random(seed)
    if seed % 25 == 0:
        return rolls.randbytes(rolls.randrange(300))
    for _ in range(rolls.randint(1, 4)):
        parts = data.splitlines(keepends=True) if rolls.random() < 0.3 else re.split(rb"(\W)", data)
        place, other = rolls.randrange(len(parts) or 1), rolls.choice(parts or [b""])
        parts[place : place + rolls.randint(0, 2)] = [rolls.choice([b"", other, rolls.choice(SPLINTERS)])]
        data = b"".join(parts)
    return data


def survives(data, read, tries=200):
    outcomes = Counter()
    for seed in range(tries):
        try:
            read(damaged(data, seed))
            outcomes["read"] += 1
        except InputError as error:
            outcomes["refused"] += len(error.cause) > 10
        except Exception as error:
            error.add_note(f"seed {seed}: {damaged(data, seed)!r}")
            raise
    assert outcomes["read"] and outcomes["refused"] and outcomes.total() == tries


def assert_sound(document):
    try:
        assert parse_document(format_document(document)).observed == document.observed
    except InputError as error:
        raise AssertionError(f"it cannot be loaded again: {error}") from None
    if document.observed is not None:
        finish(comparing(document.observed, simulate(document.match)))


@pytest.mark.parametrize("kind", MATCH_SOURCES)
def test_matches(tmp_path, kind):
    def read(data):
        (tmp_path / "file").write_bytes(data)
        for found in read_matches(tmp_path / "file"):
            assert_sound(found.document)

    survives(MATCH_SOURCES[kind], read)


def test_workbooks(tmp_path):
    whole = write_workbook(tmp_path / "whole.xlsx", Kills=[("time", "killer", "victim"), (1, "A", "B")])
    with zipfile.ZipFile(whole) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    sheet = next(name for name in parts if "worksheets" in name)

    def read(data):
        with zipfile.ZipFile(tmp_path / "file.xlsx", "w") as archive:
            for name, part in (parts | {sheet: data}).items():
                archive.writestr(name, part)
        for found in read_matches(tmp_path / "file.xlsx"):
            assert_sound(found.document)

    survives(parts[sheet], read)


@pytest.mark.parametrize("kind", TAG_SOURCES)
def test_tags(tmp_path, kind):
    def read(data):
        (tmp_path / "file").write_bytes(data)
        read_tags(tmp_path / "file")

    survives(TAG_SOURCES[kind], read)


@pytest.mark.parametrize("path", [CHAIN_TIME_LIMIT, CHAIN_TAGS, ("loot", "drops", "Player")])
def test_property_text(path):
    match = sample("deathmatch").match

    def read(data):
        check_document(Document(with_property_text(match, path, data.decode(errors="replace"))))

    survives(property_text(match, path).encode(), read)


def test_phase_lines_in_any_order(tmp_path):
    for seed in range(150):
        rolls, lines = random.Random(seed), []
        for step in range(rolls.randint(1, 40)):
            write = rolls.choice([logs.begin, logs.begin, logs.ending, logs.ended])
            lines.append(write(1 + step // rolls.choice([3, 50]), rolls.choice(["A", "B", "A.C", "D"])))
        assert_sound(logs.read(tmp_path, logs.world(), *lines)[0].document)


@pytest.mark.parametrize(
    "text",
    [
        'UE_DEFINE_GAMEPLAY_TAG(A,"' + '\\"' * 200_000,
        ("GameplayTagList=(" + 'a="' * 2_000 + "\n") * 500,
        "a," * 100_000,
    ],
    ids=["code", "ini", "table"],
)
def test_text_that_never_closes_is_refused_without_endless_searching(tmp_path, text):
    (tmp_path / "file").write_text(text)
    with pytest.raises(InputError, match=r"no gameplay tag|limit of 1,000 columns"):
        read_matches(tmp_path / "file")
