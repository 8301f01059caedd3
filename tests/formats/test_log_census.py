"""A log with too many events is refused early, on the same line as if it had been read that far."""

import pytest

from debugger.formats.logs import census, reading, scanner
from debugger.formats.opening import read_matches
from debugger.model.basics.errors import InputError
from tests.logs import begin, world

LIMIT = 300
KILL = "BroadcastMessage(Server, Lyra.Elimination.Message, (Instigator=LyraPlayerState'/G/L.L:P.P{n}'))\n"
NO_EVENTS = (
    "BroadcastMessage(Server, Lyra.Damage.Message, (Magnitude={n}))\n"
    "BroadcastMessage(Server, Lyra.Elimination.Message, (Instigator={n}\n"
    "LogLyraGamePhase: Beginning Phase 'Round..{n}'\n"
    "LogTemp: the moon's phase is {n}\n"
)


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    monkeypatch.setattr(scanner, "MAX_INPUTS", LIMIT)
    monkeypatch.setattr(census, "MAX_INPUTS", LIMIT)
    monkeypatch.setattr(census, "_EVENTS_PER_FORECAST", 10)
    monkeypatch.setattr(census, "_PIECE_BYTES", 3_001)
    monkeypatch.setattr(reading, "PIECE_BYTES", 1_000)


@pytest.fixture
def kept(monkeypatch):
    """The entries that the scanner has made."""
    made = []
    entry = scanner.Entry
    monkeypatch.setattr(scanner, "Entry", lambda *fields: made.append(fields) or entry(*fields))
    return made


def log_of(folder, kills, encoding="utf-8", newline="\n"):
    body = "".join((NO_EVENTS + KILL).format(n=n) for n in range(kills))
    path = folder / "game.log"
    path.write_text(world() + begin(1, "Round") + body.rstrip(), encoding, newline=newline)
    return path


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8", "\r\n"), ("utf-16", "\r\n")])
@pytest.mark.parametrize("kills", [LIMIT, 2 * LIMIT])
def test_too_many_events_are_refused_before_most_are_read(tmp_path, kept, kills, encoding, newline):
    with pytest.raises(InputError) as refused:
        read_matches(log_of(tmp_path, kills, encoding, newline))
    line = (world() + begin(1, "Round")).count("\n") + 5 * LIMIT
    assert refused.value.place == f"line {line:,}"
    assert refused.value.cause == "the log has more than the limit of 300 events"
    assert len(kept) < LIMIT / 10


def test_lines_that_only_look_like_events_do_not_count(tmp_path, kept):
    assert len(read_matches(log_of(tmp_path, LIMIT - 1))) == 1
    assert len(kept) == LIMIT


def test_a_log_far_from_the_limit_is_read_only_once(tmp_path, monkeypatch):
    monkeypatch.delattr(census.Census, "_take")
    assert len(read_matches(log_of(tmp_path, LIMIT // 5))) == 1
