import json
import random
from contextlib import suppress

import pytest

from debugger.formats.importing import ImportOptions
from debugger.formats.matchfile.codec import check_document, format_document, parse_document
from debugger.formats.opening import read_matches
from debugger.formats.project_choice import ProjectChoice
from debugger.formats.tags.sources import read_tags
from debugger.formats.unreal.drafts import Drafter
from debugger.model.basics.errors import InputError
from debugger.model.document.flow_rules import Accolade
from debugger.model.engine.engine import run
from tests.unreal.packages import VERSIONS, Map, Name, Single, Tag, i32
from tests.unreal.projects import CHAIN_PROCESSOR, Game
from tests.unreal.sample_project import FOLDER, skirmish

LFS = "version https://git-lfs.github.com/spec/v1\n"
DOUBLE = Accolade("Accolade.Chain.Double", "Double!", 2.2, None, ("Accolade.Chain",), ("Accolade.Chain",))
CSV_EXPORT = (
    "---,DisplayName,DisplayDuration,LocationTag,AccoladeTags,CancelAccoladesWithTag\r\n"
    'Accolade.Chain.Double,"NSLOCTEXT(""DT [A1]"", ""Key"", ""Double!"")","2.200000","(TagName="""")",'
    '"(GameplayTags=((TagName=""Accolade.Chain"")))","(GameplayTags=((TagName=""Accolade.Chain"")))"\r\n'
)
_FAMILY = {"GameplayTags": [{"TagName": "Accolade.Chain"}], "ParentTags": [{"TagName": "Accolade"}]}
_ROW = {"Name": DOUBLE.tag, "DisplayName": 'INVTEXT("Double!")', "DisplayDuration": 2.2}
JSON_EXPORT = json.dumps([_ROW | {"AccoladeTags": _FAMILY, "CancelAccoladesWithTag": _FAMILY}], indent=1)


def drafted(file, experience="B_Deathmatch", players=8):
    return read_matches(file, ImportOptions(project=ProjectChoice(experience, players)))[0].document


def starts(document):
    return [(phase.tag.rpartition(".")[2], phase.start / 30) for phase in run(document.match).phases]


@pytest.mark.parametrize("version", VERSIONS)
def test_the_same_rules_are_read_in_every_layout(tmp_path, version):
    document = drafted(skirmish(tmp_path, version).save(), players=4)
    match = document.match
    assert starts(document) == [("Warmup", 0), ("Playing", 15), ("PostGame", 315)]
    assert [observer.count for observer in match.observers if observer.when == "score"] == [20]
    assert (match.chains.chain_time_limit, match.chains.accolades[0]) == (4.0, DOUBLE)
    assert (list(match.chains.tags), list(match.streaks.tags)) == ([2, 3, 4], [5, 10])
    assert match.traffic.is_empty


def test_the_shipped_sample_is_what_the_helper_writes(tmp_path):
    def files(folder):
        return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    skirmish(tmp_path).save()
    assert files(tmp_path) == files(FOLDER)
    rounds = starts(drafted(FOLDER / "Skirmish.uproject", "b_rounds"))
    assert [name for name, _ in rounds] == ["Break", "Round"] * 3 + ["PostGame"]


def test_sources_are_saved_with_the_match():
    document = drafted(FOLDER / "Skirmish.uproject")
    loaded = parse_document(format_document(document))
    assert loaded == document
    [source] = loaded.origin.sources_of("Observer TimeUp")
    assert (source.asset, "TimeLimit" in source.place) == ("/Game/Modes/B_DeathmatchScoring", True)


def test_values_come_through_parents_redirectors_and_plugins(tmp_path):
    game = Game(tmp_path)
    steps = Map({2: Tag("A.Two"), 3: Tag("A.Three")})
    base = game.blueprint("/Core/B_Base", CHAIN_PROCESSOR, ChainTimeLimit=Single(6.1), ElimChainTags=steps)
    old_name = game.redirector("B_OldBase", base)
    child = game.blueprint(
        "B_Child", old_name.class_path, ElimChainTags=Map({4: Tag("A.Four")}, removed=(3,))
    )
    game.experience("B_Mode", game.redirector("B_OldChild", child))
    document = drafted(game.save(), None)
    assert (document.match.chains.chain_time_limit, document.match.chains.tags) == (
        6.1,
        {2: "A.Two", 4: "A.Four"},
    )
    assert "inherited from /Core/B_Base" in document.origin.sources_of("ChainTimeLimit")[0].place
    assert "starts no phase" in document.assumptions[0]


def test_a_phase_tag_follows_the_projects_redirects(tmp_path):
    game = skirmish(tmp_path)
    row = '+GameplayTagRedirects=(OldTagName="GamePhase.Playing",NewTagName="GamePhase.Live")'
    game.write("Config/Tags/More.ini", f"[/Script/GameplayTags.GameplayTagsSettings]\n{row}\n")
    assert starts(drafted(game.save())) == [("Warmup", 0), ("Live", 15), ("PostGame", 315)]


def test_one_unreadable_asset_costs_only_itself(tmp_path):
    game = skirmish(tmp_path)
    game.save()
    game.write("Content/Phases/Phase_PostGame.uasset", LFS)
    (tmp_path / "Content/Accolades/B_Streaks.uasset").unlink()
    document = drafted(game.file)
    assert starts(document) == [("Warmup", 0), ("Playing", 15)]
    unread = " ".join(document.origin.unread)
    assert "Phase_PostGame (a phase that StartPhase in B_DeathmatchScoring starts): it is a Git LFS" in unread
    assert "not in the project: B_Streaks" in unread


