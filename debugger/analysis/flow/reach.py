"""Where the links lead: which phases can start, and whether the match can come to rest.

It errs towards "can". Any score, elimination or message is taken to be possible, and so is any value of a
counter that some action changes.
"""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from debugger.analysis.describe import describe_state
from debugger.analysis.flow.links import (
    ANY_TIME,
    INPUTS,
    Link,
    PlacedAction,
    linking,
    needed_phases,
    observers_on,
    starters_of,
    stepping,
)
from debugger.model.basics.tags import TagPath, is_strict_ancestor, lineage, matches, tag_path
from debugger.model.basics.work import Work
from debugger.model.document.conditions import Compare
from debugger.model.document.flow_rules import PHASE_TRIGGERS, Observer
from debugger.model.document.inputs import ChangeCounter, EndPhase
from debugger.model.document.match import Match
from debugger.model.engine.flow.cancellation import verdict
from debugger.model.engine.flow.conditions import holds
from debugger.model.engine.flow.observers import hears
from debugger.model.engine.flow.state import FlowState


class Reach(Struct, frozen=True):
    links: list[Link]
    # The links that can never be taken, even from a phase that runs, each with the reason.
    blocked: dict[Link, str]
    # The links that can be taken.
    open: frozenset[Link]
    # Phases that nothing can start. A tag that only groups running phases is not one.
    unreachable: list[str]
    # Phases that can start, and that nothing of their own or of a phase above them follows.
    last: list[str]
    # With no last phase, those that the match goes round for ever.
    endless: list[str]

    @property
    def is_wired(self) -> bool:
        """Whether rules start phases. Otherwise the match is a script, and its unused tags are no fault."""
        return any(link.starter.kind not in ("input", "nested") for link in self.links)


def reaching(match: Match, spellings: dict[TagPath, str]) -> Work[Reach]:
    """Raises InputError when there are too many links."""
    links = yield from linking(match, spellings)
    steps = yield from stepping(match)
    obstacles = _Obstacles(match, steps)
    blocked = {}
    for link in links:
        if reasons := [reason for each in observers_on(match, link) if (reason := obstacles.to(each))]:
            blocked[link] = reasons[0]
        yield None
    usable = yield from _opening(match, [link for link in links if link not in blocked])
    reached = list(dict.fromkeys(link.target for link in usable))
    last = []
    for tag in reached:
        if _is_last(match, usable, tag):
            last.append(tag)
        yield None
    endless = [] if last else (yield from cycling(_successors(usable, reached)))
    return Reach(links, blocked, frozenset(usable), _unreachable(match, links, reached), last, endless)


def why_unreachable(reach: Reach, tag: str) -> str:
    """A sentence about one of `reach.unreachable`."""
    ways_in = starters_of(reach.links, tag)
    if not ways_in:
        return f"No input, timer, observer or callback starts {tag}."
    if reasons := [reach.blocked[link] for link in ways_in if link in reach.blocked]:
        return f"The observer that starts {tag} can never act: {reasons[0]}."
    return f"All that starts {tag} needs a phase that can never start itself."


def cycling(successors: Mapping[str, Iterable[str]]) -> Work[list[str]]:
    """The keys from which a path leads back to themselves."""
    found = []
    for start in successors:
        seen = set(successors[start])
        waiting = list(seen)
        while waiting and start not in seen:
            new = set(successors.get(waiting.pop(), ())) - seen
            seen |= new
            waiting += new
        if start in seen:
            found.append(start)
        yield None
    return found


def leaves(link: Link, tag: str) -> bool:
    """Whether this phase is the link's source, or stands in for it."""
    return matches(tag, link.source) if link.chain[0].is_partial else tag == link.source


