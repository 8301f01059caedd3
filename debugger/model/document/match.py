"""A match: rules and inputs, immutable. An edit makes a new one that shares the unchanged parts."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Sequence
from itertools import count
from operator import lt
from typing import Annotated, Any, TypeVar

from msgspec import Meta, Struct
from msgspec.structs import replace

from debugger.model.basics.limits import (
    MAX_COUNTERS,
    MAX_INPUTS,
    MAX_MATCH_SECONDS,
    MAX_NAME_LENGTH,
    MAX_OBSERVERS,
    MAX_PLAYERS,
)
from debugger.model.basics.passes import Gathering, Passes, Sifting
from debugger.model.basics.tags import TagPath, tag_path
from debugger.model.basics.ticks import nearest_tick
from debugger.model.basics.work import finish, in_slices
from debugger.model.document.fields import CounterName, Player, Saved, Whole, about
from debugger.model.document.flow_rules import (
    PHASE_TRIGGERS,
    ChainRules,
    Lives,
    Observer,
    PhaseRules,
    Scoring,
    StreakRules,
)
from debugger.model.document.inputs import (
    AgentChange,
    Elimination,
    Input,
    StartPhase,
    is_about_phases,
    with_nested,
)
from debugger.model.document.loot_rules import LootRules
from debugger.model.document.traffic import Traffic
from debugger.model.document.walk import FieldPath, holding, mentions

Rate = Annotated[int, Meta(ge=1, le=1000, extra={"unit": "Hz"})]
MatchTime = Annotated[float, Meta(ge=0, le=MAX_MATCH_SECONDS, extra={"unit": "s"})]
T = TypeVar("T")
_NAMING = Passes[Input, set[str], None]()
# Its state is the last id.
_RISING = Passes[Input, int, None]()
_SIFTING = Sifting[Input]()
_KILLS = Gathering[Input, Elimination]()


class Replay(Saved, frozen=True):
    """Says that a match is data, such as a log, under rules that came from elsewhere."""

    rules: Annotated[str, Meta(max_length=MAX_NAME_LENGTH), about("Rules", "Where they came from.")] = ""
    gives_phases: Annotated[
        bool,
        about(
            "Data gives the phases",
            "The inputs alone start and end phases. The rules' timers and observers say what should have.",
        ),
    ] = False
    script: Annotated[
        tuple[Input, ...],
        Meta(max_length=MAX_INPUTS),
        about("Script", "The rules' own inputs. They do not run, and the game may do each at any time."),
    ] = ()


class Match(Saved, frozen=True):
    name: Annotated[str, Meta(max_length=MAX_NAME_LENGTH), about("Name", "Shown in the title bar.")] = ""
    tick_rate: Annotated[Rate, about("Tick rate", "Ticks a second.")] = 30
    frame_rate: Annotated[
        Rate | None, about("Frame rate", "The game's frames a second, when ticks are finer than that.")
    ] = None
    clock_step: Annotated[
        MatchTime | None,
        about("Clock step", "Eliminations' times are known only to this, as with a clock of whole seconds."),
    ] = None
    seed: Annotated[int, Meta(ge=-(2**63), le=2**63 - 1), about("Seed", "Seeds traffic and rolls.")] = 0
    duration: Annotated[MatchTime | None, about("Duration", "None is 30 s past the last input or timer.")] = (
        None
    )
    players: Annotated[
        tuple[Player, ...], Meta(max_length=MAX_PLAYERS), about("Players", "One lane each.")
    ] = ()
    phases: PhaseRules = PhaseRules()
    observers: Annotated[tuple[Observer, ...], Meta(max_length=MAX_OBSERVERS)] = ()
    chains: ChainRules = ChainRules()
    streaks: StreakRules = StreakRules()
    scoring: Scoring = Scoring()
    lives: Lives = Lives()
    counters: Annotated[
        dict[CounterName, Whole],
        Meta(max_length=MAX_COUNTERS),
        about("Counters", "Whole numbers that actions change, with their starting values.", noun="counter"),
    ] = {}
    loot: LootRules = LootRules()
    traffic: Traffic = Traffic()
    replay: Annotated[Replay | None, about("Replay", "Data under other rules.", absent="own rules")] = None
    inputs: Annotated[tuple[Input, ...], Meta(max_length=MAX_INPUTS)] = ()

    @property
    def has_given_phases(self) -> bool:
        """The data says when phases start and end, so the rules' own would start each one twice."""
        return self.replay is not None and self.replay.gives_phases

    @property
    def ticks_per_frame(self) -> float:
        return max(1.0, self.tick_rate / (self.frame_rate or self.tick_rate))

    @property
    def observer_actions(self) -> list[Input]:
        return [action for observer in self.observers for action in observer.do]

    def tick_of(self, written: Input) -> int:
        return nearest_tick(written.at or 0.0, self.tick_rate)


def normalised(match: Match) -> Match:
    """The match with an id on every input and every named player in `players`. Loads and edits end here."""
    return finish(normalising(match))


def normalising(match: Match) -> Generator[None, None, Match]:
    """`normalised`, as work that can pause."""
    inputs = yield from _giving_ids(match.inputs)
    players = yield from _gathering_players(match)
    if inputs is match.inputs and players is match.players:
        return match
    return replace(match, inputs=inputs, players=players)


