import pytest

from debugger.formats.decoding import decode_text
from debugger.formats.opening import read_matches
from debugger.formats.tags.sources import read_tags

WESTERN = ["José", "Zoë", "Müller", "Œuf", "€uro", "Šime", "Ñandú", "Åsa", "„Fuß“", "É", "ÀÉÎ", "a™", "Bo"]
OTHERS = ["상태", "玩家一", "Иван", "😀", "ゆき"]
SHORT_FILES = [
    "Time;Killer;Victim\r\n1;{0};Bo\r\n",
    "1,{0},Bo",
    "{0},Bo,1.5\nAda,Bo,2.5\n",
    "Tag\n{0}.Play\n",
    '{{"format":1,"name":"{0}"}}',
    "Beginning Phase '{0}.Play'\n",
    '// {0}\nUE_DEFINE_GAMEPLAY_TAG(A, "B");',
]
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
def test_short_files_are_read_exactly(encoding):
    names = WESTERN if encoding == "cp1252" else WESTERN + OTHERS
    texts = [file.format(name) for file in SHORT_FILES for name in names]
    assert [decode_text(text.encode(encoding)).whole for text in texts] == texts


@pytest.mark.parametrize("encoding", UNICODE)
def test_a_wide_character_may_lie_anywhere(encoding):
    texts = ["Time," + "x" * count + "😀😎,Bo\n" for count in range(260)]
    assert [decode_text(text.encode(encoding)).whole for text in texts] == texts


@pytest.mark.parametrize("encoding", UNICODE)
def test_a_file_cut_inside_a_character_keeps_its_whole_lines(encoding):
    data = "Tag,DevComment\n상태.A,one\nB,상".encode(encoding)
    assert decode_text(data[:-1]).lines[:2] == ["Tag,DevComment\n", "상태.A,one\n"]


@pytest.mark.parametrize("stray", [b"\xe9", b"\x81\xff", b"\0" * 5, b"\0\xe9"])
@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
def test_stray_bytes_cost_no_other_line(mark, stray):
    text = decode_text(mark + b"Log file open " + stray + "\nJosé 상태\n".encode())
    assert text.lines[0].startswith("Log file open ")
    assert text.lines[1:] == ["José 상태\n"]


def test_a_log_that_begins_with_padding_is_not_taken_for_utf_16():
    assert decode_text(b"\0" * 1000 + b"\nLog file open\n").lines[1] == "Log file open\n"


def test_windows_text_reads_alike_everywhere_and_says_what_was_assumed(tmp_path):
    files = {
        "a.log": "Log file open\nBeginning Phase 'Phase.Œuvre_é'\n",
        "a.csv": "Time;Killer;Victim\r\n1;Phase.Œuvre_é;Bo\r\n",
        "a.ini": '[/Script/GameplayTags.GameplayTagsList]\nGameplayTagList=(Tag="Phase.Œuvre_é")\n',
        "a.match.json": '{"format": 1,\n"players": ["Phase.Œuvre_é"]}',
    }
    for name, text in files.items():
        (tmp_path / name).write_bytes(text.encode("cp1252"))
        [found] = read_matches(tmp_path / name)
        match = found.document.match
        assert "Phase.Œuvre_é" in (*match.players, *(phase.tag for phase in match.phases.tags)), name
        [remark] = [remark for remark in found.remarks if "Windows-1252" in remark]
        assert "line 2" in remark or "a.ini:2" in remark


def test_unicode_needs_no_remark(tmp_path):
    (tmp_path / "a.csv").write_bytes("Tag\nPhase.Œuvre_é\n".encode("utf-8-sig"))
    assert read_tags(tmp_path / "a.csv").remarks == []


def test_a_windows_name_is_the_same_beside_bytes_that_the_code_page_lacks():
    text = decode_text(b"ASCII\r\x8aime\r\x8aime \x81\r")
    assert (text.lines, text.doubtful_line) == (["ASCII\r", "Šime\r", "Šime \x81\r"], 2)
