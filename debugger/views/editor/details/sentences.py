"""What a row of the editor reads: words, with properties standing among them as fields."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from msgspec import Struct

from debugger.analysis.describe import describe_action, describe_observer
from debugger.editing.nouns import counted_items
from debugger.editing.properties import Property, child_of, key_of, parts_of, steps_in
from debugger.editing.typed import reads_as_clock, text_of
from debugger.model.basics.wording import clock, counted, number, without_root
from debugger.model.document import inputs
from debugger.model.document.conditions import PhaseIs
from debugger.model.document.flow_rules import Accolade, Observer, Phase
from debugger.model.document.loot_rules import LootAsset, LootEntry, LootSpawn, SpawnContent
from debugger.model.document.notes import Bookmark
from debugger.model.document.observed import Observed
from debugger.model.document.traffic import Fights, Waves, agent_count, kill_count

Piece = str | Property
# A row spells out this many of a list's actions or conditions, and counts the rest.
_MOST_IN_A_ROW = 3

ACTION_WORDS: dict[Any, str] = {
    inputs.StartPhase: "start",
    inputs.EndPhase: "end",
    inputs.Elimination: "elimination",
    inputs.AgentChange: "agent",
    inputs.SetValue: "set",
    inputs.ClaimLoot: "claim item",
    inputs.FlagHost: "flag host",
    inputs.SendMessage: "message",
    inputs.ChangeCounter: "count",
}
# What an empty field means, where "none" would not say.
_ABSENT: dict[str | int, str] = {
    "during": "any phase",
    "instigator": "the world",
    "life_span": "for ever",
    "name": "its tag",
}


def pieces_of(prop: Property, is_item: bool) -> list[Piece]:
    """An item of a list or a map has no label, so it says more in its row."""
    key: list[Piece] = [key_of(prop)] if is_item and prop.holder and prop.holder.key else []
    switch: list[Piece] = [prop] if prop.is_switchable else []
    if switch and prop.value is None:
        return [prop, "none"]
    if prop.shape.form == "numbers":
        return [*switch, *(piece for part in parts_of(prop) for piece in (part.title, part))]
    if prop.is_container:
        return [] if prop.shape.is_fixed else [*key, _contents(prop)]
    if len(prop.shape.records) > 1:
        return [prop, *_essentials(prop)] if is_item else [prop]
    if prop.shape.form == "record":
        return [*key, *switch, *_SENTENCES.get(type(prop.value), _switches)(prop)]
    if key and prop.shape.names == "accolade":
        return [*key, "awards", prop]
    return [*key, "starts at", prop] if key and prop.path[-2] == "counters" else [*key, prop]


def brief_pieces_of(prop: Property, phases_root: str) -> list[Piece] | None:
    """A shorter form of a row that does not fit, if it has one."""
    if isinstance(prop.value, Observer):
        sentence = describe_observer(prop.value, lambda tag: tag.removeprefix(f"{phases_root}."))
        return [f"{prop.value.name}: {sentence}" if prop.value.name else sentence]
    if prop.shape.form != "numbers" or prop.value is None:
        return None
    bare = [replace(part, shape=replace(part.shape, unit="")) for part in parts_of(prop)]
    return [prop, *bare] if prop.is_switchable else list(bare)


def kind_words(record_type: type[Struct]) -> str:
    """What a kind of record is called: its `label`, or else its saved type."""
    saved_type = str(record_type.__struct_config__.tag).replace("_", " ")
    return ACTION_WORDS.get(record_type) or str(getattr(record_type, "label", saved_type))


def choices_of(prop: Property) -> dict[Any, str]:
    """Each value of a drop-down with its words; empty for any other field."""
    if len(prop.shape.records) > 1:
        return {record: kind_words(record) for record in prop.shape.records}
    values = (None, *prop.shape.choices) if prop.shape.choices and prop.shape.optional else prop.shape.choices
    return {value: prop.shape.words_for(value) for value in values}


def shown_text(prop: Property, phases_root: str = "") -> str:
    """`phases_root` is left off every tag but a phase's own declaration."""
    if choices := choices_of(prop):
        return choices[type(prop.value) if prop.shape.records else prop.value]
    if prop.shape.form == "flag" or prop.is_switchable:
        return "on" if prop.value else "off"
    if prop.value is None:
        return prop.shape.absent or _ABSENT.get(prop.path[-1], "none")
    is_declaration = prop.path[1:3] == ("phases", "tags") and prop.path[-1] == "tag"
    if prop.shape.role == "tag" and not is_declaration and prop.value.startswith(f"{phases_root}."):
        return without_root(prop.value, 1)
    if reads_as_clock(prop):
        return clock(prop.value)
    return f"{text_of(prop)} {prop.shape.unit}".strip()


def _contents(holder: Property) -> str:
    if not holder.value:
        return "none yet"
    names = list(holder.value)[:20]
    if holder.path[-2] != "match" and isinstance(holder.value, tuple) and isinstance(names[0], str):
        return ", ".join(names)
    return counted_items(len(holder.value), holder)


def _essentials(prop: Property) -> list[Piece]:
    """The row of any kind of record: an action's sentence, or else each plain field that has been set."""
    if isinstance(prop.value, inputs.InputBase):
        return _action(prop)
    if isinstance(prop.value, PhaseIs):
        return _fill(prop, "|tag|" + ("itself" if prop.value.match == "exact" else "") + "|active")
    pieces: list[Piece] = []
    for field in (child_of(prop, step) for step in steps_in(prop)):
        if field.value != field.default and not field.is_container and not field.shape.records:
            is_number = field.shape.form in ("whole", "number")
            pieces += [field.title.lower(), field] if is_number else [field]
    return pieces


