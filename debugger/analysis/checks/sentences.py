"""Breakpoints and expectations in words. `spell` may shorten tags for a narrow list."""

from collections.abc import Callable

from debugger.analysis.describe import Spell, describe_state
from debugger.analysis.systems.registry import system_with
from debugger.model.basics.wording import clock, counted, seconds
from debugger.model.document.checks import (
    AccoladeCount,
    Breakpoint,
    Condition,
    ExpectAlways,
    ExpectAt,
    Expectation,
    ExpectNeverAfter,
    ExpectOrder,
    ExpectTimes,
    ExpectWithin,
    PoolCount,
    ProblemBreak,
)
from debugger.model.document.conditions import Compare, PhaseIs


def describe_breakpoint(point: Breakpoint, spell: Spell = str) -> str:
    if not isinstance(point, ProblemBreak):
        return system_with(point).breakpoint_line(point, spell)
    return f"The problem {point.code}" if point.code else "Any problem"


def describe_expectation(
    expectation: Expectation, spell: Spell = str, when: Callable[[float], str] = clock
) -> str:
    """`when` words a time of the match."""
    if isinstance(expectation, ExpectOrder):
        return "In order: " + ", then ".join(describe_condition(s, spell, True) for s in expectation.steps)
    happens = describe_condition(expectation.that, spell, True)
    if isinstance(expectation, ExpectTimes):
        return f"At most {counted(expectation.at_most, 'time')}: {happens}"
    if isinstance(expectation, ExpectWithin):
        start = describe_condition(expectation.of, spell, True)
        return f"Within {seconds(expectation.seconds)} of when {start}: {happens}"
    if isinstance(expectation, ExpectNeverAfter):
        return f"Never after {describe_condition(expectation.after, spell, True)}: {happens}"
    that = describe_condition(expectation.that, spell)
    if isinstance(expectation, ExpectAt):
        return f"At {'the end' if expectation.at is None else when(expectation.at)}: {that}"
    word = "Always" if isinstance(expectation, ExpectAlways) else "Never"
    return f"{word}{f' during {spell(expectation.during)}' if expectation.during else ''}: {that}"


def describe_condition(that: Condition, spell: Spell = str, as_step: bool = False) -> str:
    """Such as "Playing is active"; or with `as_step`, "Playing starts"."""
    if isinstance(that, PhaseIs) and as_step:
        return f"{spell(that.tag)}{' itself' * (that.match == 'exact')} {'starts' if that.active else 'ends'}"
    if isinstance(that, PhaseIs | Compare):
        return describe_state(that, spell)
    least = that.at_least
    most = that.at_most
    if least is None or most is None:
        amount = f"at most {most:,}" if least is None else f"at least {least:,}"
    else:
        amount = f"exactly {least:,}" if least == most else f"{least:,} to {most:,}"
    return f"{amount} {condition_subject(that, spell, (least if most is None else most) != 1)}"


def condition_subject(that: AccoladeCount | PoolCount, spell: Spell = str, plural: bool = True) -> str:
    """What a condition counts, such as "busy hosts"."""
    if isinstance(that, PoolCount):
        return f"{that.figure} host{'s' * plural}"
    return (spell(that.tag) if that.tag else "accolade" + "s" * plural) + (
        f" for {that.player}" if that.player else ""
    )
