"""Drafts a match from one experience of a project."""

import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from debugger.formats.progress import Progress, no_progress, part_of
from debugger.formats.tags.declared import TagSet, proposed_roots
from debugger.formats.tags.sources import read_folder
from debugger.formats.text import read_text
from debugger.formats.unreal.assets.package import Package
from debugger.formats.unreal.classes import Blueprint, Classes
from debugger.formats.unreal.data_tables import accolade_tables, add_tag_tables, in_order_of_use, rows_for
from debugger.formats.unreal.experiences import contents_of, find_experiences
from debugger.formats.unreal.findings import Findings, short_name
from debugger.formats.unreal.flow.recovering import recover_flow
from debugger.formats.unreal.flow.rules import Flow
from debugger.formats.unreal.graphs.loading import load_graphs
from debugger.formats.unreal.graphs.nodes import Node
from debugger.formats.unreal.graphs.program import Program
from debugger.formats.unreal.processors import read_processors
from debugger.formats.unreal.project import PHASE, Project
from debugger.formats.unreal.unseen import fault_sentences, report_parents
from debugger.model.basics.errors import InputError, suggestion
from debugger.model.basics.limits import MAX_NAME_LENGTH, MAX_PHASES
from debugger.model.basics.tags import parent_of, tag_path
from debugger.model.document.document import Document
from debugger.model.document.flow_rules import ChainRules, Phase, PhaseRule, PhaseRules, Scoring, StreakRules
from debugger.model.document.match import Match, normalised
from debugger.model.document.origin import PHASE_RULE, SCORING_PHASE, Origin, Source, accolade_key, phase_key
from debugger.model.document.validation import check_match

NO_PHASE = "This experience starts no phase in any Blueprint that could be read."
_TOO_MANY_PHASES = f"Phases after the first {MAX_PHASES:,} are left out."
_ENGINE = re.compile(r'"EngineAssociation"\s*:\s*"(\d\.\d{1,2})[."]')
_TEAMS = ("Red", "Blue")


