"""A package's header: the versions that decide its layout, and where its tables lie."""

from msgspec import Struct

from debugger.formats.unreal.assets.stream import GUID_BYTES, Stream
from debugger.model.basics.errors import InputError

MAGIC = b"\xc1\x83\x2a\x9e"
# 4.26, which saved some of stock Lyra's files; and 5.8.
OLDEST_UE4 = 516
NEWEST_UE5 = 1018
LFS_POINTER = "it is a Git LFS pointer, not the asset; run `git lfs pull` in the project"

_COOKED = "it is cooked; open the project's source assets, not a packaged game"
_NEWER = "it was saved by an engine newer than 5.8, whose layout this Matchscope does not know"
_COOKED_FLAG = 0x80000000
_CUSTOM_VERSION_BYTES = GUID_BYTES + 4


def _guid(words: str) -> bytes:
    return b"".join(int(word, 16).to_bytes(4, "little") for word in words.split())


# Streams of custom versions.
UE5_MAIN = _guid("697DD581 E64F41AB AA4A51EC BEB7B628")
UE5_RELEASE = _guid("D89B5E42 24BD4D46 8412ACA8 DF641779")
RELEASE = _guid("9C54D522 A8264FBE 94210746 61B482D0")
FORTNITE_MAIN = _guid("601D1886 AC644F84 AA16D3DE 0DEAC7D6")


class TableExtent(Struct, frozen=True, gc=False):
    count: int = 0
    offset: int = 0


class Header(Struct, frozen=True, gc=False):
    ue4: int
    # 0 in a file of UE4 or of a 5.0 preview.
    ue5: int
    custom_versions: bytes
    names: TableExtent
    soft_paths: TableExtent
    exports: TableExtent
    imports: TableExtent

    def version_of(self, stream: bytes) -> int:
        """A custom version; 0 if the file has none of that stream."""
        place = self.custom_versions.find(stream)
        return 0 if place < 0 else Stream(self.custom_versions, place + GUID_BYTES).i32()


def read_header(start: bytes) -> Header:
    """From the first bytes of a file. A file that cannot be read is refused with the reason."""
    if not start.startswith(MAGIC):
        is_pointer = start.startswith(b"version https://git-lfs")
        raise InputError(LFS_POINTER if is_pointer else "it is not an Unreal package")
    stream = Stream(start, len(MAGIC))
    ue4, ue5 = _versions(stream)
    stream.skip(4 + 24 * (ue5 >= 1016))
    custom_versions = stream.take(stream.count() * _CUSTOM_VERSION_BYTES)
    stream.skip(4 * (ue5 < 1016))
    stream.skip(_string_bytes(stream))
    if stream.i32() & _COOKED_FLAG:
        raise InputError(_COOKED)
    names = _table(stream)
    soft_paths = _table(stream) if ue5 >= 1008 else TableExtent()
    # The localisation id, and the table of gatherable text.
    stream.skip(_string_bytes(stream) + 8)
    return Header(
        ue4, ue5, custom_versions, names, soft_paths, exports=_table(stream), imports=_table(stream)
    )


def _versions(stream: Stream) -> tuple[int, int]:
    layout = stream.i32()
    stream.skip(4)
    ue4 = stream.i32()
    ue5 = stream.i32() if layout <= -8 else 0
    if ue4 == ue5 == 0:
        raise InputError(_COOKED)
    if layout < -9 or ue5 > NEWEST_UE5:
        raise InputError(_NEWER)
    if layout > -7 or ue4 < OLDEST_UE4:
        raise InputError("it was last saved by an early Unreal 4; save it again in the editor")
    return ue4, ue5


def _string_bytes(stream: Stream) -> int:
    length = stream.i32()
    return length if length >= 0 else -2 * length


def _table(stream: Stream) -> TableExtent:
    return TableExtent(stream.i32(), stream.i32())