def same_cast(old: Match, new: Match) -> bool:
    """Whether `new` is sure to be normalised if `old` is, without looking at each input."""
    return old.inputs is new.inputs and old.players is new.players and old.observers is new.observers


def _giving_ids(inputs: tuple[Input, ...]) -> Generator[None, None, tuple[Input, ...]]:
    if (yield from _have_rising_ids(inputs)):
        return inputs
    ids: set[int] = set()
    for part in in_slices(inputs):
        ids.update([written.id for written in part])
        yield
    if len(ids) == len(inputs) and 0 not in ids:
        return inputs
    new_ids = count(max(ids) + 1)
    seen = {0}
    result = []
    for part in in_slices(inputs):
        for written in part:
            if written.id in seen:
                written = replace(written, id=next(new_ids))
            seen.add(written.id)
            result.append(written)
        yield
    return tuple(result)


def _have_rising_ids(inputs: tuple[Input, ...]) -> Generator[None, None, bool]:
    """Those of an import rise, which is a quicker proof that each has its own."""
    rising = _RISING.over(inputs, 0)
    for part in rising.slices():
        ids = [rising.state, *(written.id for written in part)]
        if not all(map(lt, ids, ids[1:])):
            return False
        rising.state = ids[-1]
        yield
    return True


def _gathering_players(match: Match) -> Generator[None, None, tuple[str, ...]]:
    """`players`, then other names in time order, instigator first."""
    known = set(match.players)
    strangers = (yield from _naming(match.inputs)) - known
    others = yield from _by_first_mention(match, strangers)
    new = tuple(
        name for name in dict.fromkeys(others + players_in(match.observer_actions)) if name not in known
    )
    return match.players + new if new else match.players


def _by_first_mention(match: Match, names: set[str]) -> Generator[None, None, list[str]]:
    # The tick of each one's first mention, and its place among the mentions as they are listed.
    firsts: dict[str, tuple[int, int]] = {}
    latest = 0
    places = count()
    for part in in_slices(match.inputs if names else ()):
        soonest = nearest_tick(min([written.at or 0.0 for written in part]), match.tick_rate)
        # In a long list in time order, nearly every part names only those who were named before it.
        is_settled = len(firsts) == len(names) and soonest >= latest
        named = set() if is_settled else names.intersection(players_in(part))
        if sought := {name for name in named if name not in firsts or firsts[name][0] > soonest}:
            for written in part:
                for name in filter(sought.__contains__, players_in((written,))):
                    mention = match.tick_of(written), next(places)
                    firsts[name] = min(mention, firsts.get(name, mention))
                    latest = max(latest, firsts[name][0])
        yield
    return sorted(firsts, key=firsts.__getitem__)


def players_named(roots: Sequence[Input]) -> set[str]:
    """Everyone whom `players_in` finds."""
    return finish(_naming(roots))


def _naming(roots: Sequence[Input]) -> Generator[None, None, set[str]]:
    naming = _NAMING.over(roots, set())
    for part in naming.slices():
        naming.state.update(players_in(part))
        yield
    return naming.state


def players_in(roots: Iterable[Input]) -> list[str]:
    """Each mention of a player in these actions and those nested in them."""
    return [
        name
        for root in roots
        if type(root) is not AgentChange
        for action in (with_nested(root) if type(root) is StartPhase else (root,))
        if type(action) is Elimination
        for name in (action.instigator, action.target)
        if name is not None
    ]


def phase_inputs(match: Match) -> Sequence[Input]:
    """Those that start or end a phase."""
    return _SIFTING.of(match.inputs, is_about_phases)


def written_kills(match: Match) -> Sequence[Elimination]:
    """The inputs that are eliminations, and not muted."""
    return _KILLS.of(
        match.inputs, lambda each: (each,) if type(each) is Elimination and not each.muted else ()
    )


def phase_spellings(match: Match) -> dict[TagPath, str]:
    """Every phase that the match declares or mentions, in the first spelling seen, rules before inputs."""
    spellings = {tag_path(phase.tag): phase.tag for phase in match.phases.tags}
    # A long list repeats itself, and only the first of its like can hold a first spelling.
    distinct: dict[object, Input] = {}
    for written in phase_inputs(match):
        distinct.setdefault(holding(type(written), "phase")(written), written)
    for path, tag, _, owner in mentions(replace(match, inputs=tuple(distinct.values())), "phase"):
        is_message = isinstance(owner, Observer) and path[-1] == "tag" and owner.when not in PHASE_TRIGGERS
        if not is_message:
            spellings.setdefault(tag_path(tag), tag)
    return spellings


def value_at(record: Any, path: FieldPath) -> Any:
    """Follow field names, indexes and map keys down from a record."""
    for step in path:
        record = getattr(record, str(step)) if isinstance(record, Struct) else record[step]
    return record


def with_value_at(record: T, path: FieldPath, value: Any) -> T:
    """A copy of `record` with the value at `path` replaced; all else is shared."""
    changed: Any = value
    if path:
        step = path[0]
        inner = with_value_at(value_at(record, (step,)), path[1:], value) if path[1:] else value
        if isinstance(record, Struct):
            changed = replace(record, **{str(step): inner})
        elif isinstance(record, dict):
            changed = {**record, step: inner}
        else:
            assert isinstance(record, tuple) and isinstance(step, int)
            items = list(record)
            items[step] = inner
            changed = tuple(items)
    result: T = changed
    return result
