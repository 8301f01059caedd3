"""The importers of Unreal projects and of exported accolade tables.

Every launch loads the table of importers, and most read no project, so the readers import late.
"""

import re
from pathlib import Path

from debugger.formats.importing import Found, ImportOptions, imported
from debugger.formats.progress import Progress, part_of
from debugger.formats.project_choice import ProjectChoice
from debugger.formats.sample import Fit, Sample
from debugger.formats.text import name_of, naming_file
from debugger.model.basics.errors import InputError
from debugger.model.document.document import Document
from debugger.model.document.flow_rules import ChainRules, StreakRules
from debugger.model.document.match import Match

SUFFIX = ".uproject"
_SCANNING_SHARE = 0.8
# As a cell of a header, or as a key in a JSON list.
_ACCOLADE_COLUMN = re.compile(
    r'(?:^|[,;\t]) *"?Cancel ?Accolades ?With ?Tag"? *(?:[,;\t]|$)|\A\s*\[\s*\{.*"CancelAccoladesWithTag"',
    re.I | re.M | re.S,
)


def fit_of_project(sample: Sample) -> Fit:
    """By its name, since its JSON may hold next to nothing. An asset is taken only to be refused."""
    is_named = sample.path.suffix.lower() in (SUFFIX, ".uasset", ".umap")
    return Fit.SURE if is_named and not sample.is_folder else Fit.NO


def read_project(sample: Sample, options: ImportOptions, progress: Progress) -> list[Found]:
    """The draft of the chosen experience, or of the only one."""
    if options.rules is not None:
        raise InputError("a project holds nothing to replay under --rules")
    return [imported(draft_one(sample.path, options.project, progress), (), None)]


def draft_one(file: Path, choice: ProjectChoice, progress: Progress) -> Document:
    """An InputError lists the experiences if the choice does not name one of several."""
    from debugger.formats.unreal.drafts import Drafter

    with naming_file(file):
        drafter = Drafter(file, part_of(progress, 0, _SCANNING_SHARE))
        rest = part_of(progress, _SCANNING_SHARE, 1 - _SCANNING_SHARE)
        return drafter.draft(drafter.name_for(choice.experience), choice.players, rest)


def draft_all(file: Path, players: int, progress: Progress) -> list[Document]:
    """A draft of every experience, for the user to choose from."""
    from debugger.formats.unreal.drafts import Drafter

    with naming_file(file):
        drafter = Drafter(file, part_of(progress, 0, _SCANNING_SHARE))
        share = (1 - _SCANNING_SHARE) / len(drafter.experiences)
        return [
            drafter.draft(name, players, part_of(progress, _SCANNING_SHARE + place * share, share))
            for place, name in enumerate(drafter.experiences)
        ]


def project_in(folder: Path) -> Path | None:
    """The project whose folder this is. None for any other folder, or a file."""
    return min(folder.glob(f"*{SUFFIX}"), default=None)


def project_above(log: Path) -> Path | None:
    """The project under whose Saved folder a file lies."""
    saved = (folder for folder in log.absolute().parents if folder.name.lower() == "saved")
    return next(filter(None, (project_in(folder.parent) for folder in saved)), None)


def fit_of_accolades(sample: Sample) -> Fit:
    """An export has a column that no other table has."""
    return Fit.SURE if _ACCOLADE_COLUMN.search(sample.head) else Fit.NO


def read_accolades(sample: Sample, options: ImportOptions, _progress: Progress) -> list[Found]:
    """A match with no inputs, whose accolades are the table's."""
    from debugger.formats.unreal.accolades import read_accolade_export, steps_named

    if options.rules is not None:
        raise InputError("an accolade table holds nothing to replay under --rules")
    rows = read_accolade_export(sample.path)
    chains = ChainRules(tags=steps_named(rows, "chain"), accolades=tuple(rows))
    match = Match(name=name_of(sample.path), chains=chains, streaks=StreakRules(steps_named(rows, "streak")))
    remark = "The table does not say what earns an accolade, so each length is taken from its tag."
    return [imported(Document(match), [remark], None)]
