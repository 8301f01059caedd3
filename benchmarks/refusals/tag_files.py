"""Files of tags that are refused."""

import json
from collections.abc import Iterator
from itertools import chain, product

from benchmarks.refusals.case import Case, lines
from debugger.formats.tags.declared import MAX_TAGS
from debugger.formats.tags.table_exports import MAX_EXPORTED_VALUES


def cases() -> Iterator[Case]:
    # For each file: its start, a row and its end.
    forms = {
        "a.ini": ("[/Script/GameplayTags.GameplayTagsList]", '+GameplayTagList=(Tag="%s",DevComment="")', ""),
        "a.csv": ("Name,Tag,DevComment", "0,%s,", ""),
        "a.cpp": ("#include <Tags.h>", 'UE_DEFINE_GAMEPLAY_TAG(TAG, "%s");', ""),
    }
    faults = (
        (MAX_TAGS + 1, "Phase", "500,000 tags"),
        (MAX_TAGS, "Phase", "20,000 phases"),
        (MAX_TAGS, "Item", "looks like a phase"),
    )
    for (file, (start, row, end)), (count, root, words) in product(forms.items(), faults):
        rows = map((row % f"{root}.N%d").__mod__, range(count))
        yield Case(f"{count:,} tags under {root} in {file}", file, lines(start, chain(rows, [end])), words)
    exported = [
        {"Name": "0", "Tag": f"Phase.N{n}", "DevComment": ""} for n in range(MAX_EXPORTED_VALUES // 4)
    ]
    yield Case("250,000 tags under Phase in a.json", "a.json", lambda: json.dumps(exported), "20,000 phases")