class _Obstacles:
    """What keeps an observer from ever acting, whatever the players do."""

    def __init__(self, match: Match, steps: list[PlacedAction]) -> None:
        actions = [step.action for step in steps]
        counted = {action.counter for action in actions if isinstance(action, ChangeCounter)}
        self._match = match
        self._fixed = match.counters.keys() - counted
        self._finishing = {action.tag for action in actions if isinstance(action, EndPhase)}
        self._finishing |= {p.tag for p in match.phases.tags if p.duration is not None and p.next is None}

    def to(self, observer: Observer) -> str:
        if observer.chance == 0:
            return "its chance is 0"
        if observer.reason == "finished" and not any(
            hears(observer, "phase_end", tag, "finished") for tag in self._finishing
        ):
            return f"{observer.tag} never finishes: nothing ends it, and it has no duration without a next"
        for that in observer.conditions:
            if isinstance(that, Compare):
                names = [side for side in (that.left, that.right) if isinstance(side, str)]
                if self._fixed.issuperset(names) and not holds(that, self._match, FlowState()):
                    return f"it needs that {describe_state(that)}, and no action changes that"
        return ""


def _opening(match: Match, links: list[Link]) -> Work[list[Link]]:
    """Spreads out from the inputs, along each link whose phases can all be active."""
    started = {tag_path(INPUTS), tag_path(ANY_TIME)}
    # The started phases and every tag above one.
    active = set(started)
    needs = {
        link: {tag_path(tag) for each in observers_on(match, link) for tag in needed_phases(each)}
        for link in links
    }
    opened: set[Link] = set()
    while needs:
        before = len(opened)
        for link, needed in list(needs.items()):
            if (
                tag_path(link.source) in (active if link.chain[0].is_partial else started)
                and needed <= active
            ):
                opened.add(link)
                started.add(tag_path(link.target))
                active.update(map(tag_path, lineage(link.target)))
                del needs[link]
        if len(opened) == before:
            break
        yield None
    return [link for link in links if link in opened]


def _unreachable(match: Match, links: list[Link], reached: list[str]) -> list[str]:
    started = set(map(tag_path, reached))
    groups = {tag_path(above) for tag in reached for above in lineage(tag)}
    # A tag above running phases needs no start, unless something hangs on its own run.
    groups -= {tag_path(link.source) for link in links if not link.chain[0].is_partial}
    phases = dict.fromkeys([*(phase.tag for phase in match.phases.tags), *(link.target for link in links)])
    return [tag for tag in phases if tag_path(tag) not in started and tag_path(tag) not in groups]


def _is_last(match: Match, links: list[Link], tag: str) -> bool:
    """Outcomes that one parent chooses between, such as who won, are not taken to follow each other."""
    choosers = {link.source for link in links if link.target == tag and is_strict_ancestor(link.source, tag)}
    for link in links:
        is_outcome = link.source in choosers and matches(link.target, link.source)
        if _leads_on_from(match, link, tag) and (not is_outcome or _hears_children(match, link)):
            return False
    return True


def _hears_children(match: Match, link: Link) -> bool:
    return any(each.when in PHASE_TRIGGERS and each.match == "partial" for each in observers_on(match, link))


def _leads_on_from(match: Match, link: Link, tag: str) -> bool:
    """By a link of its own, of a phase under it, or of a phase that stays active above it."""
    if leaves(link, tag) or is_strict_ancestor(tag, link.source):
        return True
    stays = is_strict_ancestor(link.source, tag) and verdict(match.phases.rule, link.source, tag) == "kept"
    return stays and not matches(link.target, link.source) and not matches(tag, link.target)


def _successors(links: list[Link], tags: list[str]) -> dict[str, set[str]]:
    """A link out of a phase also takes the match out of the phases under it."""
    sources: dict[TagPath, list[Link]] = {}
    for link in links:
        sources.setdefault(tag_path(link.source), []).append(link)
    return {
        tag: {
            link.target
            for above in lineage(tag)
            for link in sources.get(tag_path(above), ())
            if leaves(link, tag) or not matches(link.target, above)
        }
        for tag in tags
    }
