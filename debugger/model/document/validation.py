"""What a match must satisfy beyond its fields' types and ranges."""

from collections.abc import Iterable, Iterator, Sequence
from typing import get_args

from msgspec import Struct
from msgspec.structs import astuple, replace

from debugger.model.basics.errors import InputError, suggestion
from debugger.model.basics.limits import (
    MAX_DROPS,
    MAX_GENERATED_AGENTS,
    MAX_GENERATED_CONTENT,
    MAX_GENERATED_KILLS,
    MAX_HEARD_DEATHS,
    MAX_PLAYERS,
    MAX_SECONDS,
)
from debugger.model.basics.tags import same_tag, tag_fault, tag_path
from debugger.model.document.conditions import ALIVE, SCORE
from debugger.model.document.fields import Quaternion
from debugger.model.document.flow_rules import Observer
from debugger.model.document.geometry import NO_ROTATION
from debugger.model.document.inputs import (
    ELIMINATION_CHANNEL,
    PLAYER_KIND,
    AgentChange,
    ChangeCounter,
    Elimination,
    EndPhase,
    Input,
    SendMessage,
    SetValue,
    StartPhase,
)
from debugger.model.document.loot_rules import MULTIPLIED, LootAsset, multiplier_name
from debugger.model.document.match import Match, normalised, players_in, players_named, same_cast
from debugger.model.document.shapes import Role
from debugger.model.document.traffic import WAVE_STATES, agent_count, kill_count
from debugger.model.document.tunables import find_tunable, tunables
from debugger.model.document.walk import Mention, holding, mentions, place_text

_CHECKED_ROLES: tuple[Role, ...] = ("tag", "counter", "quantity")
# Apart from its time, all that can be wrong with one of these lies in the fields that hold its mentions.
_ONLY_MENTIONING = {StartPhase, EndPhase, SendMessage, Elimination}


def check_match(match: Match, known_good: Match | None = None) -> None:
    """Raise an InputError that names the first fault's place, as a path in the match file."""
    _check_rules(match)
    _check_inputs(match, match.inputs, unchecked_places(match, known_good), "inputs")
    if known_good is None or not same_cast(known_good, match):
        check_player_count(
            len({*match.players, *players_in(match.observer_actions), *players_named(match.inputs)})
        )


def check_player_count(count: int) -> None:
    """Refuse a match of too many players."""
    if count > MAX_PLAYERS:
        raise InputError(f"the match names more than the limit of {MAX_PLAYERS:,} players", "players")


def _check_rules(match: Match) -> None:
    check_mentions(match, replace(match, inputs=()))
    phases = [phase.tag for phase in match.phases.tags]
    _check_unique(map(tag_path, phases), phases, "phases.tags")
    accolades = [accolade.tag for accolade in match.chains.accolades]
    _check_unique(map(tag_path, accolades), accolades, "chains.accolades")
    _check_unique(match.players, list(match.players), "players")
    members = [player for players in match.scoring.teams.values() for player in players]
    _check_unique(members, members, "scoring.teams")
    _check_counters(match)
    for index, observer in enumerate(match.observers):
        _check_observer(match, observer, f"observers[{index}]")
    if match.replay is not None:
        _check_inputs(match, match.replay.script, range(len(match.replay.script)), "replay.script")
    _check_loot(match)
    _check_traffic(match)
    _check_generated_loot(match)


def unchecked_places(match: Match, known_good: Match | None) -> Sequence[int]:
    """The places of the inputs that are new, or that may name a number or a counter that has gone."""
    if known_good is None or not match.inputs:
        return range(len(match.inputs))
    same_names = set(tunables(known_good)) <= set(tunables(match))
    same_names = same_names and known_good.counters.keys() <= match.counters.keys()
    if same_names and match.inputs is known_good.inputs:
        return []
    checked = set(map(id, known_good.inputs))
    naming = () if same_names else (SetValue, ChangeCounter, StartPhase)
    return [place for place, i in enumerate(match.inputs) if id(i) not in checked or type(i) in naming]


def check_mentions(match: Match, record: Struct, place: str = "") -> None:
    """Every tag in `record` must be valid, and every counter and quantity one that the match has."""
    quantities: set[str] = set()
    for wanted in _CHECKED_ROLES:
        for found in mentions(record, wanted):
            try:
                if wanted == "tag":
                    _check_tag_mention(found)
                elif wanted == "counter":
                    _check_counter(match, found)
                elif isinstance(found.value, str) and found.value not in match.counters:
                    quantities = quantities or set(quantity_names(normalised(match)))
                    _check_quantity(found.value, quantities)
            except InputError as error:
                raise InputError(
                    error.cause, f"{place}.{place_text(record, found.path)}".lstrip(".")
                ) from None


