import json
import os
import subprocess
import sys

import pytest

import debugger
from debugger.formats.bundled import sample_path

DEATHMATCH = sample_path("deathmatch")


def in_process(*arguments, **environment):
    bare = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, env={**bare, **environment}, capture_output=True, encoding="utf-8")


def test_run_reports_for_people_and_for_scripts(matchscope):
    assert "GamePhase.Playing.Standard, timed out at 5:00" in matchscope("run", DEATHMATCH)[1]
    _, output, _ = matchscope("run", DEATHMATCH, "--json", "--set", "ChainTimeLimit=2")
    assert json.loads(output) == debugger.simulate(debugger.load(DEATHMATCH), {"ChainTimeLimit": 2})
    assert json.loads(output) != debugger.simulate(debugger.load(DEATHMATCH))


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("ChainTimeLimt=2", "did you mean 'ChainTimeLimit'"),
        ("ChainTimeLimit=nan", "nan"),
        ("PoolMinimum", "NAME=VALUE"),
    ],
)
def test_a_bad_setting_is_named(matchscope, setting, words):
    status, _, errors = matchscope("run", DEATHMATCH, "--set", setting)
    assert status == 2 and words in errors


def test_a_script_can_load_and_save(tmp_path):
    debugger.save(debugger.load(DEATHMATCH), tmp_path / "copy.match.json")
    assert (tmp_path / "copy.match.json").read_bytes() == DEATHMATCH.read_bytes()


@pytest.mark.parametrize("command", ["run", "check"])
def test_a_command_loads_no_qt(command):
    # -S leaves out the machine's own start-up files, which may import anything.
    python = "-S", "-X", "importtime"
    done = in_process(*python, "-m", "debugger", command, DEATHMATCH, PYTHONPATH=os.pathsep.join(sys.path))
    assert done.returncode == 0 and "msgspec" in done.stderr and "PySide6" not in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="other platforms always have a display")
def test_with_no_display_the_window_says_so_and_a_screenshot_works(tmp_path):
    done = in_process("-m", "debugger")
    assert done.returncode == 2 and "matchscope run" in done.stderr and "matchscope screenshot" in done.stderr
    done = in_process("-m", "debugger", "screenshot", DEATHMATCH, "--at", 20, "--out", tmp_path / "shot.png")
    assert (done.returncode, done.stderr) == (0, "")
    assert (tmp_path / "shot.png").stat().st_size > 50_000
