"""Short ways to check a match, and to write a small server log."""

from pathlib import Path

from msgspec.structs import replace

from debugger.analysis.checks.problems.finding import finding, running_case
from debugger.formats.opening import read_matches
from debugger.model.basics.work import finish

CASES = Path(__file__).parent / "cases"


def known(name, inputs=slice(None)):
    found = read_matches(CASES / f"{name}.match.json")[0].document
    return with_inputs(found, found.match.inputs[inputs])


def with_inputs(document, inputs):
    return replace(document, match=replace(document.match, inputs=tuple(inputs)))


def case_of(document):
    return finish(running_case(document))


def problems(document, code=None):
    return [problem for problem in finish(finding(case_of(document))) if code in (None, problem.code)]


def codes(document):
    return {problem.code for problem in problems(document)}


def phase_line(verb, name):
    return f"LogLyraGamePhase: {verb} Phase 'Game.{name}' (Phase_{name}_C_0)"


def cancelling(new, old):
    return [phase_line("Beginning", new), phase_line("\tEnding", old), phase_line("Ended", old)]


def message_line(tag, player, more=""):
    state = "LyraPlayerState'\"/Game/Maps/L_Pit.L_Pit:PersistentLevel.{}\"'".format
    fields = f'Verb=(TagName="{tag}"),Instigator={state(player)},{more.format(state("Victim"))}'
    return f"LogGameplayMessageSubsystem: BroadcastMessage(Dedicated Server, {tag}, ({fields}))"


def kill_lines(player, chain=0):
    kill = message_line("Lyra.Elimination.Message", player, "Target={},Magnitude=1.000000")
    tag = f"Lyra.ShooterGame.Accolade.EliminationChain.{chain}x"
    return [kill, *[message_line(tag, player, f"Magnitude={chain}.000000")] * bool(chain)]


def write_log(path, lines_by_second):
    """Each second's lines share a frame, and are a millisecond apart as in a real log."""
    timeline = {
        0: ["LogWorld: Bringing World /Game/Maps/L_Pit.L_Pit up for play (max tick rate 30) at 2026.01.01"],
        **lines_by_second,
        59: ["LogWorld: BeginTearingDown for /Game/Maps/L_Pit"],
    }
    path.write_text(
        "".join(
            f"[2026.01.01-10.00.{second:02}:{place:03}][{second * 30 % 1000:3}]{line}\n"
            for second in sorted(timeline)
            for place, line in enumerate(timeline[second])
        ),
        encoding="utf-8",
    )
    return path


def read_log(path, lines_by_second):
    return read_matches(write_log(path, lines_by_second))[0].document


_FIGHT = {8: kill_lines("Zed"), 10: kill_lines("Zed", 2), 20: kill_lines("Kim")}
_WARMUP = {1: [phase_line("Beginning", "Warmup")]}
HEALTHY_LOG = {**_WARMUP, 5: cancelling("Playing", "Warmup"), **_FIGHT, 30: cancelling("PostGame", "Playing")}
RACE_LOG = {**_WARMUP, 5: [*cancelling("PostGame", "Warmup"), phase_line("Beginning", "Playing")], **_FIGHT}
SURVIVOR_LOG = {**HEALTHY_LOG, 30: [phase_line("Beginning", "PostGame")]}
