"""What a match must satisfy beyond its fields' types and ranges."""

from collections.abc import Generator, Iterable, Iterator, Sequence

from msgspec.structs import astuple

from debugger.model.basics.errors import InputError
from debugger.model.basics.limits import (
    MAX_ACCOLADES,
    MAX_DROPS,
    MAX_GENERATED_AGENTS,
    MAX_GENERATED_CONTENT,
    MAX_GENERATED_KILLS,
    MAX_PLAYERS,
    MAX_SECONDS,
)
from debugger.model.basics.tags import same_tag, tag_fault, tag_path
from debugger.model.basics.work import finish, in_slices
from debugger.model.document.fields import Quaternion
from debugger.model.document.flow_rules import Observer
from debugger.model.document.inputs import (
    ELIMINATION_CHANNEL,
    PLAYER_KIND,
    AgentChange,
    Elimination,
    EndPhase,
    Input,
    SetValue,
    StartPhase,
)
from debugger.model.document.loot_rules import MULTIPLIED, LootAsset, multiplier_name
from debugger.model.document.match import Match, players_in, same_cast
from debugger.model.document.traffic import WAVE_STATES, agent_count, kill_count
from debugger.model.document.tunables import find_tunable, tunables


def check_match(match: Match, known_good: Match | None = None) -> None:
    """Raise an InputError that names the first fault's place, as a path in the match file."""
    finish(checking_match(match, known_good))


def checking_match(match: Match, known_good: Match | None = None) -> Generator[None, None, None]:
    _check_rules(match)
    for places in in_slices(unchecked_places(match, known_good)):
        for place in places:
            _check_input(match, match.inputs[place], f"inputs[{place}]", timed=True)
        yield
    if known_good is None or not same_cast(known_good, match):
        names = {*match.players, *players_in(observer.do for observer in match.observers)}
        for part in in_slices(match.inputs):
            names.update(players_in(part))
            yield
        if len(names) > MAX_PLAYERS:
            raise InputError(f"the match names more than the limit of {MAX_PLAYERS:,} players", "players")


def _check_rules(match: Match) -> None:
    for name in ("tags", "accolades"):
        if len(getattr(match.chains, name)) > MAX_ACCOLADES:
            raise InputError(f"there are more than the limit of {MAX_ACCOLADES:,}", f"chains.{name}")
    for place, tag in _rule_tags(match):
        check_tag(tag, place)
    _check_unique(
        (tag_path(p.tag) for p in match.phases.tags), [p.tag for p in match.phases.tags], "phases.tags"
    )
    accolades = [accolade.tag for accolade in match.chains.accolades]
    _check_unique(map(tag_path, accolades), accolades, "chains.accolades")
    _check_unique(match.players, list(match.players), "players")
    members = [player for players in match.scoring.teams.values() for player in players]
    _check_unique(members, members, "scoring.teams")
    for length, tag in match.chains.tags.items():
        if same_tag(tag, ELIMINATION_CHANNEL):
            raise InputError("an accolade cannot be the elimination message itself", f"chains.tags.{length}")
    for index, observer in enumerate(match.observers):
        _check_observer(match, observer, f"observers[{index}]")
    _check_loot(match)
    _check_traffic(match)
    _check_generated_loot(match)


def unchecked_places(match: Match, known_good: Match | None) -> Sequence[int]:
    """Of the inputs that are new, and those that may name a number which the new rules no longer have."""
    if known_good is None:
        return range(len(match.inputs))
    same_names = set(tunables(known_good)) <= set(tunables(match))
    if same_names and match.inputs is known_good.inputs:
        return []
    checked = set(map(id, known_good.inputs))
    naming = () if same_names else (SetValue, StartPhase)
    return [place for place, i in enumerate(match.inputs) if id(i) not in checked or type(i) in naming]


def check_tag(tag: str | None, place: str = "") -> None:
    if tag is not None and (fault := tag_fault(tag)):
        raise InputError(f"{tag[:200]!r} is not a valid tag: {fault}", place)


