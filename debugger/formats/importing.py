"""What every importer takes and gives, and how data is put under the rules of a match file."""

from collections.abc import Collection, Iterable

from msgspec import Struct
from msgspec.structs import replace

from debugger.formats.project_choice import ProjectChoice, RuleChoice
from debugger.model.basics.errors import InputError
from debugger.model.basics.limits import MAX_INPUTS, MAX_PHASES
from debugger.model.basics.passes import Indexing
from debugger.model.basics.tags import tag_path
from debugger.model.basics.wording import listed
from debugger.model.document.conditions import ALIVE, SCORE
from debugger.model.document.document import Document
from debugger.model.document.flow_rules import Phase, PhaseRules
from debugger.model.document.inputs import (
    AgentChange,
    ChangeCounter,
    EndPhase,
    Input,
    SendMessage,
    SetValue,
    StartPhase,
    is_about_phases,
)
from debugger.model.document.loot_rules import spelling_among
from debugger.model.document.match import Match, Replay, normalised, phase_inputs
from debugger.model.document.notes import Notes
from debugger.model.document.validation import check_match
from debugger.model.document.walk import collected

# Logs and kill feeds are read to the millisecond, so that no time is rounded.
IMPORT_TICK_RATE = 1000
DEFAULT_FRAME_RATE = 30
MAX_KEPT_LINE_LENGTH = 2_000
MAX_MATCHES = 10_000
TIME_UNITS = ("s", "ms", "us", "min", "frames")
STAND_IN_REMARK = "With no rules given, each death drops one stand-in item. Use --rules for your loot."
_PHASE_REMARK = "Only kills during"
_NO_LOOT_REMARK = "The rules have no loot entries for"
# Past any line's number, so that the rules' own starts keep their ids as a followed log grows.
_FIRST_RULE_ID = 1 << 40
_KINDS = Indexing[Input, str, None]()


class ImportOptions(Struct, frozen=True):
    rules: Document | None = None
    frame_rate: int | None = None
    # For tables: a header or a column number, from 1, for each role; and the unit of plain times.
    columns: dict[str, str] = {}
    time_unit: str | None = None
    # For tables: only rows that hold one of these values in each of these columns are read.
    where: dict[str, tuple[str, ...]] = {}
    # For tags: the phases are those under these. With none, roots are proposed.
    phase_roots: tuple[str, ...] = ()
    # For a project: what to draft from it.
    project: ProjectChoice = ProjectChoice()
    # In place of `rules`, when they are a project's and so depend on each match's experience.
    rulebook: RuleChoice | None = None
    # Someone is there to ask, so an unclear table is refused with a question and not read on a guess.
    may_ask: bool = False
    # The match that will be picked, from 1. A reader that can tell early that there is none refuses then.
    match_number: int | None = None

    def __post_init__(self) -> None:
        if self.frame_rate is not None and not (
            type(self.frame_rate) is int and 1 <= self.frame_rate <= 1000
        ):
            raise InputError("a frame rate must be from 1 to 1000", f"--frame-rate {self.frame_rate}")
        if self.time_unit is not None and self.time_unit not in TIME_UNITS:
            raise InputError(f"use one of {', '.join(TIME_UNITS)}", f"--time-unit {self.time_unit}")


NO_OPTIONS = ImportOptions()


class Found(Struct, frozen=True):
    """One match in a file."""

    document: Document
    # False when it was imported, so that saving must not overwrite its file.
    is_match_file: bool = True
    # What a user should know about how it was read.
    remarks: tuple[str, ...] = ()
    # Of a match file's bytes as they were read, so that a later change to the file is noticed.
    digest: str | None = None


def check_match_number(number: int | None, count: int) -> None:
    """Refuse the number, from 1, of a match that a file does not hold."""
    if number is not None and not 1 <= number <= count:
        raise InputError(f"there is no match {number}; the file holds {count}")


def check_phase_count(count: int) -> None:
    """Refuse a match of too many phases."""
    if count > MAX_PHASES:
        raise InputError(f"a match has more than the limit of {MAX_PHASES:,} phases")


def imported(document: Document, remarks: Iterable[str], rules: Document | None) -> Found:
    """The last step of every import: apply the rules, check the result and keep the remarks with it."""
    remarks = tuple(remarks)
    played = document.match
    if rules is not None:
        remarks += _unmatched_kinds(document.match, rules.match)
        document = under_rules(document, rules)
        remarks += borrowed_phase_remarks(document.match)
    if len(document.match.inputs) > MAX_INPUTS:
        raise InputError(f"a match has more than the limit of {MAX_INPUTS:,} inputs")
    check_phase_count(len(document.match.phases.tags))
    match = normalised(document.match)
    # Importers check each input as they make it, where its line is known; but other rules may lack a number.
    check_match(replace(match, inputs=()) if rules is None else match, played)
    if observed := document.observed:
        # What was said of earlier rules, or of their lack, is no longer true.
        outdated = () if rules is None else (STAND_IN_REMARK, _NO_LOOT_REMARK, _PHASE_REMARK)
        lasting = [text for text in observed.assumptions if not text.startswith(outdated)]
        observed = replace(observed, assumptions=tuple(dict.fromkeys((*lasting, *remarks))))
    document = replace(document, match=match, observed=observed)
    return Found(document, False, tuple(dict.fromkeys(document.assumptions + remarks)))


