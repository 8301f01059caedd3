"""The saved rules of the flow stage."""

from typing import Annotated, Literal, get_args

from msgspec import Meta, field

from debugger.model.basics.limits import MAX_ACCOLADE_TAGS, MAX_ACCOLADES, MAX_PHASES
from debugger.model.basics.tags import MatchType
from debugger.model.document.conditions import MATCH_TYPES, MAX_CONDITIONS, StateCondition
from debugger.model.document.fields import (
    AccoladeTag,
    AgentKind,
    Name,
    OtherTag,
    Player,
    Positive,
    Saved,
    Seconds,
    Share,
    Tag,
    Team,
    about,
    tuned_as,
)
from debugger.model.document.inputs import Actions

PhaseRule = Literal["strict", "lyra-5.1", "lyra-5.0"]
PHASE_RULES: tuple[PhaseRule, ...] = get_args(PhaseRule)
EndReason = Literal["cancelled", "finished"]
Trigger = Literal["phase_start", "phase_end", "message", "score", "condition", "agent_death"]
PHASE_TRIGGERS = ("phase_start", "phase_end")
Sequencing = Literal["lyra", "simple"]

_RULE_WORDS = {"strict": "Strict", "lyra-5.1": "Lyra 5.1", "lyra-5.0": "Lyra 5.0"}
_SEQUENCING_WORDS = {"lyra": "Lyra: a nested start waits", "simple": "Simple: it runs at once"}
_REASON_WORDS = {"cancelled": "as cancelled", "finished": "as finished"}
_TRIGGER_WORDS = {
    "phase_start": "starts",
    "phase_end": "ends",
    "message": "is broadcast",
    "score": "a score reaches",
    "condition": "it turns true that",
    "agent_death": "dies",
}

DEFAULT_DISPLAY_TIME = 2.2
_TagList = Annotated[tuple[OtherTag, ...], Meta(max_length=MAX_ACCOLADE_TAGS)]
# A processor's accolade for each count.
AccoladeMap = Annotated[dict[Positive, AccoladeTag], Meta(max_length=MAX_ACCOLADES)]


class Phase(Saved, frozen=True):
    tag: Annotated[Tag, about("GamePhaseTag", "The phase's gameplay tag.")]
    duration: Annotated[
        Seconds | None,
        tuned_as("{tag}.Duration"),
        about("Duration", "A timer that dies with the phase's run."),
    ] = None
    next: Annotated[Tag | None, about("Next", "The timer starts this; with none, the phase finishes.")] = None
    cancellable: Annotated[bool, about("Can be cancelled", "Off: it survives other phases' starts.")] = True


class PhaseRules(Saved, frozen=True):
    rule: Annotated[
        PhaseRule, about("Rule", "Decides which active phases a start cancels.", words=_RULE_WORDS)
    ] = "strict"
    tags: Annotated[tuple[Phase, ...], Meta(max_length=MAX_PHASES), about("Phases", "Declared phases.")] = ()
    sequencing: Annotated[
        Sequencing,
        about(
            "Sequencing",
            "In Lyra, a start asked for during another start waits for it. Simple runs it at once.",
            words=_SEQUENCING_WORDS,
        ),
    ] = "lyra"


