"""Checks many files, on all cores when that is quicker, and groups their matches by what went wrong."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent import futures
from functools import partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from debugger.analysis.checks.expectations import Verdict
from debugger.analysis.checks.peers import comparing_peers
from debugger.analysis.checks.problems.finding import finding, ranked, running_case, with_own_severity
from debugger.analysis.checks.problems.problem import SEVERITIES, Problem, verdict_line
from debugger.analysis.checks.problems.stated import peer_problem
from debugger.analysis.lab.workers import WORKER_DIED, Workers, core_count, work_on
from debugger.analysis.logs.audit import Unchecked
from debugger.analysis.reports.excerpts import excerpts
from debugger.formats.importing import NO_OPTIONS, Found, ImportOptions
from debugger.formats.opening import pick, read_matches
from debugger.model.basics.errors import InputError, refusing_without_memory
from debugger.model.basics.wording import counted
from debugger.model.basics.work import WAITING, Work, quietly
from debugger.model.document.checks import Severity
from debugger.model.document.observed import Observed

UNREADABLE = "bad-input"
_MOST_FILES_PER_TASK = 25
_TASKS_PER_CORE = 8
_POLL_SECONDS = 0.001
# A code, a severity and a title.
Fault = tuple[str, Severity, str]


class Checked(Struct, frozen=True):
    """One match, or one file that could not be read. It is small, so that a night's worth can be kept."""

    file: str
    # From 1, among the `total` in its file.
    number: int = 1
    total: int = 1
    tick_rate: int = 1
    problems: list[Problem] = []
    verdicts: list[Verdict] = []
    refusal: str = ""
    assumptions: tuple[str, ...] = ()
    # As a `Case` has it.
    unchecked: list[Unchecked] | None = None
    # The log's lines for each problem.
    excerpts: list[list[str]] = []
    title: str = ""
    seconds: float = 0.0
    started_at: str = ""
    build: str = ""

    @property
    def name(self) -> str:
        return self.file if self.total == 1 else f"{self.file}, match {self.number}"

    @property
    def verdict(self) -> str:
        return self.refusal or verdict_line(self.problems, self.unchecked, ", ")

    @property
    def faults(self) -> list[Fault]:
        """Its errors and warnings, each kind once; or that it could not be checked at all."""
        if self.refusal:
            return [(UNREADABLE, "error", "Could not be checked")]
        grave = (each for each in self.problems if each.severity != "note")
        return list(dict.fromkeys((each.code, each.severity, each.title) for each in grave))

    @property
    def has_fault(self) -> bool:
        return bool(self.faults)


Take = Callable[[Checked], None]


class Group(Struct, frozen=True):
    """The matches that have one fault."""

    code: str
    severity: Severity
    title: str
    matches: list[Checked]


class Checker(Struct, frozen=True):
    """How to read and check each file."""

    options: ImportOptions = NO_OPTIONS
    # Only this match of each file, from 1.
    number: int | None = None
    with_peers: bool = False
    # In place of the rules' own.
    slack: float | None = None

    def checking(self, paths: Sequence[Path]) -> Work[list[Checked]]:
        """Check some files and return their results, as a worker process does."""
        results: list[Checked] = []
        yield from checking_here(self, paths, results.append)
        return results

    def checking_file(self, path: Path, take: Take) -> Work[None]:
        """A bad file is one result among the others, so that it does not hide them."""
        try:
            found = read_matches(path, replace(self.options, match_number=self.number))
        except InputError as error:
            take(Checked(str(path), refusal=str(error.in_file(str(path)))))
        else:
            yield from self.checking_found(path, found, take)

    def checking_found(self, path: Path, found: list[Found], take: Take) -> Work[None]:
        """The matches of a file that has been read."""
        for number in range(1, len(found) + 1) if self.number is None else [self.number]:
            try:
                work = self._checking_match(path, pick(found, number, path), number, len(found))
                with refusing_without_memory():
                    result = yield from quietly(work)
            except InputError as error:
                result = Checked(str(path), number, len(found), refusal=str(error.in_file(str(path))))
            take(result)

    def _checking_match(self, path: Path, found: Found, number: int, total: int) -> Work[Checked]:
        document = found.document
        if self.slack is not None:
            document = replace(document, checks=replace(document.checks, slack=self.slack))
        case = yield from running_case(document)
        problems = yield from finding(case)
        recording = case.recording
        if self.with_peers and all(problem.code != "peers-desync" for problem in problems):
            peers = peer_problem(recording, (yield from comparing_peers(recording)))
            problems = ranked([*problems, with_own_severity(peers, document)])
        observed = document.observed or Observed()
        rate = recording.match.tick_rate
        return Checked(
            str(path),
            number,
            total,
            rate,
            problems,
            case.verdicts,
            assumptions=found.remarks,
            unchecked=case.unchecked,
            excerpts=excerpts(document, problems),
            title=observed.level or document.match.name,
            seconds=recording.last_tick / rate,
            started_at=observed.started_at,
            build=observed.build,
        )


