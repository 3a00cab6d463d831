"""Python objects as words in memory. `decoding.py` turns them back.

A list's header is its items' address, their number, and the end of its room. A set's or a dict's header
goes on with the address of a hash index, its mask, and the number of items that are in the index so far.
A set of single words also marks which small ones it holds, in a bitmap, and counts the items seen for that.
"""

import ctypes
import struct
import sys
from array import array
from collections.abc import Sequence
from itertools import accumulate
from operator import attrgetter
from typing import Any

from rumbo.engine.native.memory import address_of
from rumbo.lowering.model import kinds
from rumbo.lowering.model.captured import Captured, array_kind, is_buffer, items_of, values_of
from rumbo.lowering.model.classes import record_names
from rumbo.lowering.model.kinds import Array, Container, Kind, Member, Record, Static, Union

ADDRESS, LENGTH, END, INDEX, MASK, INDEXED, MARKED, MARKS = range(8)
TABLE_HEADER, LOWEST_MARKED, MARK_COUNT = MARKS + 4, -64, 256
# The flags of an array's owner: whether it may be changed, and whether NumPy gives it the same strides.
WRITABLE, NUMPYS_LAYOUT = 1, 2
OVERREAD = 8  # so many words after any items can be read
MAX_SCANNED = 8  # a set or dict with no more items than this has no index
_TAGGED_BY_CLASS = (int, float, bool, str, type(None))  # In a union, all values of one of these have one tag.


def header_words(cls: Any) -> int:
    return TABLE_HEADER if cls in kinds.SETS or cls in kinds.DICTS else 3


def bits_of(number: float) -> int:
    return int(struct.unpack("q", struct.pack("d", number))[0])


def float_of(bits: int) -> float:
    return float(struct.unpack("d", struct.pack("q", bits))[0])


def wide_words(number: int) -> tuple[int, ...]:
    return struct.unpack("<3q", int(number).to_bytes(24, "little", signed=True))


def _float_words(numbers: Any) -> Sequence[int]:
    return array("q", array("d", list(numbers)).tobytes())


