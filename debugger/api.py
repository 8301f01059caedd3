"""The functions that `debugger` exports. They import late, so that starting the window stays quick."""

from __future__ import annotations

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from concurrent.futures import Executor

    from debugger.model.document.document import Document


def load(path: str | PathLike[str], match: int = 1) -> Document:
    """Open a match file, log or table; `match` picks one of several, from 1."""
    from debugger.formats.opening import pick, read_matches

    return pick(read_matches(Path(path)), match, Path(path)).document


def simulate(document: Document, values: dict[str, float] | None = None) -> dict[str, Any]:
    """What `matchscope run --json` prints; `values` are its `--set` names."""
    import msgspec

    from debugger.model.engine.engine import run, tuned

    result: dict[str, Any] = msgspec.to_builtins(run(tuned(document.match, values or {})))
    return result | {"assumptions": list(document.assumptions)}


def sweep(
    documents: Sequence[Document], vary: Mapping[str, Sequence[float]], executor: Executor | None = None
) -> dict[str, Any]:
    """What `matchscope sweep --json` prints. `executor` takes the place of the worker processes."""
    from debugger.analysis.lab import sweep as sweeping

    return sweeping.sweep(documents, vary, executor)


def save(document: Document, path: str | PathLike[str]) -> None:
    """Write a match file, whole or not at all."""
    from debugger.formats.saving import save_document

    save_document(document, Path(path))
