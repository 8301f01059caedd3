"""The saved rules of the flow stage."""

from typing import Annotated, Literal, get_args

from msgspec import Meta, field

from debugger.model.basics.limits import MAX_NUMBER, MAX_PHASES
from debugger.model.basics.tags import MatchType
from debugger.model.document.fields import Name, Saved, Seconds, Tag, about
from debugger.model.document.inputs import Input

PhaseRule = Literal["strict", "lyra-5.1", "lyra-5.0"]
PHASE_RULES: tuple[PhaseRule, ...] = get_args(PhaseRule)
EndReason = Literal["cancelled", "finished"]
Trigger = Literal["phase_start", "phase_end", "message", "score"]
Positive = Annotated[int, Meta(ge=1, le=int(MAX_NUMBER))]

DEFAULT_DISPLAY_TIME = 2.2


class Phase(Saved, frozen=True):
    tag: Annotated[Tag, about("GamePhaseTag", "The phase's gameplay tag.")]
    duration: Annotated[Seconds | None, about("Duration", "A timer that dies with the phase's run.")] = None
    next: Annotated[Tag | None, about("Next", "The timer starts this; with none, the phase finishes.")] = None
    cancellable: Annotated[bool, about("Can be cancelled", "Off: it survives other phases' starts.")] = True


class PhaseRules(Saved, frozen=True):
    rule: Annotated[PhaseRule, about("Rule", "Decides which active phases a start cancels.")] = "strict"
    tags: Annotated[tuple[Phase, ...], Meta(max_length=MAX_PHASES), about("Phases", "Declared phases.")] = ()


class Observer(Saved, frozen=True, kw_only=True):
    when: Annotated[Trigger, about("When", "What it listens for.")]
    tag: Annotated[Tag | None, about("Tag", "The phase or accolade that it listens for.")] = None
    count: Annotated[Positive | None, about("Count", "The score that fires it, once a match.")] = None
    match: Annotated[MatchType, about("MatchType", "Partial also hears the tags under it.")] = "exact"
    reason: Annotated[EndReason | None, about("Reason", "Hear only this kind of end.")] = None
    after: Annotated[Seconds, about("After", "Above 0, a world timer, which outlives phases.")] = 0.0
    during: Annotated[Tag | None, about("During", "Skip the action unless this phase is active.")] = None
    do: Annotated[Input, about("Do", "The action.")]


def _default_chain_tags() -> dict[int, str]:
    return {
        2: "Accolade.DoubleKill",
        3: "Accolade.TripleKill",
        4: "Accolade.QuadKill",
        5: "Accolade.PentaKill",
    }


class Accolade(Saved, frozen=True):
    tag: Annotated[Tag, about("Tag", "The message that shows it.")]
    name: Annotated[Name | None, about("DisplayName", "None shows the tag's last segment.")] = None
    display_time: Annotated[Seconds, about("DisplayDuration", "Its time on screen.")] = DEFAULT_DISPLAY_TIME
    family: Annotated[
        Tag | None, about("Family", "A newer one of the same family replaces it. None is the tag's parent.")
    ] = None


class ChainRules(Saved, frozen=True):
    chain_time_limit: Annotated[Seconds, about("ChainTimeLimit", "The longest gap that keeps a chain.")] = 4.5
    during: Annotated[Tag | None, about("During", "Ignore eliminations outside this phase.")] = None
    tags: Annotated[
        dict[Positive, Tag], about("EliminationChainTags", "The accolade for each chain length.")
    ] = field(default_factory=_default_chain_tags)
    accolades: Annotated[tuple[Accolade, ...], about("Accolades", "How the relay shows each one.")] = ()


class Scoring(Saved, frozen=True):
    during: Annotated[Tag | None, about("During", "Eliminations score only in this phase.")] = None
    reset_on: Annotated[Tag | None, about("Reset on", "Scores go back to 0 when this phase starts.")] = None
    teams: Annotated[dict[Name, tuple[Name, ...]], about("Teams", "Players who share one score.")] = {}
