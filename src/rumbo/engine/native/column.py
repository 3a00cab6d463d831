"""A list of numbers in raw memory. Compiled code takes each `native_` method in place of Python's."""

import ctypes
import struct
from collections.abc import Iterator
from functools import cache, partial
from typing import Any

from rumbo.core import debug
from rumbo.core.totals import Totals, spread
from rumbo.engine.bits import GOLDEN, shift_down, wrapping_mul
from rumbo.engine.native import memory
from rumbo.engine.parts import Fixed, Kind, Operation, Part, compiles_to
from rumbo.engine.vectors import width_of

_FORMATS = {"i1": "b", "u1": "B", "i2": "h", "u2": "H", "i4": "i", "u4": "I", "i8": "q", "f4": "f", "f8": "d"}
_CELLS: dict[str, Any] = {
    "i1": ctypes.c_int8, "u1": ctypes.c_uint8, "i2": ctypes.c_int16, "u2": ctypes.c_uint16,
    "i4": ctypes.c_int32, "u4": ctypes.c_uint32, "i8": ctypes.c_int64, "f4": ctypes.c_float,
    "f8": ctypes.c_double,
}  # fmt: skip


@compiles_to("prefetch({0})")
def _prefetch(address: int) -> None:
    pass


@compiles_to("copy_bytes({0}, {1}, {2})")
def _move(to: int, source: int, count: int) -> None:
    ctypes.memmove(to, source, count)


@compiles_to("fill_bytes({0}, 0, {1})")
def _zero(to: int, count: int) -> None:
    ctypes.memset(to, 0, count)


@cache
def _operations(kind: Kind) -> tuple[Operation, Operation]:
    if width := width_of(kind):
        place = f"{{0}} + {{1}} * {8 * width}"
        return Operation(f"load_vector({place}, {width})"), Operation(
            f"store_vector({place}, {{2}}, {width})"
        )
    if isinstance(kind, str):
        return Operation(f"load_{kind}({{0}}, {{1}})"), Operation(f"store_{kind}({{0}}, {{1}}, {{2}})")
    return tuple_operations(kind, f"{{0}} + {{1}} * {8 * kind}", "{2}")


def tuple_operations(words: int, address: str, value: str) -> tuple[Operation, Operation]:
    """The loading and the storing of a tuple. `address` and `value` are templates for those operands."""
    if words > memory.MOST_IN_REGISTERS:
        return Operation(f"load_long({address}, {words})"), Operation(
            f"store_long({address}, {value}, {words})"
        )
    return (
        Operation("(" + "".join(f"load_i8({address}, {at}), " for at in range(words)) + ")"),
        Operation("; ".join(f"store_i8({address}, {at}, {value}[{at}])" for at in range(words))),
    )


@cache
def hasher(kind: Kind) -> Operation:
    """A 64-bit hash of a value of this kind, whose high bits are the good ones."""
    if isinstance(kind, int) and kind > memory.MOST_IN_REGISTERS:
        return Operation(
            f"hash_words(address_of({{0}}, {kind}), {kind}, {GOLDEN})", partial(_hash_in_python, kind)
        )
    single = "float_bits({0} + 0.0)" if kind in ("f4", "f8") else "{0}"
    words = [single] if isinstance(kind, str) else [f"{{0}}[{word}]" for word in range(kind)]
    if width := width_of(kind):
        words = [f"float_bits(vector_item({{0}}, {at}) + 0.0)" for at in range(width)]
    # A product carries bits only upwards, so each word's top half is first folded into its lower half.
    text = "0"
    for word in words:
        text = f"wrapping_mul(wrapping_add({text}, {word} ^ shift_down({word}, 32)), {GOLDEN})"
    return Operation(text, partial(_hash_in_python, kind))


def _hash_in_python(kind: Kind, value: Any) -> int:
    if kind in ("f4", "f8"):
        [value] = struct.unpack("q", struct.pack("d", value + 0.0))
    if width := width_of(kind):
        kind, value = (
            width,
            [struct.unpack("q", struct.pack("d", item + 0.0))[0] for item in spread(value, width)],
        )
    code = 0
    for word in [value] if isinstance(kind, str) else value:
        code = wrapping_mul(code + (word ^ shift_down(word, 32)), GOLDEN)
    return code


class Table(Part):
    """A column of fixed size over someone else's buffer."""

    checks_indices = debug.CHECK_INDICES

    def __init__(self, buffer: Any):
        self.cells = memoryview(buffer)
        letter = self.cells.format[-1]
        if self.cells.ndim != 1 or not self.cells.c_contiguous:
            raise ValueError("a table must be flat and contiguous")
        self.kind: Kind = ("f" if letter in "fd" else "i" if letter.islower() else "u") + str(
            self.cells.itemsize
        )
        self.load, self.store = _operations("i8" if self.kind == "u8" else self.kind)
        self.stride = Fixed(self.cells.itemsize)
        self.address = memory.address_of(self.cells)
        self.size = len(self.cells)

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, at: Any) -> Any:
        return self.cells[at]

    def __setitem__(self, at: int, value: Any) -> None:
        self.cells[at] = value

    def __iter__(self) -> Iterator[Any]:
        for at in range(self.size):
            yield self[at]

    def native_getitem(self, at: int) -> Any:
        self.check(at)
        return self.load(self.address, at)

    def native_setitem(self, at: int, value: Any) -> None:
        self.check(at)
        self.store(self.address, at, value)

    def check(self, at: int) -> None:
        if self.checks_indices and not 0 <= at < self.size:
            raise self.out_of_range()

    def out_of_range(self) -> IndexError:
        return IndexError("column index out of range")

    def prefetch(self, at: int) -> None:
        """Start to bring the item into the processor's cache."""
        _prefetch(self.address + at * self.stride)

    def view(self) -> memoryview:
        """The numbers as a flat buffer, valid until the column next grows."""
        return self.cells