def checking_here(checker: Checker, paths: Sequence[Path], take: Take) -> Work[None]:
    """Pass each result to `take`, in the order of the files."""
    for place, path in enumerate(paths):
        yield from checker.checking_file(path, take)
        yield (place + 1) / len(paths)


def checking_in_workers(checker: Checker, paths: Sequence[Path], take: Take) -> Work[None]:
    """As `checking_here`, with a process for each core."""
    size = min(_MOST_FILES_PER_TASK, math.ceil(len(paths) / (_TASKS_PER_CORE * core_count())))
    parts = [paths[start : start + size] for start in range(0, len(paths), size)]
    workers = Workers(len(parts))
    try:
        tasks = []
        for place, part in enumerate(parts):
            tasks.append(workers.submit(work_on, partial(checker.checking, part), place))
            yield None
        for place, task in enumerate(tasks):
            while not futures.wait([task], _POLL_SECONDS).done:
                yield WAITING
            for result in task.result() or ():
                take(result)
            yield (place + 1) / len(tasks)
    except futures.BrokenExecutor:
        raise InputError(WORKER_DIED) from None
    finally:
        workers.dismiss()


def total_bytes(paths: Iterable[Path]) -> int:
    """Of the files that are there; reading reports the others."""
    return sum(path.stat().st_size for path in paths if path.is_file())


def groups_of(results: Iterable[Checked]) -> list[Group]:
    """The gravest first, then the commonest. A match with two faults is in two groups."""
    groups: dict[Fault, Group] = {}
    for result in results:
        for fault in result.faults:
            groups.setdefault(fault, Group(*fault, [])).matches.append(result)
    return sorted(groups.values(), key=lambda group: (SEVERITIES.index(group.severity), -len(group.matches)))


def faultless_groups(results: Iterable[Checked]) -> dict[tuple[str, ...], list[Checked]]:
    """The matches with no fault, by what was not checked in them, the commonest first.

    Only those of which nothing was left out are clean.
    """
    groups: dict[tuple[str, ...], list[Checked]] = {}
    for result in results:
        if not result.has_fault:
            groups.setdefault(tuple(map(str, result.unchecked or ())), []).append(result)
    return dict(sorted(groups.items(), key=lambda group: -len(group[1])))


def summary_of(results: Sequence[Checked], between: str = "; ") -> str:
    """Such as "200 matches: 197 clean; PostGame starts again, 2; The game crashed, 1"."""
    faultless = faultless_groups(results)
    clean = len(faultless.pop((), []))
    partly = sum(map(len, faultless.values()))
    counts = [f"{clean:,} clean"] if clean or not partly else []
    counts += [f"{partly:,} with no problems in what was checked"] if partly else []
    faults = (f"{group.title}, {len(group.matches):,}" for group in groups_of(results))
    parts = filter(None, (", ".join(counts), *faults, overlap_of(results)))
    return f"{counted(len(results), 'match', 'matches')}: {between.join(parts)}"


def overlap_of(results: Iterable[Checked]) -> str:
    """Why the groups add up to more than the matches, if they do."""
    count = sum(len(result.faults) > 1 for result in results)
    if count == 1:
        return "1 match has several faults, and is counted under each"
    return f"{count:,} matches have several faults, and are counted under each" if count else ""


def unchecked_summary(results: Sequence[Checked]) -> str:
    """A line for each thing that was not checked, with the number of its matches; or nothing."""
    counts = Counter(str(each) for result in results for each in result.unchecked or ())
    lines = (f"  {text}, {count:,}" for text, count in counts.most_common())
    return "\n".join(("Not checked:", *lines)) if counts else ""