def _check_tag_mention(found: Mention) -> None:
    check_tag(found.value)
    # Listeners of eliminations would hear it, and a processor would feed itself.
    is_broadcast = isinstance(found.owner, SendMessage) or isinstance(found.path[-1], int)
    if found.shape.names == "accolade" and is_broadcast and same_tag(found.value, ELIMINATION_CHANNEL):
        raise InputError("an accolade cannot be the elimination message itself")


def _check_counter(match: Match, found: Mention) -> None:
    if found.value not in match.counters:
        hint = suggestion(found.value, match.counters) or "; declare it under 'counters'"
        raise InputError(f"this match has no counter named '{found.value}'{hint}")


def _check_quantity(name: str, known: set[str]) -> None:
    if name not in known:
        hint = suggestion(name, sorted(known)) or "; use a counter, Alive, Alive.TEAM or Score.NAME"
        raise InputError(f"this match has nothing named '{name}' to compare{hint}")


def quantity_names(match: Match) -> list[str]:
    """Every name that a `compare` condition can use."""
    teams = match.scoring.teams
    members = (player for players in teams.values() for player in players)
    scorers = dict.fromkeys((*teams, *match.players, *members))
    alive = (f"{ALIVE}.{team}" for team in teams)
    return [*match.counters, ALIVE, *alive, *(f"{SCORE}.{name}" for name in scorers)]


def _check_counters(match: Match) -> None:
    for name in match.counters:
        if name == ALIVE or name.startswith((f"{ALIVE}.", f"{SCORE}.")):
            raise InputError(f"'{name}' is what conditions call the living or a score; rename it", "counters")


def check_tag(tag: str | None, place: str = "") -> None:
    """Refuse a tag that is not valid. None passes."""
    if tag is not None and (fault := tag_fault(tag)):
        raise InputError(f"{tag[:200]!r} is not a valid tag: {fault}", place)


def _check_unique(identities: Iterable[object], names: list[str], place: str) -> None:
    seen: set[object] = set()
    for identity, name in zip(identities, names, strict=True):
        if identity in seen:
            raise InputError(f"'{name}' is listed twice", place)
        seen.add(identity)


def _check_observer(match: Match, observer: Observer, place: str) -> None:
    needed = {"score": "count", "condition": None, "agent_death": "kind"}.get(observer.when, "tag")
    which = f"{'an' if observer.when == 'agent_death' else 'a'} {observer.when} observer"
    if needed is not None and getattr(observer, needed) is None:
        raise InputError(f"{which} needs a '{needed}'", place)
    for unwanted in ("tag", "count", "kind"):
        if unwanted != needed and getattr(observer, unwanted) is not None:
            takes = f"takes a '{needed}', not a" if needed else "takes no"
            raise InputError(f"{which} {takes} '{unwanted}'", place)
    if observer.when == "condition" and not observer.conditions and observer.during is None:
        raise InputError("a condition observer needs an 'if' or a 'during'", place)
    if observer.reason is not None and observer.when != "phase_end":
        raise InputError("only a phase_end observer has a 'reason'", place)
    if observer.with_phase and observer.when != "phase_start":
        raise InputError("only a phase_start observer has 'with_phase'", place)
    _check_actions(match, observer.do, f"{place}.do")


def _check_actions(match: Match, actions: tuple[Input, ...], place: str) -> None:
    for index, action in enumerate(actions):
        if action.muted:
            raise InputError("an observer's or a callback's action cannot be muted", f"{place}[{index}]")
        _check_input(match, action, f"{place}[{index}]", timed=False)


def _check_inputs(match: Match, inputs: Sequence[Input], places: Iterable[int], holder: str) -> None:
    """A long list repeats itself, so tags and names that an earlier input had are not checked again."""
    readers = {kind: holding(kind, *_CHECKED_ROLES) for kind in get_args(Input)}
    checked: set[object] = set()
    for place in places:
        written = inputs[place]
        kind = type(written)
        # Most of a long match is kills and agents. A timed one with no tag or rotation cannot be wrong.
        if type(written) is Elimination:
            if not (written.at is None or written.instigator_tags or written.context_tags):
                continue
        elif type(written) is AgentChange and written.at is not None and written.rotation is NO_ROTATION:
            continue
        mentioned = readers[kind](written)
        if mentioned in checked and written.at is not None and kind in _ONLY_MENTIONING:
            continue
        try:
            _check_input(match, written, "", timed=True)
        except InputError as error:
            raise InputError(error.cause, f"{holder}[{place}]{error.place}") from None
        if mentioned not in checked:
            check_mentions(match, written, f"{holder}[{place}]")
            checked.add(mentioned)


