"""Problems that a log shows in the game itself: crashes, ensures, and what it did against its rules."""

from functools import partial
from typing import assert_never

from msgspec.structs import replace

from debugger.analysis.checks.problems.problem import Case, Findings, Problem
from debugger.analysis.checks.why_not import why_not
from debugger.analysis.describe import observer_name, short_tag
from debugger.analysis.logs.accolades import Missing
from debugger.analysis.logs.agenda import Overdue
from debugger.analysis.logs.audit import Audit
from debugger.analysis.logs.comparison import kill_events, start_lines
from debugger.analysis.logs.firings import Firing
from debugger.analysis.logs.follower import Unexpected
from debugger.analysis.logs.stacks import innermost_code, own_message, source_place
from debugger.model.basics.tags import TagPath, leaf_of, same_tag, tag_path
from debugger.model.basics.ticks import nearest_tick
from debugger.model.basics.wording import clock, seconds
from debugger.model.document.inputs import StartPhase
from debugger.model.document.observed import CONSOLE, LoggedMark
from debugger.model.engine.flow.chains import ChainAwarded
from debugger.model.recording.recording import Cursor

_LONGEST_TITLE = 80
_NO_TAG = "None"
_COMPLAINTS = {"warning": "a warning", "error": "an error", "ensure": "a failed ensure"}


def reported_faults(case: Case) -> Findings:
    """Crashes and failed ensures."""
    observed = case.document.observed
    for mark in observed.marks if observed else ():
        if mark.kind == "crash":
            yield Problem(
                "game-crashed",
                "error",
                (),
                _cursor(case, mark.at),
                "The game crashed",
                f"The match ends in a fatal error (line {mark.line:,}): {_report(mark)}",
                "Give a programmer the stack in the log, and the crash's folder under Saved/Crashes.",
                "The match runs until its world is torn down.",
                lines=(mark.line,),
            )
        elif mark.kind == "ensure":
            yield Problem(
                "game-ensure",
                "warning",
                (mark.text, source_place(mark)),
                _cursor(case, mark.at),
                f"Ensure failed: {mark.text}"[:_LONGEST_TITLE],
                f"An ensure failed (line {mark.line:,}): {_report(mark)}",
                "Give a programmer the stack in the log. An ensure reports only its first failure in a "
                "process, so later matches may have the same fault in silence.",
                "No ensure fails.",
                lines=(mark.line,),
            )


def untagged_phases(case: Case) -> Findings:
    """Phases that the game logged as None."""
    observed = case.document.observed
    for run in observed.phases if observed else ():
        if same_tag(run.tag, _NO_TAG):
            yield Problem(
                "phase-untagged",
                "warning",
                (),
                _cursor(case, run.at),
                "A phase has no tag",
                f"A phase called None began (line {run.line:,}). That is how Unreal writes an empty tag, "
                "so no observer can hear it.",
                "Set GamePhaseTag on the ability that this line names.",
                "Every phase ability has a GamePhaseTag.",
                lines=(run.line,),
            )


def broken_flow(case: Case) -> Findings:
    """Starts and ends that the rules demand and the log lacks, and the other way round."""
    audit = case.audit
    if audit is None:
        return
    yield from map(partial(_overdue, case, audit), audit.followed.overdue)
    # Only the first of its kind is told in full, since asking why not is slow.
    told: set[tuple[object, ...]] = set()
    for found in audit.followed.unexpected:
        about = (tag_path(found.news.run.tag), found.news.what, found.how)
        yield _unexpected(case, audit, found, about, is_first=about not in told)
        told.add(about)


def wrong_accolades(case: Case) -> Findings:
    """Accolades that were due and not sent, and chains that were awarded past the limit."""
    audit = case.audit
    if audit is None:
        return
    by_verb: dict[TagPath, list[Missing]] = {}
    for each in audit.awarding.missing:
        by_verb.setdefault(tag_path(each.award.message.verb), []).append(each)
    # Only the first is put into words, since a build that sends none may owe thousands.
    for first, *others in by_verb.values():
        repeats = tuple([_kill_cursor(case, each.kill.line, each.kill.at) for each in others])
        yield replace(_missing(case, audit, first), repeats=repeats)
    for undue in audit.awarding.undue:
        accolade = undue.accolade
        yield Problem(
            "accolade-unexpected",
            "warning",
            (),
            _kill_cursor(case, accolade.kill or 0, accolade.at),
            "A chain outlasts the limit",
            f"The game gave {accolade.player} {accolade.tag} (line {accolade.line:,}) for an elimination "
            f"{seconds(undue.gap)} after their last, and ChainTimeLimit is {seconds(audit.awarding.limit)}.",
            "Check ChainTimeLimit in this build, and whether the game was paused.",
            "The chain is broken, and no accolade is sent.",
            lines=(accolade.line,),
        )


