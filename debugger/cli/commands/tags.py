"""`matchscope tags`."""

from pathlib import Path
from typing import Annotated

import typer

from debugger.cli.common import JsonOption
from debugger.cli.output import print_json, remark
from debugger.formats.tags.declared import proposed_roots
from debugger.formats.tags.sources import read_tags


def command(
    path: Annotated[
        Path, typer.Argument(metavar="PATH", help="An ini, CSV or C++ file, or a project folder.")
    ],
    as_json: JsonOption = False,
) -> None:
    """Print the declared gameplay tags, one a line."""
    found = read_tags(path)
    tags = found.in_order()
    for text in found.remarks:
        remark(text)
    if as_json:
        redirects = {old: found.redirected(old) for old, _ in found.redirects.values()}
        roots = proposed_roots(declared.tag for declared in tags)
        print_json({"tags": tags, "redirects": redirects, "phase_roots": roots})
    else:
        print("".join(f"{declared.tag}\n" for declared in tags), end="")
