"""The error for a run that passes one of its limits."""

from debugger.model.basics.errors import InputError
from debugger.model.basics.wording import clock_and_tick


def past_limit(limit: int, things: str, tick: int, rate: int) -> InputError:
    """Reads "5:00 (tick 9,000): the match passes the limit of 2,000,000 drops"."""
    return InputError(f"the match passes the limit of {limit:,} {things}", clock_and_tick(tick, rate))
