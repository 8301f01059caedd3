"""`matchscope check` on a night's logs, with two cores and with one. It needs Linux, to withhold a core."""

import os
import subprocess
import sys
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.figures import Figure, milliseconds
from debugger.formats.bundled import sample_path

LOGS = 2_000
_SECONDS = 300
_KILL_EVERY_SECONDS = 7
_DUSK = datetime(2026, 3, 9, 20)


def figures() -> list[Figure]:
    if not hasattr(os, "sched_setaffinity") or len(cores := sorted(os.sched_getaffinity(0))) < 2:
        return []
    with TemporaryDirectory() as folder:
        for number in range(LOGS):
            Path(folder, f"server-{number:04}.log").write_text(_log(number), "utf-8")
        one = milliseconds(lambda: _check(folder, cores[:1]))
        two = milliseconds(lambda: _check(folder, cores[:2]))
    return [Figure(f"Checking {LOGS:,} logs on two cores", two, "on one", one, 0.65)]


def _check(folder: str, cores: list[int]) -> None:
    command = [sys.executable, "-m", "debugger", "check", folder, "--rules", str(sample_path("deathmatch"))]
    done = subprocess.run(command, capture_output=True, preexec_fn=lambda: os.sched_setaffinity(0, cores))
    assert f"{LOGS:,} matches: ".encode() in done.stdout, done.stderr


def _log(number: int) -> str:
    """Five minutes of a server: two phases, 40 eliminations, and a line of something else each second."""
    lines = [(0, "LogWorld: Bringing World /Game/L_Yard.L_Yard up for play (max tick rate 30) at dusk")]
    lines += [
        (1, "LogLyraGamePhase: Beginning Phase 'GamePhase.Warmup' (Warmup_C_0)"),
        (16, "LogLyraGamePhase: Beginning Phase 'GamePhase.Playing' (Playing_C_0)"),
        (16, "LogLyraGamePhase: \tEnding Phase 'GamePhase.Warmup' (Default__Warmup_C)"),
        (16, "LogLyraGamePhase: Ended Phase 'GamePhase.Warmup' (Warmup_C_0)"),
    ]
    for second in range(20, _SECONDS):
        lines.append((second, f"LogNet: Verbose: Sent {number + second} bunches"))
        if second % _KILL_EVERY_SECONDS == 0:
            lines.append((second, _kill((second + number) % 8)))
    lines.append((_SECONDS, "LogWorld: BeginTearingDown for /Game/L_Yard"))
    return "".join(
        f"[{_DUSK + timedelta(seconds=second):%Y.%m.%d-%H.%M.%S}:000][{second * 30 % 1000:3}]{text}\n"
        for second, text in lines
    )


def _kill(player: int) -> str:
    channel = "Lyra.Elimination.Message"
    state = "\"/Script/LyraGame.LyraPlayerState'/Game/L.L:PersistentLevel.LyraPlayerState_{}'\""
    fields = f"Instigator={state.format(player)},Target={state.format(player + 1)}"
    message = f'(Verb=(TagName="{channel}"),{fields})'
    return f"LogGameplayMessageSubsystem: BroadcastMessage(Server, {channel}, {message})"
