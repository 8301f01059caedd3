"""Adding, renaming, re-parenting and deleting tags, with everything that mentions them."""

from msgspec.structs import replace

from debugger.editing.presets import renaming
from debugger.editing.references import following
from debugger.model.basics.errors import InputError
from debugger.model.basics.tags import leaf_of, matches, same_tag, tag_path
from debugger.model.document.conditions import PhaseIs
from debugger.model.document.document import Document
from debugger.model.document.flow_rules import PHASE_TRIGGERS, Observer, Phase
from debugger.model.document.inputs import EndPhase, Input, StartPhase
from debugger.model.document.match import Match, phase_spellings, with_value_at
from debugger.model.document.validation import check_tag

PHASES = ("match", "phases", "tags")
USUAL_ROOT = "GamePhase"


def root_of(match: Match) -> str:
    """The tag under which a new phase most likely belongs."""
    first = next(iter(phase_spellings(match).values()), USUAL_ROOT)
    return first.partition(".")[0] if "." in first else USUAL_ROOT


def place_of(match: Match, tag: str) -> int | None:
    """Its place among the declared phases, if it is one."""
    return next((place for place, phase in enumerate(match.phases.tags) if same_tag(phase.tag, tag)), None)


def add_phase(document: Document, tag: str) -> Document:
    """Declare it after its nearest relatives, so that the list reads like the tree."""
    check_tag(tag)
    phases = document.match.phases.tags
    parent = tag.rpartition(".")[0]
    kin = [place for place, phase in enumerate(phases) if matches(phase.tag, parent)]
    place = kin[-1] + 1 if kin else len(phases)
    return with_value_at(document, PHASES, (*phases[:place], Phase(tag), *phases[place:]))


def rename_tag(document: Document, old: str, new: str) -> Document:
    """Rename a tag and all that lie under it, wherever the document mentions them."""
    check_tag(new)
    depth = len(tag_path(old))

    def renamed(tag: str) -> str:
        if not matches(tag, old):
            return tag
        check_tag(result := ".".join([new, *tag.split(".")[depth:]]))
        return result

    return following(document, renaming(document, "tag", renamed))


def reparent(document: Document, tag: str, parent: str) -> Document:
    """An empty `parent` makes it a root."""
    if parent and matches(parent, tag):
        raise InputError(f"{tag} cannot go under itself")
    return rename_tag(document, tag, f"{parent}.{leaf_of(tag)}" if parent else leaf_of(tag))


def delete_phase(document: Document, tag: str) -> Document:
    """Delete a tag, those under it, and the inputs and observers that make no sense without them."""
    match = document.match

    def gone(mention: str | None) -> bool:
        return mention is not None and matches(mention, tag)

    def kept(mention: str | None) -> str | None:
        return None if gone(mention) else mention

    fights = match.traffic.fights
    match = replace(
        match,
        traffic=replace(match.traffic, fights=fights and replace(fights, during=kept(fights.during))),
        inputs=_all_without(match.inputs, tag),
        lives=replace(match.lives, respawn_on=kept(match.lives.respawn_on)),
        chains=replace(match.chains, during=kept(match.chains.during)),
        scoring=replace(
            match.scoring, during=kept(match.scoring.during), reset_on=kept(match.scoring.reset_on)
        ),
    )
    document = replace(document, match=match)
    observers = [_observer_without(observer, tag) for observer in match.observers]
    document = _keeping(document, ("observers",), observers)
    phases = [replace(phase, next=None) if gone(phase.next) else phase for phase in match.phases.tags]
    return _keeping(document, PHASES[1:], [None if gone(phase.tag) else phase for phase in phases])


def _keeping(
    document: Document, holder: tuple[str, ...], items: list[Phase | None] | list[Observer | None]
) -> Document:
    """Replace a list of the match by those of `items`, one for each old item, that are not None."""
    places: dict[str | int, int] = {}
    for old, item in enumerate(items):
        if item is not None:
            places[old] = len(places)
    after = with_value_at(document, ("match", *holder), tuple(item for item in items if item is not None))
    return following(document, after, holder, places.get)


def _observer_without(observer: Observer, tag: str) -> Observer | None:
    """None if it could never fire again, or would have nothing left to do."""
    tests = [that for that in observer.conditions if isinstance(that, PhaseIs) and matches(that.tag, tag)]
    heard = observer.tag if observer.when in PHASE_TRIGGERS else None
    needs_it = any(mention and matches(mention, tag) for mention in (heard, observer.during))
    if needs_it or any(that.active for that in tests):
        return None
    conditions = tuple(that for that in observer.conditions if that not in tests)
    left = replace(observer, conditions=conditions, do=_all_without(observer.do, tag))
    if not left.do or (left.when == "condition" and not conditions and left.during is None):
        return None
    return observer if left == observer else left


def _all_without(actions: tuple[Input, ...], tag: str) -> tuple[Input, ...]:
    return tuple(left for action in actions if (left := _without(action, tag)) is not None)


def _without(action: Input, tag: str) -> Input | None:
    if isinstance(action, StartPhase | EndPhase) and matches(action.tag, tag):
        return None
    if not isinstance(action, StartPhase):
        return action
    inner = ((nested, _without(nested.do, tag)) for nested in action.nested)
    left = replace(
        action,
        nested=tuple(replace(nested, do=do) for nested, do in inner if do is not None),
        on_ended=_all_without(action.on_ended, tag),
    )
    return action if left == action else left
