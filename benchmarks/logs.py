"""Reading a large log, beside `grep -c` on the same words."""

import os
import random
import subprocess
from datetime import datetime, timedelta
from pathlib import Path
from shutil import which
from tempfile import TemporaryDirectory

from benchmarks.figures import Figure, best_of
from debugger.formats.logs.lines import KEYWORDS
from debugger.formats.opening import read_matches

_MEGABYTES = 250
_LINES_A_FRAME = 8
_FRAMES_A_MATCH = 30 * 600
_START = datetime(2026, 3, 9, 20)
_CHATTER = (
    "LogNet: Verbose: Sending bunch {n} on channel 14 to connection IpConnection_3, pending 0",
    "LogStreaming: Display: FlushAsyncLoading({n}): 1 QueuedPackages, 0 AsyncPackages",
    "LogAbilitySystem: Verbose: Activated [GA_Weapon_Fire_Rifle_Auto_C_{n}] on B_Hero_ShooterMannequin_C_7",
    "LogAIModule: Verbose: Moving B_AI_Controller_C_2 to X={n}.250 Y=-1840.500 Z=92.150, building a path",
    "LogGarbage: Collecting garbage took {n} us and left 48213 objects",
)
_WARNING = "LogAnimation: Warning: Montage AM_Fire_{n} has no slot named UpperBody"
_KILL = (
    "LogGameplayMessageSubsystem: BroadcastMessage(Server, Lyra.Elimination.Message, (Instigator="
    "LyraPlayerState'/Game/L.L:PersistentLevel.P{n}',Target=LyraPlayerState'/Game/L.L:PersistentLevel.Q'))"
)


def figures() -> list[Figure]:
    if which("grep") is None:
        return []
    with TemporaryDirectory() as folder:
        path = Path(folder, "night.log")
        write_log(path, _MEGABYTES)
        words = [part for word in KEYWORDS for part in ("-e", word.decode())]
        # Into a pipe, since grep stops at the first hit when its output is thrown away.
        grep = best_of(
            3,
            lambda: subprocess.run(
                ["grep", "-ciF", *words, path], stdout=subprocess.PIPE, env=os.environ | {"LC_ALL": "C"}
            ),
        )
        reading = best_of(3, lambda: read_matches(path))
    return [Figure(f"Reading a {_MEGABYTES} MB log", reading, "grep -c", grep, 10)]


def write_log(path: Path, megabytes: int) -> None:
    """A server's ten-minute matches, with an elimination every 5 s and a warning in every 100 lines."""
    luck = random.Random(0)
    frame = 0
    with path.open("w", newline="\r\n") as file:
        while frame % 1000 or file.tell() < megabytes * 1_000_000:
            moment = _START + timedelta(seconds=frame / 30)
            prefix = f"[{moment:%Y.%m.%d-%H.%M.%S}:{moment.microsecond // 1000:03}][{frame % 1000:3}]"
            file.writelines(f"{prefix}{text}\n" for text in _lines_of(frame, luck))
            frame += 1


def _lines_of(frame: int, luck: random.Random) -> list[str]:
    kinds = (_WARNING if luck.random() < 0.01 else luck.choice(_CHATTER) for _ in range(_LINES_A_FRAME))
    lines = [kind.format(n=frame) for kind in kinds]
    if frame % _FRAMES_A_MATCH == 0:
        lines.append("LogWorld: Bringing World /Game/L.L up for play (max tick rate 30) at 2026.03.09")
        lines.append("LogLyraGamePhase: Beginning Phase 'GamePhase.Playing' (Phase_Playing_C_0)")
    elif frame % 150 == 0:
        lines.append(_KILL.format(n=luck.randrange(8)))
    return lines
