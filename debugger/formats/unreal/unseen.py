"""Says what lies beyond the Blueprints that were read."""

import re
from collections import Counter

from debugger.formats.unreal.assets.header import LFS_POINTER
from debugger.formats.unreal.assets.tables import Ref
from debugger.formats.unreal.findings import short_name
from debugger.formats.unreal.graphs.program import Program
from debugger.formats.unreal.project import Project
from debugger.model.basics.wording import counted, listed

_MOST_CAUSES = 40
_MOST_NAMED = 4


def report_parents(program: Program) -> None:
    """Parents that are missing, and C++ parents that may run a part of the flow."""
    findings = program.classes.findings
    for blueprint in program.blueprints:
        base = blueprint.base
        if not base.is_native:
            findings.miss(program.classes.project, base, f"the parent of {blueprint.name}")
        elif not _is_plain(base) and not base.name.endswith("Processor"):
            findings.could_not_read(
                f"{blueprint.name} derives from the C++ class {base.name}, which is not read."
            )


def fault_sentences(project: Project) -> list[str]:
    """One for each cause that kept assets from being read, Git LFS first."""
    faults = {name: re.sub(r"(damaged[^:]*): .*", r"\1", cause) for name, cause in project.faults.items()}
    causes = Counter(faults.values())
    sentences = []
    for cause in sorted(causes, key=lambda cause: cause != LFS_POINTER)[:_MOST_CAUSES]:
        names = listed((short_name(name) for name, own in faults.items() if own == cause), _MOST_NAMED)
        each = "" if causes[cause] == 1 else "for each, "
        sentences.append(f"{counted(causes[cause], 'asset')} could not be read ({names}): {each}{cause}.")
    return sentences


def _is_plain(base: Ref) -> bool:
    """Whether a C++ class is the engine's or Lyra's plain base, which starts no phase."""
    return (
        base.package in ("/Script/Engine", "/Script/ModularGameplay") or base.name == "LyraGamePhaseAbility"
    )
