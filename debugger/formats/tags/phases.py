"""Declared tags as the phases of a new match."""

import re

from debugger.formats.importing import Found, ImportOptions, check_phase_count, imported
from debugger.formats.progress import Progress
from debugger.formats.sample import Fit, Sample
from debugger.formats.tables.fitting import FEED_TITLE
from debugger.formats.text import name_of
from debugger.model.basics.errors import InputError
from debugger.model.basics.tags import tag_path
from debugger.model.basics.wording import listed
from debugger.model.document.document import Document
from debugger.model.document.flow_rules import Phase, PhaseRules
from debugger.model.document.match import Match

_DECLARATION = re.compile(
    r"^[ \t]*(?:[-+.!]?(?:Restricted)?GameplayTag(?:List|Redirects)[ \t]*=|\[/Script/|#[ \t]*include\b)"
    r"|^[^\n\[]{0,200}(?:UE_DEFINE_GAMEPLAY_TAG|AddNativeGameplayTag\s*\()",
    re.I | re.M,
)
_JSON_TAG_ROW = re.compile(r'\s*\[\s*\{(?=[^{}]*"DevComment"\s*:)[^{}]*"Tag"\s*:')
_TAG_TITLE = re.compile(r'(?:^|[,;\t]) *"?Tag"? *(?:[,;\t]|$)', re.I)
_LINES_SEARCHED = 30


def fit_of_tags(sample: Sample) -> Fit:
    """A project folder, an ini or C++ file, or a table that has a Tag column and is no feed."""
    lines = [line for line in sample.head.split("\n") if line.strip()][:_LINES_SEARCHED]
    has_header = any(_TAG_TITLE.search(line) and not FEED_TITLE.search(line) for line in lines)
    return Fit.SURE if sample.is_folder or has_header or _DECLARATION.search(sample.head) else Fit.NO


def fit_of_json_tags(sample: Sample) -> Fit:
    """A tag table as the editor exports it to JSON."""
    return Fit.SURE if _JSON_TAG_ROW.match(sample.head) else Fit.NO


def read_phases(sample: Sample, options: ImportOptions, progress: Progress) -> list[Found]:
    """A match with no inputs, whose phases are the tags under the chosen or proposed roots."""
    # Every launch loads the table of importers, and most read no tags.
    from debugger.formats.tags.declared import phases_under, proposed_roots
    from debugger.formats.tags.sources import read_tags

    if options.rules is not None:
        raise InputError("tags hold nothing to replay under --rules")
    found = read_tags(sample.path, progress)
    tags = found.in_order()
    roots = options.phase_roots or proposed_roots(declared.tag for declared in tags)
    if not roots:
        raise InputError(
            "no tag looks like a phase; name their root with `matchscope import --phase-root TAG`"
        )
    declared_phases = phases_under(tags, roots)
    # Each redirect can make one phase of two.
    check_phase_count(len(declared_phases) - len(found.redirects))
    # Two redirects may lead to one tag in different letter case.
    renamed = {tag_path(tag): tag for tag in map(found.redirected, declared_phases)}
    phases = tuple(map(Phase, renamed.values()))
    remarks = list(found.remarks)
    if not options.phase_roots:
        remarks.append(
            f"The phases are taken to be the tags under {listed(roots)}; --phase-root picks others."
        )
    match = Match(name=name_of(sample.path.resolve()), phases=PhaseRules(tags=phases))
    return [imported(Document(match), remarks, None)]
