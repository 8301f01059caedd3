"""Inputs placed on their ticks, ready for a stage."""

from msgspec import Struct

from debugger.model.document.inputs import Input

# A command's slot orders it within its tick, across both stages.
REMOVAL_SLOT = 0
TIMER_SLOT = 1
FIRST_WRITTEN_SLOT = 2
GENERATED_KILL_SLOT = 1 << 28
GENERATED_AGENT_SLOT = GENERATED_KILL_SLOT + 1
LOOT_STEP_SLOT = GENERATED_KILL_SLOT + 2

# Later than any tick of any match.
NEVER = 1 << 62


class Command(Struct, frozen=True, gc=False):
    tick: int
    slot: int
    key: int
    action: Input
    # The flow event that passed this on to the loot stage.
    cause: int | None = None
