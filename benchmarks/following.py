"""What one append to a followed log costs, from the poll to the painted window and the updated Problems."""

import random
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from statistics import mean, median
from string import ascii_uppercase
from tempfile import TemporaryDirectory
from time import process_time

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from benchmarks.figures import Figure
from debugger.formats.bundled import sample_path
from debugger.formats.importing import NO_OPTIONS, ImportOptions
from debugger.formats.logs.messages import STOCK_CHAIN_TAGS
from debugger.formats.opening import read_rules
from debugger.model.document.flow_rules import ChainRules
from debugger.model.document.inputs import ELIMINATION_CHANNEL
from debugger.views.application import application, window_in
from debugger.views.logs.following import follow_path

_SHORT = 400
_LONG = 4_000
_ROUNDS = 9
_APPENDS = 15
_QUIET_POLLS = 16
_PLAYERS = 12
_START = datetime(2026, 3, 9, 20)


def figures() -> Iterator[Figure]:
    application()
    ruled = ImportOptions(read_rules(sample_path("deathmatch")))
    for name, options, is_faulty in (
        ("no rules", NO_OPTIONS, False),
        ("Deathmatch's rules", ruled, False),
        ("a faulty build", ruled, True),
    ):
        # In turns, since a machine's speed drifts.
        rounds = [
            (*_costs(_SHORT, options, is_faulty), *_costs(_LONG, options, is_faulty)) for _ in range(_ROUNDS)
        ]
        short, _, long, quiet = map(median, zip(*rounds, strict=True))
        yield Figure(f"A kill added to {_LONG:,}, {name}", long, f"added to {_SHORT}", short, 1.5)
        yield Figure(f"An irrelevant line added to {_LONG:,}, {name}", quiet, "a kill added", long, 0.33)


def _costs(count: int, options: ImportOptions, is_faulty: bool = False) -> tuple[float, float]:
    """Milliseconds of CPU: the median for a kill, and the mean for a line that only moves the clock."""
    kills = _kills(is_faulty)
    with TemporaryDirectory() as folder:
        path = Path(folder, "live.log")
        path.write_text(
            _line(0, "LogWorld: Bringing World /Game/L.L up for play (max tick rate 30) at 2026.03.09")
            + _line(1, "LogLyraGamePhase: Beginning Phase 'GamePhase.Playing' (Phase_Playing_C_0)")
            + "".join(next(kills) for _ in range(count))
        )
        window = window_in(Path(folder), (1366, 768))
        window.shell.guards.clear()
        window.show()
        window.shell.docks.use_layout("QA")
        following = follow_path(window.shell, path, options)
        for timer in following.findChildren(QTimer):
            timer.stop()
        window.settle()

        def cost_of(text: str) -> float:
            with path.open("a") as file:
                file.write(text)
            started = process_time()
            following.poll()
            window.settle()
            QApplication.processEvents()
            return (process_time() - started) * 1000

        of_kills = [cost_of(next(kills)) for _ in range(_APPENDS)]
        end = window.shell.workspace.match.duration or 0
        chatter = (_line(end + poll / 4, "LogNet: Verbose: Sending") for poll in range(1, _QUIET_POLLS + 1))
        # The mean, since most of these wait and are shown together.
        of_chatter = mean(map(cost_of, chatter))
        window.close()
    return median(of_kills), of_chatter


def _kills(is_faulty: bool) -> Iterator[str]:
    """Each elimination's line, with that of its chain accolade. A faulty build logs a warning instead."""
    luck = random.Random(0)
    chains: dict[int, tuple[float, int]] = {}
    limit = ChainRules().chain_time_limit
    at = 2.0
    while True:
        at += luck.choice((0.25, 0.5, 0.75, 1.25))
        player = luck.randrange(_PLAYERS)
        last, length = chains.get(player, (at, 0))
        length = length + 1 if at - last <= limit else 1
        chains[player] = at, length
        text = _message(at, ELIMINATION_CHANNEL, player, f"Target={_player(_PLAYERS)}")
        if is_faulty:
            text += _line(at, f"LogNet: Warning: No channel for {ascii_uppercase[player]}")
        elif length in STOCK_CHAIN_TAGS:
            text += _message(at, STOCK_CHAIN_TAGS[length], player, f"Magnitude={length}.000000")
        yield text


def _player(number: int) -> str:
    return f"LyraPlayerState'/Game/L.L:PersistentLevel.P{number}'"


def _message(at: float, channel: str, player: int, rest: str) -> str:
    fields = f'(Verb=(TagName="{channel}"),Instigator={_player(player)},{rest})'
    return _line(at, f"LogGameplayMessageSubsystem: BroadcastMessage(Server, {channel}, {fields})")


def _line(at: float, text: str) -> str:
    moment = _START + timedelta(seconds=at)
    return f"[{moment:%Y.%m.%d-%H.%M.%S}:{moment.microsecond // 1000:03}][{int(at * 30) % 1000:3}]{text}\n"
