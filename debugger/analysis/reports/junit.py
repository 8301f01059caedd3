"""The result of `check` as JUnit XML: a suite for each match, with a case for errors and each expectation."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from msgspec.structs import replace

from debugger.analysis.checks.batch import UNREADABLE, Checked
from debugger.analysis.checks.problems.problem import Problem
from debugger.analysis.checks.problems.stated import expectation_of
from debugger.analysis.checks.sentences import describe_expectation
from debugger.model.basics.wording import clock, number
from debugger.model.document.checks import Severity

# XML has no way at all to write these.
_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# A date with any time after it, as in Unreal's `-backup-2026.03.09-20.00.00`, or seconds since 1970.
_TIMESTAMP = re.compile(
    r"(?:-backup)?[-_. ]?(?<!\d)"
    r"(?:20\d\d[-_.]?[01]\d[-_.]?[0-3]\d"
    r"(?:[-_.T ]?[0-2]\d[-_.:]?[0-5]\d(?:[-_.:]?[0-5]\d(?:[-_.:]\d{3})?)?Z?)?"
    r"|1\d{9}(?:\d{3})?)(?!\d)"
)
_COUNTS = {"tests": "testcase", "failures": "failure", "errors": "error"}


def problem_line(problem: Problem, rate: int) -> str:
    times = f" ({len(problem.places):,} times)" if problem.repeats else ""
    return f"{clock(problem.cursor.tick, rate)} {problem.severity} {problem.code}{times}: {problem.cause}"


def junit_xml(results: Iterable[Checked], failing: tuple[Severity, ...] = ("error",)) -> bytes:
    """A suite's name has no timestamp, so that a CI server can follow it from night to night."""
    root = Element("testsuites", name="matchscope")
    uses: Counter[str] = Counter()
    for result in results:
        name = replace(result, file=_TIMESTAMP.sub("", result.file)).name
        uses[name] += 1
        suite = SubElement(root, "testsuite", name=name if uses[name] == 1 else f"{name} ({uses[name]})")
        _fill(suite, result, failing)
        # The schema allows `skipped` on a suite, and not on the root.
        _count(suite, _COUNTS | {"skipped": "skipped"})
    _count(root, _COUNTS)
    indent(root)
    text = _UNWRITABLE.sub("\ufffd", tostring(root, "unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'.encode()


def _count(element: Element, counts: dict[str, str]) -> None:
    for attribute, child in counts.items():
        element.set(attribute, str(len(element.findall(f".//{child}"))))


def _fill(suite: Element, result: Checked, failing: Collection[Severity]) -> None:
    def case(name: str) -> Element:
        return SubElement(suite, "testcase", classname=suite.attrib["name"], name=name)

    properties = SubElement(suite, "properties")
    for name, value in {"file": result.file, "build": result.build, "started": result.started_at}.items():
        if value:
            SubElement(properties, "property", name=name, value=value)
    _add_problems(case("no errors"), result, failing)
    unfailing = [expectation_of(each) for each in result.problems if each.severity not in failing]
    for verdict in result.verdicts:
        expected = describe_expectation(verdict.expectation)
        # In seconds, as released: a CI server knows a test by its name.
        stated = case(describe_expectation(verdict.expectation, when=lambda at: f"{number(at, 4)} s"))
        if verdict.outcome == "failed" and verdict.expectation not in unfailing:
            failure = SubElement(stated, "failure", type="expectation-failed", message=verdict.actual)
            failure.text = f"Expected: {expected}\nActual: {verdict.actual}"
        elif verdict.outcome != "held":
            SubElement(stated, "skipped", message=verdict.actual)


def _add_problems(case: Element, result: Checked, failing: Collection[Severity]) -> None:
    if result.refusal:
        SubElement(case, "error", type=UNREADABLE, message=result.refusal).text = result.refusal
    shown = zip(result.problems, result.excerpts, strict=True)
    errors = [(each, lines) for each, lines in shown if each.severity in failing and not expectation_of(each)]
    if errors:
        first = errors[0][0]
        texts = [
            text
            for problem, lines in errors
            for text in (problem_line(problem, result.tick_rate), f"Likely fix: {problem.fix}", *lines)
        ]
        texts += [f"In {result.name}, build {result.build}"] if result.build else []
        SubElement(case, "failure", type=first.code, message=first.cause).text = "\n".join(texts)
    lesser = [
        problem_line(each, result.tick_rate) for each in result.problems if each.severity not in failing
    ]
    lesser += [f"Not checked: {each}" for each in result.unchecked or ()]
    if lesser:
        SubElement(case, "system-out").text = "\n".join(lesser)