class Drafter:
    """A project that has been scanned, from which any of its experiences can be drafted."""

    def __init__(self, file: Path, progress: Progress = no_progress) -> None:
        if file.suffix.lower() != ".uproject":
            raise InputError("this is one asset, and rules lie in several; open the project's .uproject file")
        engine = _ENGINE.search(read_text(file).whole)
        self._engine = engine[1] if engine else None
        self.project = Project(file, part_of(progress, 0, 0.8))
        self.tags = TagSet()
        read_folder(file.parent, self.tags, part_of(progress, 0.8, 0.2))
        add_tag_tables(self.project, self.tags)
        self._tables = accolade_tables(self.project, self.tags.accolade_exports)
        self.experiences = find_experiences(self._classes())
        if not self.experiences:
            cause = "no Lyra experience was found in the project, so there are no phases to read"
            raise InputError(" ".join([f"{cause}.", *fault_sentences(self.project)]).rstrip("."))

    def name_for(self, wanted: str | None) -> str:
        """The experience that a user means. Raises an InputError that lists them if that is not clear."""
        names = list(self.experiences)
        found = names if wanted is None else self.named(wanted)
        if len(found) == 1:
            return found[0]
        if wanted is None or found:
            cause = f"there are {len(found)} experiences{'' if wanted is None else ' of that name'}"
        else:
            cause = f"there is no experience named '{wanted}'{suggestion(wanted, names)}"
        choices = "".join(f"\n  {name}" for name in found or names)
        raise InputError(
            "\n".join(
                [f"{cause}; choose one with --experience NAME:{choices}", *fault_sentences(self.project)]
            )
        )

    def named(self, wanted: str) -> list[str]:
        """The experiences that a name or a package's path could mean."""
        text = wanted.rpartition(":")[2].lower().removesuffix("_c")
        return [
            name for name, each in self.experiences.items() if text in (each.name.lower(), each.asset.lower())
        ]

    def accolade_tags(self) -> set[str]:
        """Those of every experience."""
        classes = self._classes()
        contents = (contents_of(experience, classes) for experience in self.experiences.values())
        read = [read_processors(each, Findings()) for each in contents]
        return {tag for each in read for tag in (*each.chain_tags.values(), *each.streak_tags.values())}

    def draft(self, name: str, players: int, progress: Progress = no_progress) -> Document:
        """Its rules and first inputs, with no bots."""
        classes = self._classes()
        findings = classes.findings
        contents = contents_of(self.experiences[name], classes)
        outsiders = filter(None, map(classes.in_package, self._outside_starters))
        program = Program(classes, contents.components, list(outsiders))
        rule: PhaseRule = "lyra-5.0" if self._engine == "5.0" else "lyra-5.1"
        flow = recover_flow(program, players, rule, progress)
        if flow.phases:
            basis = (
                f"engine {self._engine} suggests" if self._engine else "the project names no engine version"
            )
            findings.assume(f"The phase rule, which is C++, is {rule}, as {basis}.")
        is_phaseless = not flow.phases
        self._add_declared_tags(flow, program)
        processors = read_processors(contents, findings)
        tables = in_order_of_use(self._tables, contents.registries, self.project)
        rows = rows_for([*processors.chain_tags.values(), *processors.streak_tags.values()], tables, findings)
        names = tuple(f"Player {number}" for number in range(1, players + 1))
        match = Match(
            name=short_name(name)[:MAX_NAME_LENGTH],
            players=names,
            phases=PhaseRules(rule, tuple(flow.phases.values())),
            observers=tuple(flow.observers),
            counters=flow.counters,
            chains=ChainRules(
                processors.chain_time_limit, None, processors.chain_tags, tuple(row for _, row in rows)
            ),
            streaks=StreakRules(processors.streak_tags),
            scoring=_scoring(flow, names, findings),
            inputs=tuple(flow.inputs),
        )
        check_match(match)
        sources = [*flow.sources, Source(PHASE_RULE, place="Lyra's phase subsystem"), *processors.sources]
        sources += [Source(accolade_key(row.tag), asset, "its row") for asset, row in rows]
        sources += [Source(SCORING_PHASE, place="the phase of the score limit")] * bool(match.scoring.during)
        report_parents(program)
        unread = [NO_PHASE] * is_phaseless + findings.unread + fault_sentences(self.project)
        unread += [remark for remark in self.tags.remarks if re.search("left out|could not be read", remark)]
        place = str(self.project.file.absolute()).encode(errors="replace").decode()
        origin = Origin(
            place,
            name,
            players,
            match,
            tuple(sources),
            processors.chain_class,
            tuple(unread),
            tuple(findings.assumed),
        )
        return Document(normalised(match), origin=origin)

    def _classes(self) -> Classes:
        return Classes(self.project, Findings(), self.tags.redirected)

    def _add_declared_tags(self, flow: Flow, program: Program) -> None:
        """The project's tags beside or under the phases, unless a graph sends messages on them."""
        roots = {parent_of(phase.tag) or phase.tag for phase in flow.phases.values()}
        roots = roots or set(proposed_roots(declared.tag for declared in self.tags.tags.values()))
        paths = set(map(tag_path, roots))
        others = _message_tags(program.nodes) | self._phases_messages
        if flow.phases:
            # A tag whose class this flow never names is another mode's.
            others |= {(phase.phase_tag or "").casefold() for phase in self._phases}
        for path, declared in sorted(self.tags.tags.items()):
            tag = self.tags.redirected(declared.tag)
            if any(path[:depth] in paths for depth in range(len(path))) and tag.casefold() not in others:
                if len(flow.phases) < MAX_PHASES:
                    flow.phases.setdefault(tag.casefold(), Phase(tag))
                elif tag.casefold() not in flow.phases:
                    program.classes.findings.could_not_read(_TOO_MANY_PHASES)
            if tag.casefold() in flow.phases:
                flow.sources.append(Source(phase_key(tag), declared.file, f"line {declared.line}"))

    @cached_property
    def _phases(self) -> list[Blueprint]:
        found = map(self._classes().in_package, self.project.mentioning(PHASE, b"GamePhaseTag"))
        return [each for each in found if each and each.phase_tag]

    @cached_property
    def _phases_messages(self) -> set[str]:
        classes = self._classes()
        nodes = (
            node for phase in self._phases for node in load_graphs(phase.layers[0].package, classes).nodes
        )
        return _message_tags(nodes)

    @cached_property
    def _outside_starters(self) -> list[Package]:
        """The assets that start phases and belong to no experience, such as actors and widgets."""
        classes = self._classes()
        components = [
            each for one in self.experiences.values() for each in contents_of(one, classes).components
        ]
        known = {layer.package.name for each in components + self._phases for layer in each.layers}
        return [each for each in self.project.mentioning(PHASE, b"K2_StartPhase") if each.name not in known]


def _message_tags(nodes: Iterable[Node]) -> set[str]:
    tags = (node.inputs.get(pin) for node in nodes for pin in ("Channel", "EventTag", "Verb"))
    return {tag.casefold() for tag in tags if isinstance(tag, str)}


def _scoring(flow: Flow, players: tuple[str, ...], findings: Findings) -> Scoring:
    phases = {observer.during for observer in flow.observers if observer.when == "score"}
    scoring = Scoring(during=phases.pop() if len(phases) == 1 else None)
    if scoring.during is not None:
        findings.assume(f"Eliminations score only during {scoring.during}.")
    if not flow.has_teams:
        return scoring
    findings.assume("The players form two even teams.")
    if not any(observer.when == "score" for observer in flow.observers):
        findings.assume(
            "The teams' scores here count eliminations. They are not the score that the rules wait for."
        )
    return replace(
        scoring, teams={team: players[place::2] for place, team in enumerate(_TEAMS) if players[place:]}
    )
