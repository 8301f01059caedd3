"""What the items of the document's lists and maps are called."""

from debugger.editing.properties import Property
from debugger.model.basics.wording import counted

# For the lists and maps whose shape has no noun, by their field's name.
_NOUNS: dict[str | int, str] = {
    "players": "player",
    "observers": "observer",
    "accolades": "accolade",
    "assets": "asset",
    "drops": "agent kind",
    "teams": "team",
    "waves": "set of waves",
    "bookmarks": "bookmark",
    "multipliers": "multiplier",
    "inputs": "input",
    "breakpoints": "breakpoint",
    "expectations": "expectation",
    "presets": "variant",
    "pinned": "pinned number",
    "cancel_tags": "tag",
}
_TAG_NOUNS: dict[str | int, str] = {"phases": "phase", "chains": "chain length"}
_PLURALS = {"entry": "entries", "set of waves": "sets of waves"}


def item_noun(holder: Property) -> str:
    """What one item of this list or map is called."""
    owner, name = holder.path[-2:]
    if holder.shape.noun:
        return holder.shape.noun
    if owner == "drops":
        return "entry"
    if owner == "teams":
        return "player"
    if name == "tags":
        return _TAG_NOUNS.get(owner, "tag")
    return _NOUNS.get(name, "item")


def counted_items(count: int, holder: Property) -> str:
    """Such as "2 observers"."""
    noun = item_noun(holder)
    return counted(count, noun, _PLURALS.get(noun))
