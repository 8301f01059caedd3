"""Whole runs, each in a process of its own: against SimPy, at ten times the size, and launch."""

import compileall
import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import time

from benchmarks.figures import Figure, milliseconds
from benchmarks.workloads import horde_workload
from debugger.formats.saving import save_document
from debugger.model.document.document import Document


def figures() -> list[Figure]:
    # As pip does on installing, and as it did for the baselines' libraries.
    for package in ("debugger", "benchmarks"):
        compileall.compile_dir(Path(__file__).parent.parent / package, quiet=1)
    with TemporaryDirectory() as folder:
        paths = {times: Path(folder, f"horde-{times}.match.json") for times in (1, 10)}
        for times, path in paths.items():
            save_document(Document(horde_workload(times)), path)
        return [_against_simpy(paths[1]), *_scaling(paths, folder), _launch(folder)]


def _python(*arguments: object, home: str = "") -> str:
    environment = {**os.environ, "MATCHSCOPE_HOME": home}
    command = [sys.executable, "-m", *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True, env=environment).stdout


def _against_simpy(path: Path) -> Figure:
    commands = ("debugger", "run", path, "--json"), ("benchmarks.simpy_model", path)
    ours, theirs = (json.loads(_python(*command)) for command in commands)
    if not theirs.items() <= {**ours["loot"], **ours["pool"]}.items():
        raise SystemExit(f"The SimPy model is not fair: it gives {theirs}, and Matchscope {ours['pool']}")
    # Taken in turns, so that a busy spell slows both.
    rounds = [
        [milliseconds(lambda command=command: _python(*command)) for command in commands] for _ in range(5)
    ]
    our_time, their_time = map(min, zip(*rounds, strict=True))
    return Figure("`matchscope run` on horde", our_time, "a SimPy model of its loot", their_time, 1 / 1.2)


def _probe(*arguments: object, home: str) -> dict[str, float]:
    started = time()
    result = json.loads(_python("benchmarks.probe", *arguments, home=home))
    return {**result, "milliseconds": (result["finished"] - started) * 1000}


def _scaling(paths: dict[int, Path], home: str) -> list[Figure]:
    one, ten = (_probe("open", path, home=home) for path in paths.values())
    found = [Figure("Opening ten times horde", ten["milliseconds"], "opening horde", one["milliseconds"], 12)]
    if one["megabytes"]:
        found.append(
            Figure("Peak memory, ten times horde", ten["megabytes"], "horde", one["megabytes"], 12, "MB")
        )
        found.append(Figure("Peak memory, horde", one["megabytes"], "the budget", 500, 1, "MB"))
    return found


def _launch(home: str) -> Figure:
    rounds = [[_probe(what, home=home)["milliseconds"] for what in ("launch", "bare")] for _ in range(7)]
    ours, bare = map(min, zip(*rounds, strict=True))
    return Figure("Launch to first paint", ours, "a bare pyqtgraph window", bare, 1.5)
