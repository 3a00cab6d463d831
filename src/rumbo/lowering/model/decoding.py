"""Words in memory as Python objects, laid out as `memory.py` says.

Many values are read at once, a column at a time, so that Python's own C does nearly all the work.
"""

import ctypes
import struct
import sys
from array import array
from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate, chain, pairwise, repeat
from types import SimpleNamespace
from typing import Any

from rumbo.lowering.model import kinds
from rumbo.lowering.model.captured import Captured
from rumbo.lowering.model.kinds import Container, Kind, Member, Record, Static, Union

Column = list[int]
_TYPECODES = {"i1": "b", "i2": "h", "u2": "H", "i4": "i", "u4": "I", "i8": "q", "f4": "f", "f8": "d"}


class Decoder:
    """`words` is the memory in which the values lie, and `base` is the address at which it begins."""

    def __init__(self, captured: Captured, names: Callable[[], Sequence[str]], words: memoryview, base: int):
        self._captured, self._names, self._words, self._base = captured, names, words, base

    def rows(self, address: int, count: int, kind: Kind) -> list[Any]:
        """So many values that lie side by side."""
        first = (address - self._base) >> 3
        return self._from_rows(self._words[first : first + count * kind.width].tolist(), count, kind)

    def _from_rows(self, words: Column, count: int, kind: Kind) -> list[Any]:
        width = kind.width
        return self._values([words] if width == 1 else [words[at::width] for at in range(width)], count, kind)

    def _values(self, columns: list[Column], count: int, kind: Kind) -> list[Any]:
        """`columns` holds, for each word of the kind, that word of every value."""
        if count == 0:
            return []
        if kind is kinds.INT:
            return columns[0]
        if isinstance(kind, Record):
            return self._records(columns, count, kind)
        if isinstance(kind, Container):
            return self._containers(columns, kind)
        if isinstance(kind, Union):
            return self._members(columns, count, kind)
        if isinstance(kind, kinds.Array):
            return [_array(kind, words) for words in zip(*columns, strict=True)]
        if isinstance(kind, Static):
            return [kind.value] * count
        if kind is kinds.UNSPELT:
            return [""] * count
        if isinstance(kind, Member):
            return list(map(self._captured.members[kind.cls].__getitem__, columns[0]))
        if kind.cls is str:
            spelt = {code: chr(code) if code >= 0 else self._names()[~code] for code in set(columns[0])}
            return list(map(spelt.__getitem__, columns[0]))
        if kind is kinds.WIDE:
            packed = map(struct.Struct("<3q").pack, *columns)
            return [int.from_bytes(each, "little", signed=True) for each in packed]
        if kind is kinds.COMPLEX:
            return list(map(complex, *map(_floats, columns)))
        return list(map(kind.cls, columns[0] if kinds.is_integer(kind) else _floats(columns[0])))

    def _records(self, columns: list[Column], count: int, kind: Record) -> list[Any]:
        ends = pairwise(accumulate((field.width for field in kind.fields), initial=0))
        fields = [
            self._values(columns[start:end], count, field)
            for field, (start, end) in zip(kind.fields, ends, strict=True)
        ]
        if kind.cls is range:
            return list(map(range, *fields))
        rows = zip(*fields, strict=True) if fields else repeat((), count)
        if kind.cls is tuple:
            return list(rows)
        if issubclass(kind.cls, tuple):
            return list(map(tuple.__new__, repeat(kind.cls), rows))
        return [_object(kind, row) for row in rows]

    def _containers(self, columns: list[Column], kind: Container) -> list[Any]:
        words, base, item = self._words, self._base, kind.cell.item
        if kind.cls in kinds.SPANS:
            addresses, lengths = columns
        else:
            headers = [(header - base) >> 3 for header in columns[0]]
            addresses, lengths = [words[at] for at in headers], [words[at + 1] for at in headers]
        width = item.width
        starts = [(address - base) >> 3 for address in addresses]
        spans = [words[at : at + length * width] for at, length in zip(starts, lengths, strict=True)]
        if item is kinds.INT:
            return list(map(kind.cls, spans if kind.cls in (tuple, list, *kinds.SETS) else map(list, spans)))
        items: Any = self._from_rows(list(chain.from_iterable(spans)), sum(lengths), item)
        if kind.cls is str:
            items = "".join(items)
        pieces = [items[start:end] for start, end in pairwise(accumulate(lengths, initial=0))]
        if kind.cls in kinds.DICTS:
            return [kind.cls(kind.factory, each) if kind.factory else kind.cls(dict(each)) for each in pieces]
        return pieces if kind.cls is str else list(map(kind.cls, pieces))

    def _members(self, columns: list[Column], count: int, kind: Union) -> list[Any]:
        tags, values = columns[0], {}
        for tag in set(tags):
            member = kind.members[tag]
            places = [at for at in range(count) if tags[at] == tag]
            own = [list(map(column.__getitem__, places)) for column in columns[1 : 1 + member.width]]
            values[tag] = iter(self._values(own, len(places), member))
        return list(map(next, map(values.__getitem__, tags)))


@cache
def all_memory() -> memoryview:
    """For a Decoder whose values may lie anywhere: the words of the whole process, from the address 0."""
    return memoryview((ctypes.c_char * (1 << 60)).from_address(0)).cast("B").cast("q")


def _floats(words: Column) -> Sequence[float]:
    return array("d", array("q", words).tobytes())


def _array(kind: kinds.Array, words: Sequence[int]) -> Any:
    address, shape, strides = words[0], words[1 : 1 + kind.dimensions], words[1 + kind.dimensions : -1]
    if kind.cls is memoryview:
        items = ctypes.string_at(address, shape[0] * kind.item_bytes)
        return items if kind.code == "u1" else array(_TYPECODES[kind.code], items)
    numpy = sys.modules["numpy"]
    dtype = numpy.dtype("U1" if kind.item.cls is str else kind.item.cls)
    described = {
        "data": (address, True),
        "shape": shape,
        "strides": strides,
        "typestr": dtype.str,
        "version": 3,
    }
    return numpy.array(SimpleNamespace(__array_interface__=described), order="C")


def _object(kind: Record, fields: Sequence[Any]) -> Any:
    built = object.__new__(kind.cls)
    for name, field in zip(kind.names, fields, strict=True):
        object.__setattr__(built, name, field[0] if isinstance(field, kinds.Box) else field)
    return built