def _check_input(match: Match, action: Input, place: str, timed: bool) -> None:
    if timed != (action.at is not None):
        raise InputError(
            "an input needs a time, 'at'" if timed else "an action has no 'at' of its own", place
        )
    if type(action) is AgentChange:
        if action.rotation is not NO_ROTATION:
            _check_rotation(action.rotation, f"{place}.rotation")
    elif type(action) is SetValue:
        try:
            find_tunable(match, action.name).checked(action.value)
        except InputError as error:
            raise InputError(error.cause, place) from None
    elif type(action) is ChangeCounter and action.to is not None and action.add != 1:
        raise InputError("a count takes 'add' or 'to', not both", place)
    elif type(action) is StartPhase:
        for index, nested in enumerate(action.nested):
            _check_input(match, nested.do, f"{place}.nested[{index}].do", timed=False)
        _check_actions(match, action.on_ended, f"{place}.on_ended")


def _check_rotation(rotation: Quaternion, place: str) -> None:
    x, y, z, w = rotation
    if abs(x * x + y * y + z * z + w * w - 1) > 0.01:
        raise InputError("a rotation must be a quaternion of length 1", place)


def _check_loot(match: Match) -> None:
    for kind, entries in match.loot.drops.items():
        for index, entry in enumerate(entries):
            place = f"loot.drops.{kind}[{index}]"
            _check_rotation(entry.transform.rotation, f"{place}.transform.rotation")
            _check_unique(
                map(multiplier_name, entry.multipliers), list(entry.multipliers), f"{place}.multipliers"
            )
            for name, factor in entry.multipliers.items():
                if factor < 0 and multiplier_name(name) in MULTIPLIED:
                    raise InputError(f"the multiplier {name} cannot be negative", f"{place}.multipliers")


def _check_traffic(match: Match) -> None:
    fights = match.traffic.fights
    sets = match.traffic.waves
    if fights is not None and fights.end < fights.start:
        raise InputError("the fights end before they start", "traffic.fights")
    if fights is not None and fights.during is not None and not match.traffic.follows_state:
        raise InputError(
            "fights keep to a phase only under version 2 of the generator", "traffic.fights.during"
        )
    if fights is not None and kill_count(fights) > MAX_GENERATED_KILLS:
        cause = f"{kill_count(fights):,} eliminations are over the limit of {MAX_GENERATED_KILLS:,}"
        raise InputError(cause, "traffic.fights")
    if (agents := sum(map(agent_count, sets))) > MAX_GENERATED_AGENTS:
        raise InputError(f"{agents:,} agents are over the limit of {MAX_GENERATED_AGENTS:,}", "traffic.waves")
    heard = {observer.kind.casefold() for observer in match.observers if observer.kind is not None}
    deaths = sum(agent_count(waves) for waves in sets if waves.kind.casefold() in heard)
    if deaths > MAX_HEARD_DEATHS:
        cause = f"{deaths:,} deaths that observers hear are over the limit of {MAX_HEARD_DEATHS:,}"
        raise InputError(cause, "traffic.waves")
    for index, waves in enumerate(sets):
        if waves.start + (waves.count - 1) * waves.every + max(waves.life) + 1 > MAX_SECONDS:
            raise InputError(
                f"the waves go on past the limit of {MAX_SECONDS:,} s", f"traffic.waves[{index}]"
            )


def _check_generated_loot(match: Match) -> None:
    """A run would reach these limits too, but only after a long wait and gigabytes."""
    drops = content = 0
    for kind, state, count in _generated_changes(match):
        for entry in match.loot.entries_of(kind):
            if entry.enable and entry.trigger == state:
                drops += count
                content += count * _content_size(match.loot.asset_named(entry.asset))
    if drops > MAX_DROPS:
        raise InputError(f"{drops:,} drops are over the limit of {MAX_DROPS:,}", "traffic")
    if content > MAX_GENERATED_CONTENT:
        cause = f"{content:,} actors, FX and sounds are over the limit of {MAX_GENERATED_CONTENT:,}"
        raise InputError(cause, "traffic")


def _generated_changes(match: Match) -> Iterator[tuple[str, str, int]]:
    """Each kind and state that the traffic puts agents in, and how often."""
    if match.traffic.fights is not None:
        yield PLAYER_KIND, "Dying", kill_count(match.traffic.fights)
    for waves in match.traffic.waves:
        for state in WAVE_STATES:
            yield waves.kind, state, agent_count(waves)


def _content_size(asset: LootAsset | None) -> int:
    lists = () if asset is None else astuple(asset.spawn)
    return sum(len(each.actors) + len(each.fx) + len(each.sounds) for each in lists if each.enable)
