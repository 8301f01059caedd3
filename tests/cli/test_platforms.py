"""What differs on Windows: its shell, its display's scale, its file names and its open files."""

import json
import os
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtGui import QImage

from debugger.cli.display import require_qt
from debugger.formats.bundled import sample_path
from debugger.formats.saving import check_writable, write_atomically
from debugger.model.basics.errors import InputError

ROOT = Path(__file__).parents[2]
only_on_windows = pytest.mark.skipif(sys.platform != "win32", reason="other systems allow it")


def test_json_reads_the_same_in_any_code_page(matchscope, tmp_path):
    feed = tmp_path / "Zoë 戦.csv"
    feed.write_text("time,killer,victim\n1,Zoë 戦,Bo\n2,Zoë 戦,Cy\n", encoding="utf-8")
    output = matchscope("run", feed, "--json")[1]
    assert "Zoë 戦" in str(json.loads(output.encode().decode("cp437")))


def test_a_screenshot_has_its_size_on_a_scaled_display(tmp_path):
    out = tmp_path / "shot.png"
    command = [sys.executable, "-m", "debugger", "screenshot", "--size", "2400x1300", "--out", out]
    scale = {"QT_SCALE_FACTOR": "1.5"}
    desktop = {name: value for name, value in os.environ.items() if name != "QT_QPA_PLATFORM"}
    subprocess.run(command, env=desktop | scale, check=True, capture_output=True)
    assert QImage(str(out)).size().toTuple() == (2400, 1300)


def test_asking_whether_a_file_can_be_written_changes_nothing(tmp_path):
    (tmp_path / "old.csv").write_bytes(b"old")
    check_writable(tmp_path / "old.csv")
    check_writable(tmp_path / "new.csv")
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("old.csv", b"old")]


@only_on_windows
def test_a_name_that_windows_forbids_is_refused_before_the_work(tmp_path):
    with pytest.raises(InputError, match="could not be written"):
        check_writable(tmp_path / "why?.csv")


@only_on_windows
def test_saving_over_a_file_that_is_held_open_says_so(matchscope, tmp_path):
    out = tmp_path / "sweep.csv"
    out.write_bytes(b"old")
    with out.open("rb"):
        with pytest.raises(InputError, match="such as Excel, has it open"):
            write_atomically(out, b"new")
        status, output, errors = matchscope(
            "sweep", sample_path("deathmatch"), "--vary=PoolMinimum=1", "--csv", out
        )
    assert (status, output) == (2, "") and "has it open" in errors
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_a_clone_too_deep_for_windows_is_explained():
    check_path_length = runpy.run_path(str(ROOT / "run.py"))["check_path_length"]
    check_path_length(Path("x" * 83))
    with pytest.raises(SystemExit, match=r"has 84 characters.* at most 83"):
        check_path_length(Path("x" * 84))


@pytest.mark.parametrize("platform", ["linux", "win32", "darwin"])
def test_only_linux_is_told_to_install_packages_for_qt(monkeypatch, platform):
    with monkeypatch.context() as patch, pytest.raises(InputError, match="Qt could not be loaded") as raised:
        patch.setitem(sys.modules, "PySide6.QtWidgets", None)
        patch.setattr(sys, "platform", platform)
        require_qt()
    assert ("apt-get" in str(raised.value)) == (platform == "linux")


def test_a_clone_whose_path_is_not_ascii_is_found_in_any_code_page(tmp_path):
    root = tmp_path / "Zoë 戦"
    link = root / ".venv" / "Lib" / "site-packages" / "_matchscope.pth"
    link.parent.mkdir(parents=True)
    link.write_text(str(root), "utf-8")
    runpy.run_path(str(ROOT / "run.py"))["make_link_relative"](root)
    assert (link.parent / link.read_text("ascii")).samefile(root)