def test_a_clone_without_its_lfs_content_says_so(tmp_path):
    file = skirmish(tmp_path).save()
    for path in tmp_path.rglob("*.uasset"):
        path.write_text(LFS)
    with pytest.raises(InputError, match="git lfs pull"):
        drafted(file)


@pytest.mark.parametrize(
    ("name", "data"),
    [("a.csv", CSV_EXPORT.encode("utf-16")), ("a.json", JSON_EXPORT.encode())],
    ids=["csv", "json"],
)
def test_an_exported_accolade_table_stands_alone_or_in_for_its_asset(tmp_path, name, data):
    file = skirmish(tmp_path).save()
    (tmp_path / "Content/Accolades/DT_Accolades.uasset").unlink()
    (tmp_path / name).write_bytes(data)
    assert read_matches(tmp_path / name)[0].document.match.chains.accolades == (DOUBLE,)
    assert drafted(file).match.chains.accolades == (DOUBLE,)


def test_tags_come_from_native_calls_and_from_tables(tmp_path):
    game = skirmish(tmp_path)
    code = """
        AddTag(Live, "Mode.Live", "The round is on.");
        Over = Manager.AddNativeGameplayTag(FName(TEXT("Mode.Over")), FString(TEXT("Done.")));
        Out = Manager.AddNativeGameplayTag(FName(Name), FString(Note));
        Container.AddTag(FGameplayTag::RequestGameplayTag("Not.Declared"));
        // AddTag(Gone, "Mode.Gone", "");
    """
    game.write("Source/Tags.cpp", code)
    game.write("Source/Other.cpp", "Manager.AddNativeGameplayTag(Computed);")
    table = game.write(
        "Data/Tags.json", json.dumps([{"Name": "0", "Tag": "GamePhase.Lobby", "DevComment": ""}])
    )
    game.table(
        "DT_Tags", "/Script/GameplayTags.GameplayTagTableRow", {"0": {"Tag": Name("GamePhase.Overtime")}}
    )
    found = read_tags(game.save())
    modes = [
        (each.tag, each.comment, each.line) for each in found.in_order() if not each.tag.startswith("Game")
    ]
    assert modes == [("Mode.Live", "The round is on.", 2), ("Mode.Over", "Done.", 3)]
    assert found.remarks == ["Source/Other.cpp:1: a tag whose name is not a plain string is left out."]
    assert found.remarks[0] in drafted(game.file).origin.unread
    assert read_matches(table)[0].document.match.phases.tags[0].tag == "GamePhase.Lobby"
    assert {"GamePhase.Lobby", "GamePhase.Overtime"} < {
        phase.tag for phase in drafted(game.file).match.phases.tags
    }


def damaged(data, chance):
    changed = bytearray(data)
    for _ in range(chance.choice((1, 1, 3, 20))):
        place = chance.randrange(len(changed))
        number = chance.choice((0, 1, -1, 2, -2, 7, 2**31 - 1, -(2**31), chance.randrange(-40, 90)))
        changed[place : place + 4] = i32(number) if chance.random() < 0.7 else chance.randbytes(4)
    return bytes(changed[: chance.randrange(len(changed))] if chance.random() < 0.1 else changed)


@pytest.mark.parametrize("version", [1004, 1012])
def test_damaged_bytes_give_a_match_or_a_clear_error(tmp_path, version):
    file = skirmish(tmp_path, version).save()
    paths = sorted(tmp_path.rglob("*.uasset"))
    drafts = 0
    for seed in range(60):
        chance = random.Random(seed)
        path = chance.choice(paths)
        whole = path.read_bytes()
        path.write_bytes(damaged(whole, chance))
        documents = []
        with suppress(InputError):
            drafter = Drafter(file)
            documents = [drafter.draft(name, 8) for name in drafter.experiences]
        for document in documents:
            check_document(document)
        drafts += bool(documents)
        path.write_bytes(whole)
    assert drafts > 55


def test_an_export_that_a_spreadsheet_has_rearranged(tmp_path):
    (tmp_path / "a.csv").write_text("DisplayDuration;---;CancelAccoladesWithTag\n2,5;A.Two;A\n")
    [row] = read_matches(tmp_path / "a.csv")[0].document.match.chains.accolades
    assert row == Accolade("A.Two", display_time=2.5, cancel_tags=("A",))


@pytest.mark.parametrize(
    "text",
    [
        "---,DisplayDuration,CancelAccoladesWithTag\nA.Two,2.5,A\nTotal,2.5,\n",
        "Accolades\n\n,Display Duration,Cancel Accolades With Tag\n# Chains\nA.Two,2.5,A\nGrand Total,,\n",
        "sep=;\nCANCELACCOLADESWITHTAG;NAME;DISPLAYDURATION\nA;A.Two;2,5\n",
    ],
)
def test_what_a_spreadsheet_adds_to_an_accolade_table_is_no_accolade(tmp_path, text):
    (tmp_path / "a.csv").write_text(text)
    rows = read_matches(tmp_path / "a.csv")[0].document.match.chains.accolades
    assert rows == (Accolade("A.Two", display_time=2.5, cancel_tags=("A",)),)


def test_an_accolade_may_be_called_total(tmp_path):
    (tmp_path / "a.csv").write_text("---,DisplayName,CancelAccoladesWithTag\nTotal,Wipeout!,\n")
    assert read_matches(tmp_path / "a.csv")[0].document.match.chains.accolades[0].name == "Wipeout!"