class Memory:
    """Holds the data that it has written for as long as it lives."""

    def __init__(self, captured: Captured, names: dict[str, int] | None = None):
        self._captured = captured
        self._blocks: list[Any] = []
        self._in_rows: dict[int, tuple[Any, Any]] = {}
        self.names = {} if names is None else names
        self.unindexed: list[tuple[Container, int]] = []

    def write(self, value: Any, kind: Kind) -> list[int]:
        return [column[0] for column in self._columns([value], kind)]

    def keep(self, words: Any) -> int:
        block = array("q", words)
        block.extend([0] * OVERREAD)
        self._blocks.append(block)
        return block.buffer_info()[0]

    def write_names(self) -> int:
        """The address of a table with the characters and the length of each name."""
        return self._rows(list(self.names), kinds.TEXT)

    def _rows(self, values: Sequence[Any], kind: Kind) -> int:
        return self._interleave(self._columns(values, kind) if values else [])

    def _pairs(self, dicts: Sequence[Any], kind: Any) -> int:
        if not (keys := items_of(dicts)):
            return self.keep([])
        key, value = kind.fields
        return self._interleave(self._columns(keys, key) + self._columns(values_of(dicts), value))

    def _interleave(self, columns: Sequence[Sequence[int]]) -> int:
        """The address of the rows that these columns make."""
        words = array("q", [0]) * sum(map(len, columns))
        for at, column in enumerate(columns):
            words[at :: len(columns)] = array("q", column)
        return self.keep(words)

    def _columns(self, values: Sequence[Any], kind: Kind) -> list[Sequence[int]]:
        """For each word of the kind, that word of every value."""
        if isinstance(kind, Record):
            by_field = self._captured.columns_of(values, len(kind.fields), kind.names)
            pairs = zip(by_field, kind.fields, strict=True)
            return [column for items, field in pairs for column in self._columns(items, field)]
        if isinstance(kind, Container):
            return self._containers(values, kind)
        if isinstance(kind, Union):
            return self._tagged(values, kind)
        if isinstance(kind, Array):
            return list(zip(*map(self._buffer, values), strict=True))
        if isinstance(kind, Member):
            return [[self._captured.numbers[id(value)] for value in values]]
        if kind is kinds.CHAR:
            return [list(map(ord, values))]
        if kind is kinds.NAME:
            names = self.names
            codes = {
                text: ord(text) if len(text) == 1 else names.setdefault(text, ~len(names))
                for text in dict.fromkeys(values)
            }
            return [list(map(codes.__getitem__, values))]
        if kind is kinds.COMPLEX:
            return [_float_words(map(attrgetter(part), values)) for part in ("real", "imag")]
        if kind is kinds.WIDE:
            return list(zip(*map(wide_words, values), strict=True))
        if kind is kinds.INT:
            return [array("q", values)]
        if kinds.is_integer(kind):
            return [list(map(int, values))]
        return [_float_words(values)] if kind.width else []

    def _containers(self, values: Sequence[Any], kind: Container) -> list[Sequence[int]]:
        item = kind.cell.item
        if kind.cls is str:  # each character as its code point, and a word of zeros above it
            wide = bytearray(8 * sum(map(len, values)))
            codes = "".join(values).encode(f"utf-32-{sys.byteorder[0]}e", "surrogatepass")
            memoryview(wide).cast("I")[sys.byteorder == "big" :: 2] = memoryview(codes).cast("I")
            first = self.keep(wide)
        elif kind.cls in kinds.DICTS:
            first = self._pairs(values, item)
        else:
            first = self._rows(items_of(values), item)
        lengths, item_bytes = list(map(len, values)), 8 * item.width
        starts = [first + item_bytes * at for at in accumulate(lengths[:-1], initial=0)]
        if kind.cls in kinds.SPANS:
            return [starts, lengths]
        return [self._headers(kind, starts, lengths)]

    def _headers(self, kind: Container, starts: list[int], lengths: list[int]) -> Sequence[int]:
        """The address of each container's header. They are filled a field at a time, as there may be millions."""
        size = header_words(kind.cls)
        words = array("q", [0]) * (size * len(starts))
        words[ADDRESS::size] = words[END::size] = array("q", starts)
        words[LENGTH::size] = array("q", lengths)
        indexed = []
        if size > INDEX:
            words[MARKED::size] = words[LENGTH::size]
            indexed = [at for at, length in enumerate(lengths) if length > MAX_SCANNED]
        for at in indexed:
            slots = 2 << lengths[at].bit_length()
            words[size * at + INDEX], words[size * at + MASK] = self.keep(bytes(9 * slots)), slots - 1
        if kind.cls in kinds.SETS and kind.cell.item.width == 1:
            for at, (start, length) in enumerate(zip(starts, lengths, strict=True)):
                words[size * at + MARKS : size * (at + 1)] = array("q", _marks(words_at(start, length)))
        headers = range(address := self.keep(words), address + 8 * len(words), 8 * size)
        self.unindexed += [(kind, headers[at]) for at in indexed]
        return headers

    def _tagged(self, values: Sequence[Any], kind: Union) -> list[Sequence[int]]:
        groups: dict[int, list[int]] = {}
        examples = dict(zip(map(type, values), values, strict=True))
        tags = {cls: _tag_of(value, kind) for cls, value in examples.items() if cls in _TAGGED_BY_CLASS}
        for at, value in enumerate(values):
            tag = tags[type(value)] if type(value) in tags else _tag_of(value, kind)
            groups.setdefault(tag, []).append(at)
        columns = [[0] * len(values) for _ in range(kind.width)]
        for tag, places in groups.items():
            found = self._columns([values[at] for at in places], kind.members[tag])
            for column, words in zip(columns, [[tag] * len(places), *found], strict=False):
                for at, word in zip(places, words, strict=True):
                    column[at] = word
        return list(columns)

    def _buffer(self, value: Any) -> list[int]:
        if hasattr(value, "dtype"):
            if id(value) not in self._in_rows:  # An array that is held twice must have one address.
                self._in_rows[id(value)] = value, value.astype(value.dtype.newbyteorder("="), "C", copy=False)
            _, rows = self._in_rows[id(value)]
            owner = self.keep([NUMPYS_LAYOUT if rows is value else 0])
            return [rows.ctypes.data, *rows.shape, *rows.strides, owner]
        view = memoryview(value)
        self._blocks.append(whole := view if view.contiguous else memoryview(view.tobytes()))
        return [address_of(whole), len(view), view.itemsize, self.keep([0])]


def words_at(address: int, count: int) -> list[int]:
    return array("q", ctypes.string_at(address, 8 * count)).tolist()


def _marks(items: list[int]) -> Sequence[int]:
    bitmap = sum(1 << item - LOWEST_MARKED for item in items if 0 <= item - LOWEST_MARKED < MARK_COUNT)
    return struct.unpack("<4q", bitmap.to_bytes(MARK_COUNT // 8, "little"))


def _tag_of(value: Any, kind: Union) -> int:
    def suits(member: Kind, exactly: bool) -> bool:
        if isinstance(member, Static):
            return value is member.value
        if isinstance(member, Array):
            return is_buffer(value) and array_kind(value) == member
        if isinstance(member, Record) and isinstance(value, tuple):
            fits = issubclass(member.cls, tuple) and len(value) == len(member.fields)
            return fits and (not exactly or type(value) is member.cls)
        if isinstance(member, Record):
            return type(value) is member.cls and record_names(value) == member.names
        if type(value) is int and kinds.WIDE in kind.members:
            return member is kinds.WIDE
        if exactly:
            return type(value) in member.classes
        return isinstance(value, member.cls) or (
            member in (kinds.INT, kinds.WIDE) and hasattr(value, "__index__")
        )

    for exactly in (True, False):
        for tag, member in enumerate(kind.members):
            if suits(member, exactly):
                return tag
    raise TypeError(f"{value!r} is not {kind}")
