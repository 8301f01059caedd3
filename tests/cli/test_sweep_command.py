import csv
import json
import os
import signal
import subprocess
import sys
from functools import partial

import pytest

from debugger.formats.bundled import sample_path
from tests.builders import kill

DEATHMATCH, HORDE = sample_path("deathmatch"), sample_path("horde")


def write_match(path, *inputs, **fields):
    path.write_text(json.dumps({"format": 1, "inputs": inputs, **fields}), "utf-8")
    return path


def test_rows_add_up_what_run_reports_for_each_file(matchscope):
    vary = "--vary", "PoolIdleLifeSpan=0:0.3:0.15", "--vary", "chaintimelimit=6,2"
    status, out, _ = matchscope("sweep", DEATHMATCH, HORDE, *vary, "--json")
    result = json.loads(out)
    assert (status, result["matches"], result["generated"]) == (0, 2, 2)
    assert [list(row["values"].values()) for row in result["rows"]] == [
        [life, limit] for life in (0, 0.15, 0.3) for limit in (6, 2)
    ]
    row = result["rows"][3]
    settings = "--set", "PoolIdleLifeSpan=0.15", "--set", "ChainTimeLimit=2"
    runs = [json.loads(matchscope("run", path, *settings, "--json")[1]) for path in (DEATHMATCH, HORDE)]
    assert row["accolades"]["2"] == sum(a["magnitude"] == 2 for run in runs for a in run["accolades"])
    for name, value in row["pool"].items():
        assert value == (max if name.startswith("peak") else sum)(run["pool"][name] for run in runs)
    low, high = sorted(run["pool"]["created"] for run in runs)
    assert row["figures"]["created"] == {"value": (low + high) / 2, "low": low, "high": high}


def test_the_table_gives_the_sample_and_what_it_assumes(matchscope):
    out = matchscope("sweep", DEATHMATCH, "--vary", "ChainTimeLimit=3,5", "--seeds", 3)[1]
    assert out.split()[:3] == ["ChainTimeLimit", "Double", "kill"]
    assert "3 generated matches" in out and "95% intervals" in out and "would have acted the same" in out


def test_a_folder_is_swept_under_the_rules_of_another_file(matchscope, tmp_path):
    (tmp_path / "tests").mkdir()
    (tmp_path / "tests" / "feed.csv").write_text("time,killer,victim\n1.5,Ada,Bo\n3.5,Ada,Cy\n")
    write_match(tmp_path / "tests" / "one.match.json", kill(1), kill(5))
    rules = write_match(tmp_path / "rules.match.json", chains={"tags": {"2": "Two"}})
    out = matchscope(
        "sweep", tmp_path / "tests", "--rules", rules, "--vary", "ChainTimeLimit=1,2,4", "--json"
    )[1]
    result = json.loads(out)
    assert [row["accolades"] for row in result["rows"]] == [{}, {"2": 1}, {"2": 2}]
    assert result["generated"] == 0 and "rate_3" not in result["rows"][0]["figures"]


def test_csv_keeps_a_name_that_looks_like_a_formula_as_text(matchscope, tmp_path):
    path = write_match(tmp_path / "a.match.json", kill(1), kill(2), loot={"assets": {"=cmd": {}}})
    assert matchscope("sweep", path, "--vary", "=cmd.LifeSpan=1,2", "--csv", tmp_path / "out.csv")[0] == 0
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["'=cmd.LifeSpan"], row["rate_2"]) for row in rows] == [("1.0", "0.5"), ("2.0", "0.5")]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--vary", "ChainTimeLimit"], "--vary ChainTimeLimit: write it as"),
        (["--vary", "ChainTimeLimt=1"], "did you mean 'ChainTimeLimit'"),
        (["--vary", "ChainTimeLimit=-1"], "must be from 0"),
        (["--vary", "PoolMinimum=0:2:0.5"], "whole number"),
        (["--vary", "PoolMinimum=1", "--vary", "poolminimum=2"], "varied twice"),
        (["--vary", "PoolMinimum=0:1e9:1"], "limit of 10,000"),
        (["--vary", "PoolMinimum=0:200:1", "--vary", "DyingTime=0:200:1"], "40,401 combinations"),
        (["--vary", "PoolMinimum=0:999:1", "--seeds", "2000"], "limit of 500,000 runs"),
        (["--vary", "PoolMinimum=1", "--seeds", "1000000000"], "from 1 to 2,000 matches"),
        (["--vary", "PoolMinimum=1", "--seeds", "0"], "from 1 to 2,000 matches"),
    ],
)
def test_bad_input_is_refused_with_its_cause(matchscope, options, cause):
    status, out, errors = matchscope("sweep", DEATHMATCH, *options)
    assert (status, out) == (2, "") and cause in errors


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_shows_progress_and_ctrl_c_cancels():
    import pty

    ours, theirs = pty.openpty()
    command = [
        sys.executable,
        "-m",
        "debugger",
        "sweep",
        HORDE,
        "--seeds",
        "500",
        "--vary",
        "DyingTime=1:99:1",
    ]
    environment = os.environ | {"TERM": "xterm"}
    # A shell's background jobs ignore Ctrl+C, and pass that on.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=theirs, env=environment, preexec_fn=heed
    ) as process:
        shown = b""
        while b"Ctrl+C cancels" not in shown:
            shown += os.read(ours, 4096)
        process.send_signal(signal.SIGINT)
        assert (process.communicate(timeout=60)[0], process.returncode) == (b"", 130)
    os.close(ours)
    os.close(theirs)