class Column(Table):
    """A column that owns its memory and grows. Compiled code checks no index."""

    def __init__(self, kind: Kind, size: int = 0, fill: Any = 0):
        self.kind = kind
        self.cell = kind if isinstance(kind, str) else "i8"
        self.words = 0 if isinstance(kind, str) else kind
        if width := width_of(kind):
            self.cell, self.words = "f8", width
        # The address is also kept in this pointer, so that an interrupt cannot make us lose the memory.
        self.pointer = ctypes.POINTER(_CELLS[self.cell])()
        self.home = ctypes.addressof(self.pointer)
        self.load, self.store = _operations(kind)
        self.stride = Fixed(ctypes.sizeof(_CELLS[self.cell]) * max(self.words, 1))
        self.address = self.size = self.room = 0
        if size:
            self.renew(size)
            if fill != 0:
                self._spread(fill)

    def __del__(self, free: Any = memory.free, word: Any = ctypes.c_int64) -> None:
        free(word.from_address(self.home).value)

    def __reduce__(self) -> Any:
        raise TypeError("a compiled column cannot be copied or pickled; keep bytes(column.view())")

    def _spread(self, fill: Any) -> None:
        self[0] = fill
        done, whole = int(self.stride), self.size * self.stride
        while done < whole:
            _move(self.address + done, self.address, min(done, whole - done))
            done *= 2

    def _checked(self, at: int) -> int:
        if not -self.size <= at < self.size:
            raise self.out_of_range()
        return at % self.size

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            return (
                [self[one] for one in range(*at.indices(self.size))]
                if self.words
                else self.view()[at].tolist()
            )
        if not 0 <= at < self.size:
            at = self._checked(at)
        if not self.words:
            return self.pointer[at]
        words = self.pointer[at * self.words : (at + 1) * self.words]
        return Totals(words) if self.cell == "f8" else tuple(words)

    def __setitem__(self, at: int, value: Any) -> None:
        at = self._checked(at)
        if self.words:
            place = (_CELLS[self.cell] * self.words).from_address(self.address + at * self.stride)
            place[:] = spread(value, self.words) if self.cell == "f8" else value
        else:
            self.pointer[at] = value

    def __delitem__(self, tail: slice) -> None:
        self.truncate(tail.start)

    def view(self) -> memoryview:
        size = self.size * self.stride
        # ctypes takes 10 µs to make a class for each new length, so the length is rounded up, and the view is cut.
        block: Any = (ctypes.c_char * (1 << size.bit_length())).from_address(self.address or self.home)
        block.owner = self
        return memoryview(block).cast("B")[:size].cast(_FORMATS[self.cell])  # type: ignore[call-overload]

    def append(self, value: Any) -> None:
        if self.size == self.room:
            self.reserve(self.size + 1)
        self.size += 1
        self[self.size - 1] = value

    def insert(self, at: int, value: Any) -> None:
        self.append(value)
        place = self.address + at * self.stride
        _move(place + self.stride, place, (self.size - 1 - at) * self.stride)
        self[at] = value

    def copy_within(self, source: int, to: int, count: int) -> None:
        """Copy so many items from one place to another. The two may overlap."""
        self.check(max(source, to) + count - 1)
        _move(self.address + to * self.stride, self.address + source * self.stride, count * self.stride)

    def zero(self, start: int, end: int) -> None:
        self.check(end - 1)
        _zero(self.address + start * self.stride, (end - start) * self.stride)

    def pop(self) -> Any:
        value = self[self.size - 1]
        self.size -= 1
        return value

    def truncate(self, size: int) -> None:
        self.size = min(self.size, size)

    def clear(self) -> None:
        self.size = 0

    def reserve(self, room: int) -> None:
        """Make room for at least so many items."""
        self.make_room(2 * room + 64)

    def resize(self, size: int) -> None:
        """Lengthen the column to exactly this size. The new items hold rubbish."""
        self.make_room(size)
        self.size = size

    def make_room(self, room: int) -> None:
        address = memory.reallocate(self.home, room * self.stride, False)
        if address == 0:
            raise self.exhausted()
        self.address = address
        self.room = room

    def renew(self, size: int) -> None:
        """Replace the items with `size` zeros. The old items are freed first."""
        self.address = memory.reallocate(self.home, size * self.stride + 1, True)
        self.size = self.room = size if self.address else 0
        if self.address == 0:
            raise self.exhausted()

    def point_at(self, address: int, size: int) -> None:
        """Let an empty column show the items of another, of the same kind. It must not grow afterwards."""
        self.address, self.size = address, size

    def exhausted(self) -> MemoryError:
        return MemoryError()
