"""Numbers and strings from a bounded stretch of bytes. Every read that leaves it is an InputError."""

import struct

from debugger.model.basics.errors import InputError

GUID_BYTES = 16
_I32 = struct.Struct("<i")


class Stream:
    def __init__(self, data: bytes, start: int = 0, end: int | None = None) -> None:
        self.data = data
        self.at = start
        self.end = len(data) if end is None else end
        if not 0 <= self.at <= self.end <= len(data):
            raise self.damaged("an offset lies outside the file")

    def damaged(self, cause: str) -> InputError:
        """The error for bytes that make no sense here."""
        return InputError(f"it is damaged or of an unknown layout: {cause} (byte {self.at:,})")

    def skip(self, size: int) -> int:
        """Pass over `size` bytes, and give the place where they start."""
        start = self.at
        if not 0 <= size <= self.end - start:
            raise self.damaged("a value runs past its end")
        self.at += size
        return start

    def take(self, size: int) -> bytes:
        return self.data[self.skip(size) : self.at]

    def part(self, size: int) -> "Stream":
        """The next `size` bytes as a stream of their own, so that a bad value costs only itself."""
        return Stream(self.data, self.skip(size), self.at)

    def byte(self) -> int:
        return self.data[self.skip(1)]

    def i32(self) -> int:
        value: int = _I32.unpack_from(self.data, self.skip(4))[0]
        return value

    def i64(self) -> int:
        return int.from_bytes(self.take(8), "little", signed=True)

    def number(self, code: str) -> int | float:
        """One number of a type that the struct module names."""
        value: int | float = struct.unpack(f"<{code}", self.take(struct.calcsize(f"<{code}")))[0]
        return value

    def flag(self) -> bool:
        value = self.i32()
        if value not in (0, 1):
            raise self.damaged("a bool is neither 0 nor 1")
        return bool(value)

    def count(self, least_item_bytes: int = 1) -> int:
        """A number of items, which the bytes that are left must be able to hold."""
        count = self.i32()
        if not 0 <= count * least_item_bytes <= self.end - self.at:
            raise self.damaged("a count is larger than the file can hold")
        return count

    def string(self) -> str:
        length = self.i32()
        if length >= 0:
            return self.take(length).decode("latin-1").rstrip("\0")
        return self.take(-2 * length).decode("utf-16-le", "replace").rstrip("\0")