def _overdue(case: Case, audit: Audit, found: Overdue) -> Problem:
    firing = found.firing
    tag = found.action.tag
    is_start = isinstance(found.action, StartPhase)
    verb = "start" if is_start else "finish"
    cursor = _cursor(case, firing.due)
    later = (
        run.at if is_start else run.end_at for run in audit.evidence.observed.phases if same_tag(run.tag, tag)
    )
    came = next((at for at in later if at is not None and at > firing.latest), None)
    if came is None:
        outcome = f"The log runs on for {seconds(audit.evidence.end - firing.due)} without it."
    else:
        outcome = f"It next {verb}{'s' if is_start else 'es'} {seconds(came - firing.due)} later."
    active = ", ".join(map(partial(short_tag, case.recording), case.history.active_at(cursor.tick)))
    rule = _rule(case, firing)
    return Problem(
        "phase-overdue",
        "error",
        (tag_path(tag), verb, firing.origin),
        cursor,
        f"{leaf_of(tag)} {'is overdue' if is_start else 'does not finish'}",
        f"{_capital(rule)} was bound to {verb} {tag} at {_clock(case, firing.due)}. {outcome} "
        f"Active then: {active or 'nothing'}.{_complaint_near(audit, firing.due)}"
        f"{_about_pauses(audit, firing, came)}",
        f"Look at the game's code for {rule}, and at any warning logged around that time. "
        "If the game is meant to wait, change the rules.",
        f"{short_tag(case.recording, tag)} {verb}{'s' if is_start else 'es'} at {_clock(case, firing.due)}.",
        awaited=tag if is_start else None,
    )


def _complaint_near(audit: Audit, at: float) -> str:
    """Only its line is named, as its text may hold names that a report must not."""
    marks = audit.evidence.observed.marks
    near = (mark for mark in marks if abs(mark.at - at) <= audit.evidence.slack)
    for mark in near:
        if mark.kind in _COMPLAINTS:
            return f" The game logged {_COMPLAINTS[mark.kind]} then, on line {mark.line:,}."
    return ""


def _about_pauses(audit: Audit, firing: Firing, came: float | None) -> str:
    """What the log shows of a pause, which stops the game's timers while its frames go on."""
    if firing.due == firing.set_at:
        return ""
    evidence = audit.evidence
    until = evidence.end if came is None else came
    commands = [mark for mark in evidence.observed.marks if mark.category == CONSOLE and mark.at <= until]
    if commands:
        last = commands[-1]
        return f" The console command '{last.text}' (line {last.line:,}) may have held the game's clock back."
    late = until - firing.due
    lull = evidence.longest_lull(firing.set_at, until)
    if lull + evidence.slack >= late:
        return f" A pause of {seconds(late)} would look the same, as Unreal does not log one."
    return f" No single pause explains it, as the logged play never stops for more than {seconds(lull)}."


def _unexpected(
    case: Case, audit: Audit, found: Unexpected, about: tuple[object, ...], is_first: bool
) -> Problem:
    news = found.news
    tag = news.run.tag
    is_start = news.what == "asked"
    verb = "starts" if is_start else "finishes"
    keys = {line: key for key, line in case.recording.derived(start_lines).items()} if is_first else {}
    line = int(news.line)
    cursor = _cursor(case, news.run.at if is_start else news.at, keys.get(line))
    reason, fix = _reason(case, found)
    if is_first and is_start and found.how == "out of order":
        before = cursor if cursor.event is not None else Cursor(max(0, cursor.tick - 1))
        reason += " " + " ".join(why_not(case.recording, tag, before, audit))
    is_whole = audit.evidence.observed.is_whole
    if not is_whole:
        reason += " The log begins mid-match, so something before its first line may explain this."
    return Problem(
        "phase-unexpected",
        "error" if is_whole else "warning",
        about,
        cursor,
        f"{leaf_of(tag)} {verb} {found.how}",
        f"{tag} {verb} at {_clock(case, news.at)} (line {line:,}). {reason}",
        f"{fix} If the game is right, add that to the rules.",
        f"{short_tag(case.recording, tag)} does not {'start' if is_start else 'finish'} then.",
        lines=(line,),
    )


