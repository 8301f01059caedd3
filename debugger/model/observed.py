"""What an imported log or table said, kept beside the match that it became."""

from debugger.model.fields import Count, Saved


class Observed(Saved, frozen=True):
    # The file's name, without its folder.
    source: str = ""
    # The text of each line that an input's `line` names.
    lines: dict[Count, str] = {}
