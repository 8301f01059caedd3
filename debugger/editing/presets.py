"""Named sets of values, and pinned numbers, kept in the file."""

from msgspec.structs import replace

from debugger.model.basics.errors import InputError
from debugger.model.document.document import Document
from debugger.model.document.lab import MAX_PINNED, MAX_PRESETS, Preset
from debugger.model.document.match import Match
from debugger.model.document.tunables import (
    ALWAYS_PINNED,
    tunables,
)


def with_preset(document: Document, name: str) -> Document:
    """Every starting value kept under `name`, in place of any preset of that name."""
    if not (name := name.strip()):
        raise InputError("a preset needs a name")
    presets = {preset.name: preset for preset in document.lab.presets}
    presets[name] = Preset(name, {t.name: t.value(document.match) for t in tunables(document.match)})
    if len(presets) > MAX_PRESETS:
        raise InputError(f"a file keeps at most {MAX_PRESETS} presets")
    return replace(document, lab=replace(document.lab, presets=tuple(presets.values())))


def without_preset(document: Document, name: str) -> Document:
    presets = tuple(preset for preset in document.lab.presets if preset.name != name)
    return replace(document, lab=replace(document.lab, presets=presets))


def changes_of(preset: Preset, match: Match) -> dict[str, float]:
    """What applying it would change. Numbers that the match no longer has are left out."""
    now = {tunable.name: tunable.value(match) for tunable in tunables(match)}
    return {name: value for name, value in preset.values.items() if now.get(name, value) != value}


def with_pin(document: Document, name: str, pinned: bool) -> Document:
    names = tuple(other for other in document.lab.pinned if other != name)
    if pinned and name not in ALWAYS_PINNED:
        names += (name,)
    if len(names) > MAX_PINNED:
        raise InputError(f"at most {MAX_PINNED} numbers can be pinned")
    return replace(document, lab=replace(document.lab, pinned=names))
