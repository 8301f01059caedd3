import gzip
import pickle

import pytest

from debugger.formats import importers
from debugger.formats.bundled import resources_folder
from debugger.formats.importers import Importer, sniff
from debugger.formats.importing import Found
from debugger.formats.opening import read_matches
from debugger.formats.sample import Fit
from debugger.formats.tables.sheet import UnclearTable
from debugger.model.basics.errors import InputError
from tests.builders import document

SAMPLES = [path for path in sorted((resources_folder() / "samples").iterdir()) if path.suffix != ".md"]


def copied(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("a.csv", "Log file open, 01/02/25\n", "log"),
        ("a.log", "Time,Killer,Victim\n1,A,B\n", "table"),
        ("a.log", '{"format": 1, "name": "Beginning Phase \'A\'"}', "match"),
        ("a.csv", "Tag,DevComment\nA.B,\n", "tags"),
        ("a.log", "one, two\n", "log"),
        ("a.txt", "one, two\n", "table"),
        ("a.txt", '// note\n{"format": 1, "seed": 2}', "match"),
    ],
)
def test_content_decides_before_the_name(tmp_path, name, text, kind):
    (tmp_path / name).write_text(text)
    assert sniff(tmp_path / name).kind == kind


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (gzip.compress(b"Log file open\n", 0, mtime=0), "gzip archive"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)) * 4, "not a text file"),
        (b"Dear team\n", "not a match file, an Unreal log"),
    ],
    ids=["gzip", "picture", "letter"],
)
def test_other_files_are_refused_by_name(tmp_path, data, words):
    (tmp_path / "file").write_bytes(data)
    with pytest.raises(InputError, match=f"file: this is .*{words}"):
        read_matches(tmp_path / "file")


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.name)
def test_what_a_worker_is_given_and_gives_back_pickles(path):
    progress = []
    found = read_matches(copied(sniff(path)), progress=progress.append)
    assert copied(found) == read_matches(path)
    assert progress == sorted(progress)
    assert progress[-1] == 1


def test_the_question_about_columns_pickles(tmp_path):
    (tmp_path / "a.csv").write_text("Opfer;Zeit;Wer\nBo;12,5;Ada\n")
    with pytest.raises(UnclearTable) as raised:
        read_matches(tmp_path / "a.csv")
    copy = copied(raised.value)
    assert (str(copy), copy.question) == (str(raised.value), raised.value.question)


def test_a_new_format_is_one_row(tmp_path, monkeypatch):
    found = [Found(document(seed=3))]
    row = Importer("table", (".zip",), lambda _: Fit.SURE, lambda *_: found, is_packed=True)
    monkeypatch.setattr(importers, "IMPORTERS", (row, *importers.IMPORTERS))
    (tmp_path / "a.zip").write_bytes(b"PK\x03\x04")
    (tmp_path / "a.log").write_text("Log file open\n")
    assert read_matches(tmp_path / "a.zip") is found
    assert sniff(tmp_path / "a.log").kind == "log"