def _rule_tags(match: Match) -> Iterator[tuple[str, str | None]]:
    for index, phase in enumerate(match.phases.tags):
        yield f"phases.tags[{index}].tag", phase.tag
        yield f"phases.tags[{index}].next", phase.next
    for index, observer in enumerate(match.observers):
        yield f"observers[{index}].tag", observer.tag
        yield f"observers[{index}].during", observer.during
    for length, tag in match.chains.tags.items():
        yield f"chains.tags.{length}", tag
    for index, accolade in enumerate(match.chains.accolades):
        yield f"chains.accolades[{index}].tag", accolade.tag
        yield f"chains.accolades[{index}].family", accolade.family
    yield "chains.during", match.chains.during
    yield "scoring.during", match.scoring.during
    yield "scoring.reset_on", match.scoring.reset_on


def _check_unique(identities: Iterable[object], names: list[str], place: str) -> None:
    seen: set[object] = set()
    for identity, name in zip(identities, names, strict=True):
        if identity in seen:
            raise InputError(f"'{name}' is listed twice", place)
        seen.add(identity)


def _check_observer(match: Match, observer: Observer, place: str) -> None:
    needed, unwanted = ("count", "tag") if observer.when == "score" else ("tag", "count")
    if getattr(observer, needed) is None:
        raise InputError(f"a {observer.when} observer needs a '{needed}'", place)
    if getattr(observer, unwanted) is not None:
        raise InputError(f"a {observer.when} observer takes a '{needed}', not a '{unwanted}'", place)
    if observer.reason is not None and observer.when != "phase_end":
        raise InputError("only a phase_end observer has a 'reason'", place)
    if observer.do.muted:
        raise InputError("an observer's action cannot be muted", f"{place}.do")
    _check_input(match, observer.do, f"{place}.do", timed=False)


def _check_input(match: Match, action: Input, place: str, timed: bool) -> None:
    if timed != (action.at is not None):
        raise InputError(
            "an input needs a time, 'at'" if timed else "an action has no 'at' of its own", place
        )
    if isinstance(action, AgentChange):
        _check_rotation(action.rotation, f"{place}.rotation")
    elif isinstance(action, StartPhase | EndPhase):
        check_tag(action.tag, f"{place}.tag")
    elif isinstance(action, Elimination):
        for tag in (*action.instigator_tags, *action.context_tags):
            check_tag(tag, place)
    elif isinstance(action, SetValue):
        try:
            find_tunable(match, action.name).checked(action.value)
        except InputError as error:
            raise InputError(error.cause, place) from None
    if isinstance(action, StartPhase):
        for index, nested in enumerate(action.nested):
            check_tag(nested.cancelling, f"{place}.nested[{index}].cancelling")
            _check_input(match, nested.do, f"{place}.nested[{index}].do", timed=False)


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
    fights, sets = match.traffic.fights, match.traffic.waves
    if fights is not None and fights.end < fights.start:
        raise InputError("the fights end before they start", "traffic.fights")
    if fights is not None and kill_count(fights) > MAX_GENERATED_KILLS:
        cause = f"{kill_count(fights):,} eliminations are over the limit of {MAX_GENERATED_KILLS:,}"
        raise InputError(cause, "traffic.fights")
    if (agents := sum(map(agent_count, sets))) > MAX_GENERATED_AGENTS:
        raise InputError(f"{agents:,} agents are over the limit of {MAX_GENERATED_AGENTS:,}", "traffic.waves")
    for index, waves in enumerate(sets):
        if waves.start + (waves.count - 1) * waves.every + max(waves.life) + 1 > MAX_SECONDS:
            raise InputError(
                f"the waves go on past the limit of {MAX_SECONDS:,} s", f"traffic.waves[{index}]"
            )


def _check_generated_loot(match: Match) -> None:
    """A run would reach these limits too, but only after a long wait and gigabytes."""
    drops = content = 0
    for kind, state, count in _generated_changes(match):
        for entry in match.loot.drops.get(kind, ()):
            if entry.enable and entry.agent_behavior_state == state:
                drops += count
                content += count * _content_size(match.loot.assets.get(entry.asset))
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
