import pytest

from debugger.formats.opening import read_matches
from debugger.formats.tags.declared import proposed_roots
from debugger.formats.tags.ini import format_ini
from debugger.formats.tags.sources import read_tags
from debugger.model.basics.errors import InputError

SETTINGS = "[/Script/GameplayTags.GameplayTagsSettings]\n"


def tags_in(folder, text, encoding="utf-8"):
    (folder / "tags.txt").write_bytes(text.encode(encoding))
    return read_tags(folder / "tags.txt")


def comments(found):
    return {declared.tag: declared.comment for declared in found.in_order()}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_ini_rows_and_their_commands(tmp_path, encoding):
    rows = [
        '+GameplayTagList=(Tag="Cleared")',
        "!GameplayTagList=ClearArray",
        '+GameplayTagList=(Tag="A.B",DevComment="it\\\'s, (really)")',
        '.GameplayTagList=( Tag = "상태.Hit Stun" , DevComment = "it\'s "so" long" )',
        '+gameplaytaglist=(DevComment="Tag=X",Tag=Bare)',
        '+GameplayTagList=(Tag="a.b",DevComment="again")',
        ';+GameplayTagList=(Tag="Commented")',
        '+GameplayTagList=(Tag="Removed")',
        '-GameplayTagList=(Tag="Removed")',
        '+RestrictedGameplayTagList=(bAllowNonRestrictedChildren=True,Tag="R")',
        '+GameplayTagList=(Tag="Bad..Tag")',
        "+GameplayTagTableList=/Game/DT_More.DT_More",
        "[/Script/Engine.Other]",
        '+GameplayTagList=(Tag="Stray")',
    ]
    found = tags_in(tmp_path, SETTINGS + "\r\n".join(rows), encoding)
    assert comments(found) == {
        "A.B": "it's, (really)",
        "Bare": "Tag=X",
        "R": "",
        "Stray": "",
        "상태.Hit Stun": 'it\'s "so" long',
    }
    assert found.tags["a", "b"].source == "tags.txt:4"
    remarks = " ".join(found.remarks)
    for words in (
        "other letter case",
        ":12: 'Bad..Tag' is left out",
        "not read: DT_More",
        ":15: rows outside",
    ):
        assert words in remarks


def test_redirects_rename_exact_tags_over_at_most_ten_hops(tmp_path):
    pairs = [("X", "Y"), ("Y", "X"), *((f"T{n}", f"T{n + 1}") for n in range(12))]
    rows = "".join(f'+GameplayTagRedirects=(OldTagName="{a}",NewTagName="{b}")\n' for a, b in pairs)
    found = tags_in(tmp_path, SETTINGS + rows)
    assert [found.redirected(tag) for tag in ("t9", "T0", "T0.Child", "X")] == ["T12", "T10", "T0.Child", "X"]


def test_tag_tables(tmp_path):
    exported = '---,Tag,DevComment\n"Row0","상태.A","one, two"\n'
    assert comments(tags_in(tmp_path, exported, "utf-16")) == {"상태.A": "one, two"}
    assert comments(tags_in(tmp_path, "My tags\ndevcomment;TAG\nnote;// section\n\n// more\nc;A\n")) == {
        "A": "c"
    }


def test_cpp_declarations(tmp_path):
    code = """#define UE_DEFINE_GAMEPLAY_TAG(Name, Tag) x
UE_DEFINE_GAMEPLAY_TAG(Tags::A, "A.A"); // UE_DEFINE_GAMEPLAY_TAG(No, "No.Line")
/* UE_DEFINE_GAMEPLAY_TAG(No, "No.Block")
*/ UE_DEFINE_GAMEPLAY_TAG_STATIC(B, TEXT("A.B"));
UE_DEFINE_GAMEPLAY_TAG_COMMENT(C,
    "A.C", "see http://x " "\\"here\\"");
UE_DEFINE_GAMEPLAY_TAG(D, SOME_MACRO);
"""
    found = tags_in(tmp_path, code)
    assert comments(found) == {"A.A": "", "A.B": "", "A.C": 'see http://x "here"'}
    assert [declared.line for declared in found.in_order()] == [2, 4, 5]
    assert found.remarks == ["tags.txt:7: a tag whose name is not a plain string is left out."]


def test_a_project_is_searched_and_merged(tmp_path):
    files = {
        "Config/DefaultGameplayTags.ini": format_ini([("Ability.Jump", "")]),
        "Plugins/Core/Config/Tags/Core.ini": format_ini([("Game.GamePhase.Playing", 'a "b"\n')]),
        "Source/Tags.cpp": '// caf\xe9\nUE_DEFINE_GAMEPLAY_TAG(A, "Status.Dead");',
        "Content/Weapons.csv": "Name,Tag\nRifle,Not.Declared\n",
        "Saved/Config/Tags.ini": format_ini([("Old", "")]),
        "Plugins/Core/Intermediate/Gen.cpp": 'UE_DEFINE_GAMEPLAY_TAG(A, "Generated");',
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(text.encode("latin-1"))
    found = read_tags(tmp_path)
    assert comments(found) == {"Ability.Jump": "", "Game.GamePhase.Playing": 'a "b"\n', "Status.Dead": ""}
    assert found.in_order()[1].source == "Plugins/Core/Config/Tags/Core.ini:2"
    assert proposed_roots(comments(found)) == ["Game.GamePhase"]


def test_a_file_without_tags_says_what_was_expected(tmp_path):
    with pytest.raises(InputError, match=r"tags\.txt: no gameplay tag.*GameplayTagList"):
        tags_in(tmp_path, SETTINGS)


def test_redirects_to_one_tag_in_two_spellings_give_one_phase(tmp_path):
    path = tmp_path / "tags.ini"
    rows = [f'+GameplayTagList=(Tag="GamePhase.{name}")' for name in "AB"]
    rows += [f'+GameplayTagRedirects=(OldTagName="GamePhase.{a}",NewTagName="{b}")' for a, b in ("AC", "Bc")]
    path.write_text("\n".join(rows))
    assert len(read_matches(path)[0].document.match.phases.tags) == 1


def test_a_json_table_of_too_many_values_is_pointed_to_csv(tmp_path, monkeypatch):
    (tmp_path / "a.json").write_text('[{"Tag": "Phase.A", "DevComment": ""}]')
    monkeypatch.setattr("debugger.formats.tags.table_exports.MAX_EXPORTED_VALUES", 2)
    with pytest.raises(InputError, match="2 JSON values; export it as CSV"):
        read_tags(tmp_path / "a.json")