class Observer(Saved, frozen=True, kw_only=True):
    name: Annotated[
        Name | None, about("Name", "Events call it this, and its rolls follow from it.", absent="its number")
    ] = None
    when: Annotated[Trigger, about("When", "What it listens for.", words=_TRIGGER_WORDS)]
    tag: Annotated[Tag | None, about("Tag", "The phase or message that it listens for.")] = None
    kind: Annotated[AgentKind | None, about("Kind", "The kind of agent whose death it hears.")] = None
    count: Annotated[
        Positive | None,
        tuned_as("Observer.{number}.Count", measure="count"),
        about("Count", "The score that fires it, once a match."),
    ] = None
    match: Annotated[
        MatchType, about("MatchType", "Partial also hears the tags under it.", words=MATCH_TYPES)
    ] = "exact"
    reason: Annotated[
        EndReason | None,
        about("Reason", "Hear only this kind of end.", absent="for any reason", words=_REASON_WORDS),
    ] = None
    chance: Annotated[
        Share | None,
        tuned_as("Observer.{number}.Chance", measure="chance"),
        about("Chance", "From 0 to 1, rolled each time that it hears, before any delay.", absent="always"),
    ] = None
    after: Annotated[
        Seconds,
        tuned_as("Observer.{number}.After"),
        about("After", "Above 0, a world timer, which outlives phases."),
    ] = 0.0
    random_delay: Annotated[
        Seconds | None,
        tuned_as("Observer.{number}.RandomDelay"),
        about("Random delay", "Up to this much is added to After, rolled each time."),
    ] = None
    during: Annotated[Tag | None, about("During", "Skip the action unless this phase is active.")] = None
    conditions: Annotated[
        tuple[StateCondition, ...],
        Meta(max_length=MAX_CONDITIONS),
        about("If", "Skip the actions unless these all hold.", noun="condition"),
    ] = field(default=(), name="if")
    with_phase: Annotated[bool, about("With phase", "The delay dies with the run whose start set it.")] = (
        False
    )
    registered: Annotated[
        Seconds | None, about("Registered", "It hears nothing before this time.", absent="from the start")
    ] = None
    do: Annotated[Actions, Meta(min_length=1), about("Do", "The actions, in order.", noun="action")]

    @property
    def longest_delay(self) -> float:
        return self.after + (self.random_delay or 0.0)

    @property
    def is_random(self) -> bool:
        return self.chance is not None or bool(self.random_delay)


def _default_chain_tags() -> dict[int, str]:
    return {
        2: "Accolade.DoubleKill",
        3: "Accolade.TripleKill",
        4: "Accolade.QuadKill",
        5: "Accolade.PentaKill",
    }


class Accolade(Saved, frozen=True):
    tag: Annotated[AccoladeTag, about("Tag", "The message that shows it.")]
    name: Annotated[Name | None, about("DisplayName", "None shows the tag's last segment.")] = None
    display_time: Annotated[
        Seconds, tuned_as("{tag}.DisplayDuration"), about("DisplayDuration", "Its time on screen.")
    ] = DEFAULT_DISPLAY_TIME
    family: Annotated[
        OtherTag | None,
        about(
            "Family", "It has this tag and cancels it. With no tags at all, its tag's parent is its family."
        ),
    ] = None
    tags: Annotated[_TagList, about("AccoladeTags", "Others cancel it by these.")] = ()
    cancel_tags: Annotated[
        _TagList, about("CancelAccoladesWithTag", "It removes shown and waiting ones with a matching tag.")
    ] = ()
    location: Annotated[
        OtherTag | None, about("LocationTag", "Each location has its own queue.", absent="the usual place")
    ] = None


class ChainRules(Saved, frozen=True):
    chain_time_limit: Annotated[
        Seconds, tuned_as("ChainTimeLimit"), about("ChainTimeLimit", "The longest gap that keeps a chain.")
    ] = 4.5
    during: Annotated[Tag | None, about("During", "Ignore eliminations outside this phase.")] = None
    tags: Annotated[AccoladeMap, about("EliminationChainTags", "The accolade for each chain length.")] = (
        field(default_factory=_default_chain_tags)
    )
    accolades: Annotated[
        tuple[Accolade, ...],
        Meta(max_length=MAX_ACCOLADES),
        about("Accolades", "How the relay shows each one."),
    ] = ()


class StreakRules(Saved, frozen=True):
    tags: Annotated[AccoladeMap, about("ElimStreakTags", "The accolade for each streak.", noun="streak")] = {}


class Lives(Saved, frozen=True):
    respawn_after: Annotated[
        Seconds | None,
        tuned_as("RespawnAfter"),
        about("Respawn after", "How long a player stays dead. At 0, no one is ever dead.", absent="no timer"),
    ] = 0.0
    respawn_on: Annotated[Tag | None, about("Respawn on", "All come back when this phase starts.")] = None


class Scoring(Saved, frozen=True):
    during: Annotated[Tag | None, about("During", "Eliminations score only in this phase.")] = None
    reset_on: Annotated[Tag | None, about("Reset on", "Scores go back to 0 when this phase starts.")] = None
    teams: Annotated[dict[Team, tuple[Player, ...]], about("Teams", "Players who share one score.")] = {}
    team_kills: Annotated[bool, about("Team kills score", "Off, a teammate is worth nothing.")] = False
