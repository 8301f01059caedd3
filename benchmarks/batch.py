"""Whole runs, each in a process of its own: against SimPy, at ten times the size, and launch."""

import compileall
import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import time

from benchmarks.figures import Figure, best_of, milliseconds
from benchmarks.workloads import horde_workload
from debugger.formats.saving import save_document
from debugger.model.document.document import Document
from debugger.model.document.match import Match
from debugger.model.engine.engine import schedule_of
from debugger.model.engine.schedule import baked


def figures() -> list[Figure]:
    # As pip does on installing, and as it did for the baselines' libraries.
    for package in ("debugger", "benchmarks"):
        compileall.compile_dir(Path(__file__).parent.parent / package, quiet=1)
    with TemporaryDirectory() as folder:
        paths = {times: Path(folder, f"horde-{times}.match.json") for times in (1, 10)}
        for times, path in paths.items():
            save_document(Document(horde_workload(times)), path)
        written = Path(folder, "horde-written.match.json")
        save_document(Document(baked(schedule_of(horde_workload()))), written)
        runs = [_against_simpy("horde", paths[1]), _against_simpy("horde written out", written)]
        return [*runs, *_scaling(paths, folder), *_launches(paths[1], folder)]


def _python(*arguments: object, home: str = "") -> str:
    environment = {**os.environ, "MATCHSCOPE_HOME": home}
    command = [sys.executable, "-m", *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True, env=environment).stdout


def _against_simpy(name: str, path: Path) -> Figure:
    commands = ("debugger", "run", path, "--json"), ("benchmarks.simpy_model", path)
    ours, theirs = (json.loads(_python(*command)) for command in commands)
    if not theirs.items() <= {**ours["loot"], **ours["pool"]}.items():
        raise SystemExit(f"The SimPy model is not fair: it gives {theirs}, and Matchscope {ours['pool']}")
    # Taken in turns, so that a busy spell slows both.
    rounds = [
        [milliseconds(lambda command=command: _python(*command)) for command in commands] for _ in range(3)
    ]
    our_time, their_time = map(min, zip(*rounds, strict=True))
    return Figure(f"`matchscope run` on {name}", our_time, "a SimPy model of its loot", their_time, 1 / 4)


def simpy_milliseconds(match: Match) -> float:
    """How long the SimPy model takes over this match, in a process of its own."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "a.match.json")
        save_document(Document(match), path)
        return best_of(2, lambda: _python("benchmarks.simpy_model", path))


def _probe(*arguments: object, home: str) -> dict[str, float]:
    started = time()
    result = json.loads(_python("benchmarks.probe", *arguments, home=home))
    return {**result, "milliseconds": (result["finished"] - started) * 1000}


def _scaling(paths: dict[int, Path], home: str) -> list[Figure]:
    one, ten = (_probe("open", path, home=home) for path in paths.values())
    found = [Figure("Opening ten times horde", ten["milliseconds"], "opening horde", one["milliseconds"], 12)]
    if one["megabytes"]:
        found.append(Figure("Peak memory, horde", one["megabytes"], "the budget", 300, 1, "MB"))
        found.append(Figure("Peak memory, ten times horde", ten["megabytes"], "the budget", 1024, 1, "MB"))
    return found


def _launches(horde: Path, home: str) -> list[Figure]:
    starts = ("launch",), ("open", horde), ("bare",)
    rounds = [[_probe(*start, home=home)["milliseconds"] for start in starts] for _ in range(7)]
    sample, large, bare = map(min, zip(*rounds, strict=True))
    return [
        Figure("Launch to first paint", sample, "a bare pyqtgraph window", bare, 1.5),
        Figure("Opening horde to its first full paint", large, "a bare pyqtgraph window", bare, 3),
    ]
