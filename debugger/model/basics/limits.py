"""Limits far above real use, so that no file can hang a run or exhaust memory."""

MAX_SECONDS = 7 * 24 * 3600
# A match with no duration runs on for up to an hour, and its length and cursor can be saved.
MAX_MATCH_SECONDS = MAX_SECONDS + 3600
MAX_NUMBER = 1e9
MAX_PLAYERS = 1_000
MAX_INPUTS = 2_000_000
MAX_PHASES = 20_000
MAX_OBSERVERS = 1_000
MAX_ACCOLADES = 1_000
MAX_ACCOLADE_TAGS = 20
MAX_COUNTERS = 1_000
MAX_DROP_ENTRIES = 100
MAX_SPAWN_CONTENT = 100
MAX_WAVE_SETS = 100
MAX_PREWARM = 100_000
MAX_NAME_LENGTH = 1_024
MAX_TAG_SEGMENTS = 64
MAX_NESTING = 32
# Items in each list that an import keeps about its log or project. The importers keep far fewer.
MAX_REPORTED = 100_000

MAX_GENERATED_KILLS = 200_000
MAX_GENERATED_AGENTS = 990_000
MAX_GENERATED_CONTENT = 4_000_000
# Generated agents of the kinds whose deaths observers hear.
MAX_HEARD_DEATHS = 200_000

# Past these two the model drops the work and records that it did; past the others it refuses the match.
MAX_ACTIONS_PER_CAUSE = 100
MAX_PENDING_TIMERS = 10_000

MAX_FLOW_EVENTS = 1_000_000
# A step is work that leaves no event, such as testing a condition. This many count as one event.
STEPS_PER_EVENT = 3
MAX_DROPS = 2_000_000
MAX_SPAWNED_CONTENT = 10_000_000
MAX_TUNING_CHANGES = 10_000
