"""The result of `check` as JUnit XML: a suite for each match, with a case for errors and each expectation."""

import re
from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from msgspec import Struct

from debugger.analysis.checks.expectations import Verdict
from debugger.analysis.checks.problems.problem import Problem
from debugger.analysis.checks.problems.stated import expectation_of
from debugger.analysis.checks.sentences import describe_expectation
from debugger.model.basics.wording import clock

# XML has no way at all to write these.
_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Checked(Struct, frozen=True):
    """One match, or one file that could not be read."""

    file: str
    # From 1, among the `total` in its file.
    number: int = 1
    total: int = 1
    tick_rate: int = 1
    problems: list[Problem] = []
    verdicts: list[Verdict] = []
    refusal: str = ""
    assumptions: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.file if self.total == 1 else f"{self.file}, match {self.number}"


def problem_line(problem: Problem, rate: int) -> str:
    times = f" ({len(problem.places):,} times)" if problem.repeats else ""
    return f"{clock(problem.cursor.tick, rate)} {problem.severity} {problem.code}{times}: {problem.cause}"


def junit_xml(results: Iterable[Checked]) -> bytes:
    root = Element("testsuites", name="matchscope")
    for result in results:
        _add_suite(root, result)
    for element in (root, *root):
        for count, child in (
            ("tests", "testcase"),
            ("failures", "failure"),
            ("errors", "error"),
            ("skipped",) * 2,
        ):
            element.set(count, str(len(element.findall(f".//{child}"))))
    indent(root)
    text = _UNWRITABLE.sub("\ufffd", tostring(root, "unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'.encode()


def _add_suite(root: Element, result: Checked) -> None:
    suite = SubElement(root, "testsuite", name=result.name)

    def case(name: str) -> Element:
        return SubElement(suite, "testcase", classname=result.name, name=name)

    rules = case("no errors")
    if result.refusal:
        SubElement(rules, "error", type="bad-input", message=result.refusal).text = result.refusal
    errors = [p for p in result.problems if p.severity == "error" and expectation_of(p) is None]
    if errors:
        failure = SubElement(rules, "failure", type=errors[0].code, message=errors[0].cause)
        failure.text = "\n".join(f"{problem_line(p, result.tick_rate)}\nLikely fix: {p.fix}" for p in errors)
    if lesser := [problem_line(p, result.tick_rate) for p in result.problems if p.severity != "error"]:
        SubElement(rules, "system-out").text = "\n".join(lesser)
    for verdict in result.verdicts:
        expected = describe_expectation(verdict.expectation)
        stated = case(expected)
        if verdict.outcome == "failed":
            failure = SubElement(stated, "failure", type="expectation-failed", message=verdict.actual)
            failure.text = f"Expected: {expected}\nActual: {verdict.actual}"
        elif verdict.outcome == "skipped":
            SubElement(stated, "skipped", message=verdict.actual)
