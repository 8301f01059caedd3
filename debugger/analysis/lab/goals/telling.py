"""An answer in words, and as JSON."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from debugger.analysis.lab.goals.solving import Answer, Part
from debugger.analysis.lab.goals.stating import MeasuredGoal
from debugger.analysis.lab.goals.trial import Trial
from debugger.analysis.lab.population import assumptions_of
from debugger.analysis.lab.sweep import figure_tree
from debugger.analysis.lab.variations import amount_of
from debugger.model.basics.wording import counted, joined
from debugger.model.document.tunables import find_tunable

_MOST_RANGES = 4


def verdict(answer: Answer) -> str:
    """One sentence."""
    trial = answer.trial
    count = len(trial.targets)
    goals = {1: "the goal", 2: "both goals"}.get(count, f"all {count} goals")
    if answer.is_met:
        return f"These values meet {goals}." if trial.changed else f"Nothing need change to meet {goals}."
    nearest = "This is the nearest compromise." if trial.changed else "No change comes nearer."
    return f"No values that were tried meet {goals}. {nearest}"


def conflict_lines(answer: Answer) -> Iterator[str]:
    """Why not all goals can be met."""
    for part in answer.parts:
        for targets in part.conflicts:
            if targets[1:]:
                yield f"These conflict: {joined(target.text for target in targets)}."
            else:
                yield f"{targets[0].text} is out of reach. {_nearest(part, targets[0])}"


def value_text(trial: Trial, name: str, *values: float) -> str:
    """One value of a number, or the span of several, with its unit."""
    tunable = find_tunable(trial.members[0].match, name)
    ends = [amount_of(tunable, value) for value in sorted({min(values), max(values)})]
    span = " to ".join(ends)
    return span.replace(" s to ", " to ") if span.endswith(" s") else span


def change_line(trial: Trial, name: str) -> str:
    """Such as "ChainTimeLimit 5.7 s, was 4.5 s"."""
    now = f"{name} {value_text(trial, name, trial.values[name])}"
    if name not in trial.changed:
        return f"{now}, as it was"
    return f"{now}, was {value_text(trial, name, *trial.old_values(name))}"


def range_line(answer: Answer, part: Part, name: str) -> str:
    """What was tried of a number, and which of that would do while the other numbers stay."""
    trial = answer.trial
    values = part.table.axes[name]
    tried = f"Tried {counted(len(values), 'value')}, {value_text(trial, name, *values)}."
    ranges = part.ranges(name)
    widest = sorted(sorted(ranges, key=lambda ends: ends[0] - ends[1])[:_MOST_RANGES])
    texts = [value_text(trial, name, *ends) for ends in widest]
    if len(ranges) > len(widest):
        texts.append(counted(len(ranges) - len(widest), "narrower range"))
    return f"{tried} Its goals hold for {joined(texts)}." if ranges else tried


def answer_tree(answer: Answer) -> dict[str, Any]:
    """What `matchscope goals --json` prints."""
    trial = answer.trial
    return {
        "met": answer.is_met,
        "values": trial.values,
        "ranges": {
            name: [list(ends) for ends in part.ranges(name)]
            for part in answer.parts
            for name in part.table.axes
        },
        "goals": [_goal_tree(trial, target) for target in trial.targets],
        "conflicts": [
            [trial.targets.index(target) for target in targets]
            for part in answer.parts
            for targets in part.conflicts
        ],
        "matches": len(trial.members),
        "generated": sum(member.is_generated for member in trial.members),
        "assumptions": assumptions_of(trial.members, trial.caveats),
    }


def _goal_tree(trial: Trial, target: MeasuredGoal) -> dict[str, Any]:
    return {
        "goal": target.text,
        "figure": target.measure.key,
        "met": trial.is_met(target),
        "before": figure_tree(target.measure.over(trial.before)),
        "after": figure_tree(target.measure.over(trial.after)),
    }


def _nearest(part: Part, target: MeasuredGoal) -> str:
    figures = np.ravel(part.table.figures[target.measure.key])
    figures = figures[~np.isnan(figures)]
    if not len(figures):
        return "It is a share of nothing here."
    nearest = target.measure.text(figures[target.miss(figures).argmin()])
    if np.ptp(figures) == 0:
        return f"It is {nearest}, and nothing that was varied moves it: vary another number."
    return f"The nearest is {nearest}."
