"""The accolade tables and tag tables among a project's assets."""

from collections.abc import Iterator

from msgspec import Struct

from debugger.formats.tags.declared import DeclaredTag, TagSet
from debugger.formats.tags.table_exports import ACCOLADE_COLUMN, ExportedRow, tags_in, text_in
from debugger.formats.unreal.accolades import accolades_of, read_accolade_export
from debugger.formats.unreal.assets.tables import Ref
from debugger.formats.unreal.classes import refs_in
from debugger.formats.unreal.findings import Findings
from debugger.formats.unreal.project import TABLE, Project
from debugger.model.document.flow_rules import Accolade


class AccoladeTable(Struct, frozen=True):
    # A package, or an export's path in the project.
    asset: str
    rows: list[Accolade]


def add_tag_tables(project: Project, found: TagSet) -> None:
    """The tags of every DataTable whose rows are GameplayTagTableRow."""
    for asset, rows in _tables(project, b"GameplayTagTableRow"):
        for row in rows:
            for tag in tags_in(row.values.get("tag")):
                found.add(DeclaredTag(tag, text_in(row.values.get("devcomment")), asset, row.line))


def accolade_tables(project: Project, exports: list[str]) -> list[AccoladeTable]:
    """Its assets first, and then the exports that lie in the project."""
    tables = []
    for asset, rows in _tables(project, b"AccoladeDefinitionRow", ACCOLADE_COLUMN.encode()):
        with project.excusing(asset):
            tables.append(AccoladeTable(asset, list(accolades_of(rows))))
    for name in exports:
        with project.excusing(name):
            tables.append(AccoladeTable(name, read_accolade_export(project.file.parent / name)))
    return tables


def in_order_of_use(
    tables: list[AccoladeTable], registries: list[Ref], project: Project
) -> list[AccoladeTable]:
    """Those that one of these data registries names come first."""
    named: set[str] = set()
    for package in filter(None, (project.package(registry.package) for registry in registries)):
        with project.excusing(package.name):
            sources = (
                package.properties(export) for export in package.of_kind("DataRegistrySource_DataTable")
            )
            found = (project.find(ref) for source in sources for ref in refs_in(source.get("SourceTable")))
            named |= {table[0].name for table in found if table}
    return sorted(tables, key=lambda table: table.asset not in named)


def rows_for(tags: list[str], tables: list[AccoladeTable], findings: Findings) -> list[tuple[str, Accolade]]:
    """Each tag's row in the first table that has one, with that table's asset."""
    chosen = []
    for tag in dict.fromkeys(tag.casefold() for tag in tags):
        rows = [(table.asset, row) for table in tables for row in table.rows if row.tag.casefold() == tag]
        chosen += rows[:1]
        if not rows:
            findings.assume(
                "An accolade that no readable table defines is shown by its tag, for the usual time."
            )
        elif any(row != rows[0][1] for _, row in rows):
            findings.assume(f"Several tables define the same accolades differently; {rows[0][0]} is used.")
    return chosen


def _tables(project: Project, *words: bytes) -> Iterator[tuple[str, list[ExportedRow]]]:
    for package in project.mentioning(TABLE, *words):
        rows = []
        with project.excusing(package.name):
            for table in package.of_kind("DataTable"):
                for place, (name, values) in enumerate(package.rows(table).items(), 1):
                    rows.append(
                        ExportedRow(name, place, {key.lower(): value for key, value in values.items()})
                    )
        yield package.name, rows