def _switches(prop: Property) -> list[Piece]:
    """A record of nothing but flags shows them all in its row."""
    fields = [child_of(prop, step) for step in steps_in(prop)]
    if any(field.shape.form != "flag" for field in fields):
        return []
    return [piece for field in fields for piece in (field, field.title)]


def _fill(prop: Property, template: str) -> list[Piece]:
    """`template` alternates words and field names, between bars."""
    parts = enumerate(template.split("|"))
    return [child_of(prop, part) if place % 2 else part for place, part in parts if part]


def _phase(prop: Property) -> list[Piece]:
    phase: Phase = prop.value
    timer = "|tag|timer|duration" + ("" if phase.duration is None and phase.next is None else "|then|next")
    return _fill(prop, timer + ("" if phase.cancellable else "|cannot be cancelled"))


def _observer(prop: Property) -> list[Piece]:
    observer: Observer = prop.value
    conditions = _joined(child_of(prop, "conditions"), _essentials)
    if observer.during:
        conditions += ["and" if conditions else "", child_of(prop, "during"), "is active"]
    actions = [*_before_acting(prop), "then", *_actions(child_of(prop, "do"))]
    opening = _fill(prop, "|name") if observer.name else []
    opening += _fill(prop, "When" if observer.registered is None else "From|registered|on, when")
    if observer.when == "condition":
        return [*opening, child_of(prop, "when"), *conditions, *actions]
    heard = "|tag|" + ("or a tag under it" if observer.match == "partial" else "") + "|when"
    triggers = {"score": "|when||count", "agent_death": "any|kind||when"}
    trigger = triggers.get(observer.when, heard + ("||reason" if observer.reason else ""))
    return [*opening, *_fill(prop, trigger), *actions, *(["if", *conditions] if conditions else [])]


def _before_acting(prop: Property) -> list[Piece]:
    observer: Observer = prop.value
    pieces = [] if observer.chance is None else _fill(prop, "with a chance of|chance")
    if observer.longest_delay:
        pieces += _fill(prop, "wait|after" + ("|plus up to|random_delay" if observer.random_delay else ""))
    return pieces


def _joined(holder: Property, pieces: Callable[[Property], list[Piece]]) -> list[Piece]:
    """The first few items of a list, with "and" between them."""
    shown = [child_of(holder, step) for step in steps_in(holder)[:_MOST_IN_A_ROW]]
    joined = [piece for item in shown for piece in ("and", *pieces(item))][1:]
    others = len(holder.value) - len(shown)
    return [*joined, f"and {others} more"] if others else joined


def _actions(holder: Property) -> list[Piece]:
    return _joined(holder, lambda action: [action, *_action(action)])


def _action(prop: Property) -> list[Piece]:
    action = prop.value
    if isinstance(action, inputs.StartPhase) and action.on_ended:
        return [child_of(prop, "tag"), "(when it ends,", *_actions(child_of(prop, "on_ended")), ")"]
    if isinstance(action, inputs.ChangeCounter):
        return _fill(prop, "|counter|up by|add" if action.to is None else "|counter|to|to")
    templates: dict[type, str] = {
        inputs.StartPhase: "|tag",
        inputs.EndPhase: "|tag",
        inputs.SendMessage: "|tag",
        inputs.Elimination: "of|target|by|instigator",
        inputs.AgentChange: "|kind||agent|becomes|state",
        inputs.SetValue: "|name|to|value",
    }
    template = templates.get(type(action))
    return [describe_action(action)] if template is None else _fill(prop, template)


def _accolade(prop: Property) -> list[Piece]:
    accolade: Accolade = prop.value
    pieces = _fill(prop, "|tag|shows|name|for|display_time" + ("|at|location" if accolade.location else ""))
    return [*pieces, f"and cancels {', '.join(accolade.cancel_tags)}"] if accolade.cancel_tags else pieces


def _entry(prop: Property) -> list[Piece]:
    _, first, _, last = prop.value.spawn_probability
    ends = dict.fromkeys(f"{number(100 * chance, 1)}%" for chance in (first, last))
    return [*_fill(prop, "|enable||asset|on|trigger"), " to ".join(ends)]


def _content(prop: Property) -> list[Piece]:
    content: SpawnContent = prop.value
    return [child_of(prop, "enable"), ", ".join((*content.actors, *content.fx, *content.sounds))]


def _spawn(prop: Property) -> list[Piece]:
    tables = (child_of(prop, name) for name in LootSpawn.__struct_fields__)
    return [", ".join(table.title for table in tables if table.value.enable) or "nothing"]


_SENTENCES: dict[type, Callable[[Property], list[Piece]]] = {
    Phase: _phase,
    Observer: _observer,
    LootEntry: _entry,
    SpawnContent: _content,
    LootSpawn: _spawn,
    Accolade: _accolade,
    LootAsset: lambda prop: _fill(prop, "lasts|life_span|worth|value"),
    Bookmark: lambda prop: _fill(prop, "|at||note"),
    Observed: lambda prop: [f"what {prop.value.source or 'the log'} said, kept to check the rules against"],
    Fights: lambda prop: [f"up to {counted(kill_count(prop.value), 'elimination')}"],
    Waves: lambda prop: [
        *_fill(prop, "|count|waves of|size||kind|every|every"),
        counted(agent_count(prop.value), "agent"),
    ],
    inputs.Nested: lambda prop: [*_fill(prop, "cancelling|cancelling"), describe_action(prop.value.do)],
}
