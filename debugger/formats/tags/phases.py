"""Declared tags as the phases of a new match."""

from pathlib import Path

from debugger.formats.importing import Found, ImportOptions, importing, listed
from debugger.formats.tags.declared import phases_under, proposed_roots
from debugger.formats.tags.sources import reading_tags
from debugger.formats.text import name_of
from debugger.model.basics.errors import InputError
from debugger.model.basics.tags import tag_path
from debugger.model.basics.work import Work
from debugger.model.document.document import Document
from debugger.model.document.flow_rules import Phase, PhaseRules
from debugger.model.document.match import Match


def reading_phases(path: Path, options: ImportOptions) -> Work[list[Found]]:
    if options.rules is not None:
        raise InputError("tags hold nothing to replay under --rules")
    found = yield from reading_tags(path)
    tags = found.in_order()
    roots = options.phase_roots or proposed_roots(declared.tag for declared in tags)
    if not roots:
        raise InputError(
            "no tag looks like a phase; name their root with `matchscope import --phase-root TAG`"
        )
    # Two redirects may lead to one tag in different letter case.
    renamed = {tag_path(tag): tag for tag in map(found.redirected, phases_under(tags, roots))}
    phases = tuple(map(Phase, renamed.values()))
    remarks = list(found.remarks)
    if not options.phase_roots:
        remarks.append(
            f"The phases are taken to be the tags under {listed(roots)}; --phase-root picks others."
        )
    match = Match(name=name_of(path.resolve()), phases=PhaseRules(tags=phases))
    return [(yield from importing(Document(match), remarks, None))]
