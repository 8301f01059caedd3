"""A long log is refused after a skim, in the same words as if all of it had been read."""

import pytest

from debugger.formats.importing import ImportOptions
from debugger.formats.logs import reading, scanner, skimming
from debugger.formats.opening import read_matches
from debugger.model.basics.errors import InputError
from tests.builders import document

STAMP = "[2026.03.09-20.00.00:000][  0]"
WORLD = f"{STAMP}LogWorld: Bringing World /Game/L.L up for play\n"
BEGIN = f"{STAMP}LogLyraGamePhase: Beginning Phase 'Round'\n"
MESSAGE = STAMP + "LogGame: BroadcastMessage(Server, {}, (Magnitude=2))\n"
NOISE = (MESSAGE.format("Lyra.Damage.Message") + f"{STAMP}LogNet: Warning: late\n") * 100
CRASH = f"{STAMP}LogWindows: Error: === Critical error: ===\n"


@pytest.fixture
def lines_read(monkeypatch):
    """Pieces are small, and the text of each line that is read is kept."""
    monkeypatch.setattr(reading, "PIECE_BYTES", 64)
    monkeypatch.setattr(skimming, "PIECE_BYTES", 256)
    read = []
    meaning_of = scanner.lines.meaning_of
    monkeypatch.setattr(scanner.lines, "meaning_of", lambda *given: read.append(given) or meaning_of(*given))
    return read


def refusal(path, options):
    with pytest.raises(InputError) as refused:
        read_matches(path, options)
    return str(refused.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    ("text", "number", "words"),
    [
        (WORLD + NOISE + BEGIN.replace("Round", "A..B") + WORLD + NOISE, None, "no phase and no elimination"),
        (NOISE + CRASH + NOISE, None, "The game crashed at line 201"),
        ("a warning: in other words\n" * 400, None, "does not look like an Unreal log"),
        ((WORLD + BEGIN * 200) * 2, 3, "there is no match 3; the file holds 2"),
        (
            WORLD + BEGIN * 400 + NOISE.replace("2026", "2027"),
            None,
            "line 1: the match that starts here lasts",
        ),
    ],
    ids=["no events", "a crash", "another log", "no such match", "too long"],
)
def test_a_skim_refuses_as_a_reading_would(tmp_path, request, text, number, words, encoding):
    path = tmp_path / "game.log"
    path.write_text(text, encoding)
    options = ImportOptions(match_number=number)
    whole = refusal(path, options)
    lines_read = request.getfixturevalue("lines_read")
    assert words in whole == refusal(path, options)
    assert len(lines_read) < 60


@pytest.mark.usefixtures("lines_read")
@pytest.mark.parametrize(
    "last", [BEGIN, CRASH, *map(MESSAGE.format, ["Lyra.Elimination.Message", "Accolade.2x", "Wow", "Éclat"])]
)
def test_one_late_event_or_crash_makes_a_match(tmp_path, last):
    path = tmp_path / "game.log"
    path.write_text(WORLD + NOISE + last.rstrip(), "utf-8")
    rules = document(chains={"tags": {"2": "Éclat" if "É" in last else "Wow"}})
    assert len(read_matches(path, ImportOptions(rules))) == 1


@pytest.mark.usefixtures("lines_read")
def test_short_matches_may_lie_weeks_apart(tmp_path):
    played = WORLD + BEGIN + NOISE
    (tmp_path / "game.log").write_text(played + played.replace("2026", "2027"))
    assert len(read_matches(tmp_path / "game.log")) == 2
