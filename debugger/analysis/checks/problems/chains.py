"""Chains that the game may score otherwise than a designer expects."""

from bisect import bisect_right
from operator import attrgetter

import numpy as np

from debugger.analysis.checks.problems.problem import Case, Findings, Problem
from debugger.model.basics.passes import Passes
from debugger.model.basics.ticks import exact
from debugger.model.basics.wording import number
from debugger.model.engine.flow.chains import ChainStepped
from debugger.model.engine.flow.events import PhaseBegan, PhaseEnded
from debugger.model.recording.recording import Cursor

# Its state is how many phase changes each player's last elimination came after.
_CROSSING = Passes[ChainStepped, dict[str | None, int], Problem]()
_NEARING = Passes[ChainStepped, None, Problem]()


def chains_across_phases(case: Case) -> Findings:
    """Chains that go on although a phase has started or ended since their last elimination."""
    flow = case.recording.flow
    changes = flow.events_of(PhaseBegan, PhaseEnded)
    step_places = np.flatnonzero(flow.are(ChainStepped))
    # How many steps come before each change.
    steps_before = step_places.searchsorted(np.flatnonzero(flow.are(PhaseBegan, PhaseEnded))).tolist()

    def changes_through(step: ChainStepped) -> object:
        count = bisect_right(changes, step.tick, key=attrgetter("tick"))
        return changes[:count], steps_before[:count]

    steps = flow.events_of(ChainStepped) if changes else []
    crossing = _CROSSING.over(steps, {}, reads_to=changes_through)
    for step in crossing:
        yield None
        if not step.counter:
            continue
        before = crossing.state.get(step.player, 0)
        crossing.state[step.player] = seen = bisect_right(steps_before, crossing.place)
        if step.outcome == "continued" and seen > before:
            change = changes[seen - 1]
            assert isinstance(change, PhaseBegan | PhaseEnded)
            crossing.results.append(_crossed(step, change))
    yield from crossing.results


def _crossed(step: ChainStepped, change: PhaseBegan | PhaseEnded) -> Problem:
    return Problem(
        "chain-crosses-phase",
        "note",
        (),
        Cursor(step.tick, step.key),
        "A chain crosses a phase change",
        f"{step.player}'s chain reaches {step.counter} although {change.tag} "
        f"{'started' if isinstance(change, PhaseBegan) else 'ended'} since the elimination before.",
        "If chains should end with a phase, clear the processor's history when it changes. "
        "This needs game code.",
        "A chain stays within one phase.",
    )


def chains_near_limit(case: Case) -> Findings:
    """Gaps so near ChainTimeLimit that one frame, or the data's coarse clock, decides them."""
    match = case.recording.match
    if match.clock_step:
        yield from _undecided_by_clock(case, match.clock_step)
        return
    rate = match.tick_rate
    frame = match.ticks_per_frame
    limits: dict[float, float] = {}
    nearing = _NEARING.over(case.recording.flow.events_of(ChainStepped), None, (rate, frame))
    for step in nearing:
        if step.limit not in limits:
            limits[step.limit] = float(exact(step.limit) * rate)
        if step.outcome in ("continued", "broken") and abs((step.gap or 0) - limits[step.limit]) <= frame:
            nearing.results.append(_decided_by_frame(step, rate))
        yield None
    yield from nearing.results


def _decided_by_frame(step: ChainStepped, rate: int) -> Problem:
    return Problem(
        "chain-near-limit",
        "note",
        (),
        Cursor(step.tick, step.key),
        "A chain is decided by one frame",
        f"{step.player}'s gap of {number((step.gap or 0) / rate)} s is within a frame of ChainTimeLimit "
        f"({number(step.limit)} s). Here the chain is {step.outcome}; the game could go either way.",
        "Do not rest a test on this elimination: move it a few frames from the limit.",
        "The chain's outcome does not hang on one frame.",
    )


def _undecided_by_clock(case: Case, clock_step: float) -> Findings:
    """A true gap is less than one step of the clock from the written one."""
    rate = case.recording.match.tick_rate
    for step in case.recording.flow.events_of(ChainStepped):
        gap = (step.gap or 0) / rate
        if step.outcome not in ("continued", "broken") or round(abs(gap - step.limit), 9) >= clock_step:
            yield None
            continue
        yield Problem(
            "chain-near-limit",
            "note",
            (),
            Cursor(step.tick, step.key),
            "The data's clock cannot decide a chain",
            f"The clock moves in steps of {number(clock_step)} s, so {step.player}'s gap of {number(gap)} s "
            f"may be anything from {number(max(0, gap - clock_step))} to {number(gap + clock_step)} s. "
            f"Here the chain is {step.outcome} under ChainTimeLimit ({number(step.limit)} s); "
            "the game could have gone either way.",
            "Export the times with their fractions of a second, or as ticks.",
            "The chain's outcome does not hang on the clock's rounding.",
        )
