"""The functions that `debugger` exports. They import late, so that starting the window stays quick."""

from __future__ import annotations

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from concurrent.futures import Executor

    from debugger.formats.importing import ImportOptions
    from debugger.model.document.document import Document


class Options(TypedDict, total=False):
    """How to import, as the commands' flags of the same names say."""

    # A match file or a project, or what `load` gave for one.
    rules: Document | str | PathLike[str] | None
    frame_rate: int | None
    # A header, or a column's number from 1, for each role.
    columns: Mapping[str, str | int] | None
    time_unit: str | None
    # For each column, the value or the list of values that a row must hold.
    where: Mapping[str, Any] | None
    # For a project, whether it is loaded or gives the rules.
    experience: str | None
    players: int | None


def load(path: str | PathLike[str], match: int = 1, **options: Unpack[Options]) -> Document:
    """Open a match file, log or table; `match` picks one of several, from 1. See `Options` for the rest."""
    from msgspec.structs import replace

    from debugger.formats.opening import pick, read_matches

    chosen = replace(_import_options(**options), match_number=match)
    return pick(read_matches(Path(path), chosen), match, Path(path)).document


def load_all(source: Any, **options: Unpack[Options]) -> list[Document]:
    """Every match of a file or a folder; or of a data frame, a dict of columns or a list of dicts."""
    from msgspec.structs import replace

    from debugger.formats.folders import files_in
    from debugger.formats.opening import read_matches
    from debugger.formats.tables.reading import read_sheets
    from debugger.formats.tables.sources.records import sheet_of_data

    chosen = _import_options(**options)
    if isinstance(source, str | PathLike):
        path = Path(source)
        files = files_in(path, chosen) if path.is_dir() else [path]
        return [found.document for file in files for found in read_matches(file, chosen)]
    if chosen.rulebook is not None:
        chosen = replace(chosen, rules=chosen.rulebook.only_rules(), rulebook=None)
    return [found.document for found in read_sheets([sheet_of_data(source, chosen)], chosen)]


def table(document: Document, name: str, values: dict[str, float] | None = None) -> dict[str, list[Any]]:
    """The columns of what `matchscope table` prints, ready for `pandas.DataFrame` or `polars.DataFrame`."""
    from debugger.analysis.reports.tables import as_columns, table_named
    from debugger.model.engine.engine import tuned
    from debugger.model.recording import recorder

    rows_of = table_named(name)
    return as_columns(rows_of(recorder.simulate(tuned(document.match, values or {}))))


def simulate(document: Document, values: dict[str, float] | None = None) -> dict[str, Any]:
    """What `matchscope run --json` prints; `values` are its `--set` names."""
    import msgspec

    from debugger.analysis.left_out import left_out_by_running
    from debugger.model.engine.engine import run, tuned

    match = tuned(document.match, values or {})
    result: dict[str, Any] = msgspec.to_builtins(run(match))
    return result | {"assumptions": [*document.assumptions, *left_out_by_running(match).sentences()]}


def sweep(
    documents: Sequence[Document], vary: Mapping[str, Sequence[float]], executor: Executor | None = None
) -> dict[str, Any]:
    """What `matchscope sweep --json` prints. `executor` takes the place of the worker processes."""
    from debugger.analysis.lab import sweep as sweeping

    return sweeping.sweep(documents, vary, executor)


def solve(
    documents: Sequence[Document],
    goals: Sequence[str] = (),
    vary: Mapping[str, Sequence[float]] | None = None,
    executor: Executor | None = None,
    *,
    host_bytes: int | None = None,
    proposal: str | PathLike[str] | None = None,
) -> dict[str, Any]:
    """What `matchscope goals --json` prints. `proposal` is where to write the HTML page as well."""
    from debugger.analysis.reports import solved

    return solved.solve(
        documents, goals, vary or {}, executor, host_bytes, None if proposal is None else Path(proposal)
    )


def save(document: Document, path: str | PathLike[str]) -> None:
    """Write a match file, whole or not at all."""
    from debugger.formats.saving import save_document

    save_document(document, Path(path))


def _import_options(
    rules: Document | str | PathLike[str] | None = None,
    frame_rate: int | None = None,
    columns: Mapping[str, str | int] | None = None,
    time_unit: str | None = None,
    where: Mapping[str, Any] | None = None,
    experience: str | None = None,
    players: int | None = None,
) -> ImportOptions:
    from debugger.formats.importing import ImportOptions
    from debugger.formats.opening import with_rules
    from debugger.formats.project_choice import ProjectChoice
    from debugger.formats.tables.sources.cells import text_of

    wanted = {
        str(name): tuple(map(text_of, held if isinstance(held, list | tuple | set) else [held]))
        for name, held in (where or {}).items()
    }
    options = ImportOptions(
        rules=None if isinstance(rules, str | PathLike) else rules,
        frame_rate=frame_rate,
        columns={role: text_of(column) for role, column in (columns or {}).items()},
        time_unit=time_unit,
        where=wanted,
        project=ProjectChoice.of(experience, players),
    )
    return with_rules(options, Path(rules)) if isinstance(rules, str | PathLike) else options
