"""How long `matchscope` takes to refuse a file that passes a limit, for the slowest such files known."""

import json
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime, timedelta
from functools import partial
from itertools import chain, product
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any, NamedTuple
from zlib import crc32

from benchmarks.figures import Figure
from benchmarks.refusals import logs, match_files, tables, tag_files
from benchmarks.refusals.case import Case
from debugger.formats.importing import MAX_MATCHES
from debugger.formats.tables.sheet import MAX_COLUMNS
from debugger.formats.tables.sources.records import MAX_JSON_RECORDS, MAX_JSON_VALUES
from debugger.formats.tables.sources.workbooks import MAX_WORKBOOK_CELLS
from debugger.formats.tags.declared import MAX_TAGS
from debugger.formats.tags.table_exports import MAX_EXPORTED_VALUES
from debugger.model.basics import limits
from debugger.model.basics.limits import MAX_INPUTS, MAX_OBSERVERS, MAX_PHASES, MAX_PLAYERS
from tests.formats.tables.builders import write_workbook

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
