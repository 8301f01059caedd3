"""The chain and streak processors among an experience's components."""

from msgspec import Struct

from debugger.formats.unreal.assets.properties import Unread, tag_in
from debugger.formats.unreal.classes import Blueprint
from debugger.formats.unreal.experiences import Contents
from debugger.formats.unreal.findings import Findings
from debugger.formats.unreal.graphs.values import is_number
from debugger.model.basics.limits import MAX_ACCOLADES, MAX_NUMBER, MAX_SECONDS
from debugger.model.basics.tags import same_tag, tag_fault
from debugger.model.document.flow_rules import ChainRules
from debugger.model.document.inputs import ELIMINATION_CHANNEL
from debugger.model.document.origin import CHAIN_LIMIT, CHAIN_TAGS, STREAK_TAGS, Source

STOCK_LIMIT = ChainRules().chain_time_limit
_CHAIN_MAPS = ("ElimChainTags", "EliminationChainTags")
_STREAK_MAPS = ("ElimStreakTags", "EliminationStreakTags")


class Processors(Struct):
    chain_time_limit: float = STOCK_LIMIT
    chain_class: str = ""
    chain_tags: dict[int, str] = {}
    streak_tags: dict[int, str] = {}
    sources: list[Source] = []


def read_processors(contents: Contents, findings: Findings) -> Processors:
    """A processor is known by its properties, or else by its C++ class."""
    read = Processors()
    chains = _first(contents, (*_CHAIN_MAPS, CHAIN_LIMIT), "ChainProcessor", findings)
    streaks = _first(contents, _STREAK_MAPS, "StreakProcessor", findings)
    if chains is None:
        findings.assume("No chain processor was found among the components, so no chain earns an accolade.")
    else:
        read.chain_class = chains.base.name if chains.base.is_native else ""
        read.chain_tags = _map(chains, _CHAIN_MAPS, CHAIN_TAGS, read, findings)
        _read_limit(chains, read, findings)
    if streaks is not None:
        read.streak_tags = _map(streaks, _STREAK_MAPS, STREAK_TAGS, read, findings)
    return read


def _first(
    contents: Contents, properties: tuple[str, ...], base: str, findings: Findings
) -> Blueprint | None:
    found = [
        component
        for component in contents.components
        if component.base.name.endswith(base) or any(map(component.holder_of, properties))
    ]
    for other in found[1:]:
        findings.could_not_read(f"{other.name} is a second {base}; only {found[0].name} is used.")
    return next(iter(found), None)


def _read_limit(processor: Blueprint, read: Processors, findings: Findings) -> None:
    holder = processor.holder_of(CHAIN_LIMIT)
    stored = processor.default(CHAIN_LIMIT)
    if holder is not None and is_number(stored) and 0 <= stored <= MAX_SECONDS:
        read.chain_time_limit = float(stored)
        place = (
            CHAIN_LIMIT
            if holder is processor.layers[0]
            else f"{CHAIN_LIMIT}, inherited from {holder.package.name}"
        )
    else:
        place = f"{CHAIN_LIMIT}, which it leaves to C++"
        cause = "does not store it" if holder is None else "stores a value that cannot be used"
        findings.assume(
            f"{CHAIN_LIMIT} is Lyra's {STOCK_LIMIT} s, as {processor.name} {cause}. Your C++ may differ."
        )
    read.sources.append(Source(CHAIN_LIMIT, processor.asset, place))


def _map(
    processor: Blueprint, names: tuple[str, ...], part: str, read: Processors, findings: Findings
) -> dict[int, str]:
    name = next(filter(processor.holder_of, names), names[0])
    stored = processor.default_map(name)
    holder = processor.holder_of(name)
    read.sources.append(Source(part, processor.asset if holder is None else holder.package.name, name))
    if isinstance(stored, Unread):
        findings.could_not_read(f"{name} of {processor.asset} is damaged or of an unknown layout.")
        return {}
    tags = {count: tag_in(value) or "" for count, value in sorted(stored.items())}
    usable = {count: tag for count, tag in tags.items() if 1 <= count <= MAX_NUMBER and _is_accolade(tag)}
    usable = dict(list(usable.items())[:MAX_ACCOLADES])
    if len(usable) < len(tags):
        findings.could_not_read(f"{name} of {processor.asset} has entries with no valid count or tag.")
    return usable


def _is_accolade(tag: str) -> bool:
    return not tag_fault(tag) and not same_tag(tag, ELIMINATION_CHANNEL)
