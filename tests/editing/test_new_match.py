import pytest

from debugger.editing.new_match import USUAL_LINE_UPS, new_document
from debugger.formats.matchfile.codec import format_document, parse_document
from debugger.model.basics.errors import InputError


@pytest.mark.parametrize(
    ("text", "players", "sizes"),
    [
        ("2 teams of 5", 10, {"Red": 5, "Blue": 5}),
        (" 1 Team of 4 players", 4, {"Red": 4}),
        ("1 vs 4", 5, {"Red": 1, "Blue": 4}),
        ("5 teams of 1", 5, {f"Team{number}": 1 for number in range(1, 6)}),
        ("8", 8, {}),
    ],
)
def test_a_line_up_makes_its_teams(text, players, sizes):
    match = new_document(text, "Warmup").match
    assert len(set(match.players)) == players
    assert {team: len(members) for team, members in match.scoring.teams.items()} == sizes


@pytest.mark.parametrize("text", USUAL_LINE_UPS)
def test_a_new_match_survives_its_file(text):
    document = new_document(text, "My.Lobby")
    assert parse_document(format_document(document)) == document
    assert document.match.traffic.version == 2


@pytest.mark.parametrize(
    ("text", "phase", "cause"),
    [
        ("some", "Warmup", "write it as"),
        ("2 teams of 0", "Warmup", "at least one player"),
        ("999999999 teams of 0", "Warmup", "over the limit"),
        ("2v2", "", "not a valid tag"),
    ],
)
def test_what_cannot_be_made_is_refused(text, phase, cause):
    with pytest.raises(InputError, match=cause):
        new_document(text, phase)
