"""Variants of the rules, and pinned numbers, kept in the file."""

from collections.abc import Callable

from msgspec.structs import replace

from debugger.model.basics.errors import InputError
from debugger.model.document.document import Document
from debugger.model.document.inputs import AgentChange, Elimination
from debugger.model.document.lab import MAX_PINNED, MAX_PRESETS, Preset
from debugger.model.document.match import Match, normalised
from debugger.model.document.shapes import Role
from debugger.model.document.traffic import Traffic
from debugger.model.document.tunables import ALWAYS_PINNED, tunables
from debugger.model.document.validation import check_match
from debugger.model.document.walk import rewritten
from debugger.model.engine.engine import tuned

# These say which play it is, and a variant keeps every other field of the match.
_OF_THE_PLAY = ("name", "tick_rate", "frame_rate", "clock_step", "seed", "inputs", "replay")
_RULES = [name for name in Match.__struct_fields__ if name not in _OF_THE_PLAY]


def with_variant(document: Document, name: str) -> Document:
    """The whole of the rules kept under `name`, in place of any variant of that name."""
    if not (name := name.strip()):
        raise InputError("a variant needs a name")
    variants = {variant.name: variant for variant in document.lab.presets}
    variants[name] = Preset(name, rules=_with_rules(Match(), document.match))
    if len(variants) > MAX_PRESETS:
        raise InputError(f"a file keeps at most {MAX_PRESETS} variants")
    return replace(document, lab=replace(document.lab, presets=tuple(variants.values())))


def without_variant(document: Document, name: str) -> Document:
    variants = tuple(variant for variant in document.lab.presets if variant.name != name)
    return replace(document, lab=replace(document.lab, presets=variants))


def under_variant(match: Match, variant: Preset) -> Match:
    """The same play under the variant's rules, or an InputError if its inputs cannot run under them."""
    if variant.rules is None:
        now = {tunable.name: tunable.value(match) for tunable in tunables(match)}
        # Numbers that the match no longer has are left out.
        return tuned(match, {name: new for name, new in variant.values.items() if now.get(name, new) != new})
    changed = replace(_with_rules(match, variant.rules), traffic=_unwritten(variant.rules.traffic, match))
    try:
        check_match(changed)
    except InputError as error:
        raise InputError(f"the variant {variant.name} does not fit this match: {error}") from None
    return normalised(changed)


def renaming(document: Document, role: Role, rename: Callable[[str], str]) -> Document:
    """The document with every name of this role renamed, also in its variants, which share its inputs."""
    document = rewritten(document, role, rename)
    variants = tuple(
        variant if variant.rules is None else replace(variant, rules=rewritten(variant.rules, role, rename))
        for variant in document.lab.presets
    )
    if variants == document.lab.presets:
        return document
    return replace(document, lab=replace(document.lab, presets=variants))


def with_pin(document: Document, name: str, pinned: bool) -> Document:
    """Pin a number to the tuning panel, or unpin it."""
    names = tuple(other for other in document.lab.pinned if other != name)
    if pinned and name not in ALWAYS_PINNED:
        names += (name,)
    if len(names) > MAX_PINNED:
        raise InputError(f"at most {MAX_PINNED} numbers can be pinned")
    return replace(document, lab=replace(document.lab, pinned=names))


def _with_rules(match: Match, rules: Match) -> Match:
    return replace(match, **{name: getattr(rules, name) for name in _RULES})


def _unwritten(traffic: Traffic, match: Match) -> Traffic:
    """Without the parts that the match has since turned into inputs, which would otherwise happen twice."""
    written = set(map(type, match.inputs))
    if match.traffic.fights is None and Elimination in written:
        traffic = replace(traffic, fights=None)
    if not match.traffic.waves and AgentChange in written:
        traffic = replace(traffic, waves=())
    return traffic
