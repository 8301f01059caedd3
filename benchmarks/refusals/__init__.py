"""How long `matchscope` takes to refuse a file that passes a limit, for the slowest such files known."""

import subprocess
import sys
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.figures import Figure
from benchmarks.refusals import logs, match_files, tables, tag_files
from benchmarks.refusals.case import Case

_BUDGET_MILLISECONDS = 5_000


def figures() -> Iterator[Figure]:
    for case in chain(match_files.cases(), tables.cases(), logs.cases(), tag_files.cases()):
        with TemporaryDirectory() as folder:
            path = Path(folder, case.file)
            case.write(path)
            taken = _milliseconds_to_refuse(path, case)
        yield Figure(f"Refusing {case.name}", taken, "the budget", _BUDGET_MILLISECONDS, 1)


def _milliseconds_to_refuse(path: Path, case: Case) -> float:
    started = perf_counter()
    command = [sys.executable, "-m", "debugger", "run", str(path), *case.flags]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 2 or case.words not in done.stderr:
        raise SystemExit(f"It was not refused for '{case.words}': status {done.returncode}, {done.stderr}")
    return (perf_counter() - started) * 1000
