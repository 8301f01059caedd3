import pytest

from debugger.formats.unreal.assets.package import Package
from debugger.formats.unreal.assets.properties import MapChange, Unread
from debugger.formats.unreal.assets.tables import Ref
from debugger.model.basics.errors import InputError
from tests.unreal.graphs import Blueprint
from tests.unreal.packages import VERSIONS, Asset, Map, Name, Obj, Single, Soft, Tag, Tags, Text, i32


def opened(asset):
    return Package(asset.name, asset.to_bytes())


@pytest.mark.parametrize("version", VERSIONS)
def test_every_kind_of_value_is_read_in_every_layout(version):
    values = {
        "bOn": (True, True),
        "bOff": (False, False),
        "Count": (-3, -3),
        "Limit": (Single(2.2), 2.2),
        "Time": (0.1, 0.1),
        "Id": (Name("Row"), "Row"),
        "Note": ("加时赛", "加时赛"),
        "Title": (Text("Double!"), "Double!"),
        "Class": (Obj("/Game/A.A_C:Inner"), Ref("/Game/A.A_C:Inner")),
        "Later": (Soft("/Game/B.B_C"), Ref("/Game/B.B_C")),
        "Tags": (Tags(["A.B", "C"]), ["A.B", "C"]),
        "List": ([{"Tag": Tag("A")}, {"N": 1}], [{"Tag": {"TagName": "A"}}, {"N": 1}]),
        "Steps": (Map({2: Tag("X")}, removed=(3,)), MapChange([(2, {"TagName": "X"})], [3], False)),
    }
    asset = Asset("/Game/Data", version)
    asset.export("/Script/Game.Data", "Data", {name: written for name, (written, _) in values.items()})
    package = opened(asset)
    assert package.properties(package.exports[0]) == {name: read for name, (_, read) in values.items()}


@pytest.mark.parametrize("version", VERSIONS)
def test_each_link_between_pins_has_its_other_end(version):
    asset = Blueprint("/Game/B", "/Script/Engine.Actor", version)
    asset.events.event("ReceiveBeginPlay") >> asset.events.delay(2.5)
    package = opened(asset)
    event, delay = ({pin.name: pin for pin in package.node(export)[1]} for export in package.exports[-2:])
    assert (event["then"].links, delay["execute"].links) == ((delay["execute"].id,), (event["then"].id,))
    assert (delay["Duration"].default, delay["Duration"].category) == ("2.5", "real")


def test_a_damaged_value_costs_only_itself():
    asset = Asset("/Game/Data")
    asset.export("/Script/Game.Data", "Data", {"Note": "marker", "Count": 7})
    package = Package(asset.name, asset.to_bytes().replace(i32(7) + b"marker", i32(2**31 - 1) + b"marker"))
    assert package.properties(package.exports[0]) == {"Note": Unread(), "Count": 7}


def cooked():
    asset = Asset("/Game/Data")
    asset.package_flags = 0x80000000
    return asset.to_bytes()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\n", "Git LFS"),
        (cooked(), "cooked"),
        (Asset("/Game/Data", 1019).to_bytes(), "newer than 5.8"),
        (Asset("/Game/Data").to_bytes().replace(i32(522), i32(400), 1), "Unreal 4"),
        (Asset("/Game/Data").to_bytes()[:30], "damaged"),
        (b"", "not an Unreal package"),
    ],
    ids=["lfs", "cooked", "newer", "older", "cut", "empty"],
)
def test_a_file_that_cannot_be_read_is_refused_with_its_reason(data, cause):
    with pytest.raises(InputError, match=cause):
        Package("/Game/Data", data)