def _reason(case: Case, found: Unexpected) -> tuple[str, str]:
    """Why the rules do not allow it, and the likely fix."""
    firing = found.nearest
    if firing is None or found.how == "out of order":
        return "Nothing in the rules could do that then.", "Look for other code that does it."
    rule = _rule(case, firing)
    due = _clock(case, firing.due)
    off = seconds(abs(firing.due - found.news.at))
    match found.how:
        case "too early":
            return (
                f"{_capital(rule)} is not due until {due}, {off} later.",
                "Look for other code that does it.",
            )
        case "too late":
            return f"{_capital(rule)} was due at {due}, {off} earlier.", "Look for what held it up."
        case "again":
            first = next(run for run in firing.used.values() if same_tag(run.tag, found.news.run.tag))
            return (
                f"{_capital(rule)} already started it at {_clock(case, first.at)} (line {first.line:,}).",
                "Look for code that runs twice, or for two starters that do not know of each other.",
            )
        case "from a stale timer":
            owner = short_tag(case.recording, firing.owner.tag if firing.owner else "")
            return (
                f"{_capital(rule)} would run out now, but it should have died when {owner} ended.",
                f"The game's timer probably outlives {owner}: clear it when the phase ends.",
            )
        case _:
            assert_never(found.how)


def _missing(case: Case, audit: Audit, found: Missing) -> Problem:
    evidence = audit.evidence
    message = found.award.message
    if isinstance(found.award, ChainAwarded):
        whose = "the rules'" if evidence.has_rules else "an assumed"
        earned = (
            f"a chain of {message.magnitude} under {whose} ChainTimeLimit of {seconds(audit.awarding.limit)}"
        )
    else:
        earned = f"number {message.magnitude} of their streak"
    none = "" if evidence.observed.accolades else " The log has no accolade at all."
    return Problem(
        "accolade-missing",
        "error" if evidence.has_rules and evidence.observed.is_whole else "warning",
        (tag_path(message.verb),),
        _kill_cursor(case, found.kill.line, found.kill.at),
        f"{'.'.join(message.verb.split('.')[-2:])} was never sent",
        f"{message.instigator}'s elimination (line {found.kill.line:,}) makes {earned}, "
        f"and the game did not send {message.verb}.{none}",
        "Check that the experience adds this processor on the server, and its tags and limit in this build."
        + " Give the log its rules to be sure of the limit." * (not evidence.has_rules),
        f"{message.instigator} is sent {message.verb}.",
        lines=(found.kill.line,),
    )


def _rule(case: Case, firing: Firing) -> str:
    kind, name = firing.origin
    if isinstance(name, int):
        own = case.document.match.observers[name].name
        return f"observer '{own}'" if own else observer_name(case.document.match, name).lower()
    if kind == "script":
        return "the rules' own input"
    return f"{short_tag(case.recording, name)}'s {'timer' if kind == 'timer' else 'PhaseEnded callback'}"


def _report(mark: LoggedMark) -> str:
    """The failure, the programmer's own words for it, and where it is."""
    sentences = [_sentence(text) for text in (mark.text, own_message(mark)) if text]
    where = ", at ".join(filter(None, (innermost_code(mark), source_place(mark))))
    return " ".join(sentences) + (f" It is in {where}." if where else "")


def _cursor(case: Case, at: float, event: int | None = None) -> Cursor:
    return Cursor(min(nearest_tick(at, case.recording.match.tick_rate), case.recording.last_tick), event)


def _kill_cursor(case: Case, line: int, at: float) -> Cursor:
    event = case.recording.derived(kill_events).get(line)
    return _cursor(case, at) if event is None else Cursor(event.tick, event.key)


def _clock(case: Case, at: float) -> str:
    rate = case.recording.match.tick_rate
    return clock(nearest_tick(at, rate), rate)


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def _sentence(text: str) -> str:
    return text if text.endswith((".", "!", "?")) else f"{text}."