def under_rules(data: Document, rules: Document) -> Document:
    """The data's inputs, players and length, under everything else of `rules`."""
    played = data.match
    match = rules.match
    inputs = played.inputs
    if phase_inputs(played):
        replay = Replay(_name_of(match), True, _script_of(match))
        match = replace(match, phases=_as_played(match.phases, played.phases), replay=replay)
    else:
        starts = enumerate(filter(is_about_phases, match.inputs), _FIRST_RULE_ID)
        inputs = (*(replace(written, id=number, line=None) for number, written in starts), *inputs)
        match = replace(match, replay=match.replay or Replay(_name_of(match)))
    match = replace(
        match,
        name=played.name,
        tick_rate=played.tick_rate,
        frame_rate=played.frame_rate,
        clock_step=played.clock_step,
        duration=played.duration,
        players=_cast_of(played, rules),
        scoring=replace(match.scoring, teams=_teams_of(data, rules)),
        traffic=played.traffic,
        # Generated play follows from the seed, and other rules must be given the same play.
        seed=match.seed if played.traffic.is_empty else played.seed,
        inputs=inputs,
    )
    return replace(rules, match=match, observed=data.observed, notes=Notes(cursor=data.notes.cursor))


def borrows_phases(match: Match) -> bool:
    """A feed has no phases, so it gets the rules' own, whose times may have nothing to do with its play."""
    return match.replay is not None and not match.replay.gives_phases


def borrowed_phase_remarks(match: Match) -> tuple[str, ...]:
    """A warning, if chains count only during a phase that the data knows nothing of."""
    during = match.chains.during
    if during is None or not borrows_phases(match):
        return ()
    why = "The data has no phases, so the rules decide when that is."
    return (f"{_PHASE_REMARK} {during} count for chains. {why}",)


def _name_of(rules: Match) -> str:
    return rules.replay.rules if rules.replay else rules.name


def _script_of(rules: Match) -> tuple[Input, ...]:
    """The inputs that are part of a mode, as opposed to play in it or lines of an earlier log."""
    if rules.replay is not None and rules.replay.gives_phases:
        return rules.replay.script
    return tuple(
        replace(written, id=0)
        for written in rules.inputs
        if isinstance(written, StartPhase | EndPhase | SendMessage | ChangeCounter | SetValue)
        if written.line is None and not written.muted
    )


def _cast_of(played: Match, rules: Document) -> tuple[str, ...]:
    """The data's players, and then any other whose score the rules compare."""
    compared = _compared(rules)
    named = [player for player in rules.match.players if f"{SCORE}.{player}" in compared]
    return tuple(dict.fromkeys((*normalised(played).players, *named))) if named else played.players


def _teams_of(data: Document, rules: Document) -> dict[str, tuple[str, ...]]:
    """Those that a table named, unless the rules compare one that it lacks."""
    played = data.match.scoring.teams
    ruled = rules.match.scoring.teams
    if not played or data.observed is None or data.match.replay is not None:
        return ruled
    lacking = {f"{figure}.{team}" for team in ruled.keys() - played.keys() for figure in (ALIVE, SCORE)}
    return played if lacking.isdisjoint(_compared(rules)) else ruled


def _compared(rules: Document) -> Collection[object]:
    return collected(replace(rules, match=replace(rules.match, inputs=())), "quantity")


def _as_played(rules: PhaseRules, played: PhaseRules) -> PhaseRules:
    """A phase that the game could not cancel stays so, since that is a fact of the data."""
    stubborn = {tag_path(phase.tag) for phase in played.tags if not phase.cancellable}
    tags = tuple(
        replace(phase, cancellable=phase.cancellable and tag_path(phase.tag) not in stubborn)
        for phase in rules.tags or [Phase(phase.tag) for phase in played.tags]
    )
    # Only a game whose starts do not wait can nest one in another.
    return replace(
        rules, tags=tags, sequencing="simple" if played.sequencing == "simple" else rules.sequencing
    )


def _unmatched_kinds(played: Match, rules: Match) -> tuple[str, ...]:
    kinds = _KINDS.of(
        played.inputs, lambda part: {each.kind: None for each in part if type(each) is AgentChange}
    )
    missing = sorted(kind for kind in kinds if spelling_among(rules.loot.drops, kind) not in rules.loot.drops)
    return (f"{_NO_LOOT_REMARK} {listed(missing)}, so those drop nothing.",) * bool(missing)
