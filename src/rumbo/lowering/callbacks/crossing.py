"""Turns the words of an argument into a Python object, and a result into words, one value at a time.

A value that has no compiled form crosses as a handle: its address. A list keeps it alive until the next call
of an entry.
"""

import ctypes
import enum
import struct
import sys
from array import array
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any

from rumbo.lowering.callbacks import foreign
from rumbo.lowering.emit import unit
from rumbo.lowering.model import classes, kinds, memory
from rumbo.lowering.model.captured import MAX_FIELDS, Captured
from rumbo.lowering.model.decoding import Decoder, all_memory
from rumbo.lowering.model.kinds import Container, Kind, Member, Record, Static, Union
from rumbo.lowering.model.sites import Site

_SEQUENCES = (tuple, list, set, frozenset, bytes)
_TEXT = f"utf-32-{sys.byteorder[0]}e"
_LOWEST_BYTE = 0 if sys.byteorder == "little" else 7
_DOUBLE, _WORD = struct.Struct("d"), struct.Struct("q")


class Misfit(Exception):
    """A result is not of the kind that the code was written for."""


class Scope:
    """What a call needs of its workspace."""

    __slots__ = ("handles", "slots")

    def __init__(self, address: int):
        self.slots = _WORDS[address >> 3 :]
        self.handles: list[Any] = _object_at((address >> 3) + unit.HANDLES)

    def keep(self, data: Any) -> int:
        """The address of a copy of these bytes, in the arena."""
        slots = self.slots
        top = slots[unit.TOP]
        if top + len(data) > slots[unit.COMMITTED if sys.platform == "win32" else unit.END]:
            raise MemoryError
        slots[unit.TOP] = top + len(data)
        _BYTES[top : top + len(data)] = data
        return top


_WORDS = all_memory()
_BYTES, _FLOATS = _WORDS.cast("B"), _WORDS.cast("B").cast("d")
Reader = Callable[[int, Scope], Any]  # takes the number of the value's first word
Writer = Callable[[Any, Scope], Sequence[int]]


def _object_at(at: int) -> Any:
    return ctypes.py_object.from_address(8 * at).value


def kind_of_result(captured: Captured, value: Any, site: Site, is_own: bool, depth: int = 0) -> Kind:
    """`is_own` says whether nothing else holds the value, so that the functions may change it."""
    cls: Any = type(value)

    def part(item: Any, place: Any) -> Kind:
        return kind_of_result(captured, item, site[place], False, depth + 1)

    if cls is str:
        return kinds.TEXT
    is_numpy = cls.__module__ == "numpy" and cls.__name__.rstrip("0123456789") in ("bool", "int", "float")
    if cls in (bool, float, type(None)) or (cls is int and value.bit_length() < 64) or is_numpy:
        return captured.kind_of_all([value], site)
    if isinstance(value, enum.Enum) or id(value) in captured.numbers:
        return captured.kind_of_all([value], site)
    if depth < kinds.MAX_NESTING // 2:
        if cls is tuple and 0 < len(value) <= MAX_FIELDS:
            return Record(tuple, [part(item, at) for at, item in enumerate(value)])
        if cls in (*_SEQUENCES, dict):
            cell = kinds.cell_at(site[cls])
            for item in value.items() if cls is dict else value:
                cell.widen(part(item, "item"))
            return Container(cls, cell)
        if foreign.is_users_class(cls) and (classes.field_names(cls) or cls.__eq__ is not object.__eq__):
            captured.admit(cls)
            names = classes.record_names(value)
            fields = captured.fields_of(value, names)
            return Record(cls, [part(field, name) for name, field in zip(names, fields, strict=True)], names)
    return foreign.kind_for(value, is_own)


def reader(kind: Kind, decoder: Decoder) -> Reader:
    if kind is kinds.INT:
        return lambda at, scope: _WORDS[at]
    if kind is kinds.FLOAT:
        return lambda at, scope: _FLOATS[at]
    if kind == kinds.TEXT:
        return _read_text
    if foreign.is_handle(kind):
        return lambda at, scope: _object_at(at)
    if isinstance(kind, Record) and kind.cls is tuple:
        width = kind.width
        if all(field is kinds.INT for field in kind.fields):
            return lambda at, scope: tuple(_WORDS[at : at + width])
        offsets = accumulate((field.width for field in kind.fields), initial=0)
        fields = [
            (reader(field, decoder), offset) for field, offset in zip(kind.fields, offsets, strict=False)
        ]
        return lambda at, scope: tuple([read(at + offset, scope) for read, offset in fields])
    if isinstance(kind, Container) and kind.cls is bytes and kind.cell.item is kinds.INT:
        return _read_bytes
    if isinstance(kind, Container) and kind.cls in (tuple, list):
        return _sequence_reader(kind, decoder)
    if isinstance(kind, Union):
        members = [reader(member, decoder) for member in kind.members]
        return lambda at, scope: members[_WORDS[at]](at + 1, scope)
    if any(map(foreign.is_handle, kinds.parts(kind))):
        raise kinds.Unrepresentable(f"a {kind} that holds a library's objects, as an argument for Python")
    return lambda at, scope: decoder.rows(8 * at, 1, kind)[0]


def _read_text(at: int, scope: Scope) -> str:
    address = _WORDS[at]
    return str(_BYTES[address : address + 8 * _WORDS[at + 1]], _TEXT, "surrogatepass")[
        sys.byteorder == "big" :: 2
    ]


def _read_bytes(at: int, scope: Scope) -> bytes:
    address = _WORDS[at]
    return _BYTES[address : address + 8 * _WORDS[at + 1]].tobytes()[_LOWEST_BYTE::8]


def _sequence_reader(kind: Container, decoder: Decoder) -> Reader:
    cls, item, has_header = kind.cls, kind.cell.item, kind.cls is list
    width, read = item.width, None if item is kinds.INT else reader(item, decoder)

    def read_sequence(at: int, scope: Scope) -> Any:
        if has_header:
            at = _WORDS[at] >> 3
        first, count = _WORDS[at] >> 3, _WORDS[at + 1]
        if read is None:
            return cls(_WORDS[first : first + count].tolist())
        return cls([read(first + width * number, scope) for number in range(count)])

    return read_sequence


def writer(kind: Kind, captured: Captured) -> Writer:
    """The function that it gives raises Misfit for a value of any other kind."""
    if isinstance(kind, Union):
        return _union_writer(kind, captured)
    if kind is kinds.NEVER:
        return _refuse
    write = _unchecked_writer(kind, captured)
    allowed = (kind.cls.real,) if foreign.is_handle(kind) else kind.classes

    def checked(value: Any, scope: Scope) -> Sequence[int]:
        if type(value) not in allowed:
            raise Misfit
        return write(value, scope)

    return checked


def _refuse(value: Any, scope: Scope) -> Sequence[int]:
    raise Misfit


def _unchecked_writer(kind: Kind, captured: Captured) -> Writer:
    if foreign.is_handle(kind):
        return _write_handle
    if kind == kinds.TEXT:
        return _write_text
    if isinstance(kind, Static):
        return lambda value, scope: () if value is kind.value else _refuse(value, scope)
    if isinstance(kind, Member):
        numbers = captured.numbers
        return lambda value, scope: (numbers[id(value)],) if id(value) in numbers else _refuse(value, scope)
    if isinstance(kind, Record):
        return _record_writer(kind, captured)
    if isinstance(kind, Container):
        return _container_writer(kind, captured)
    if kind is kinds.WIDE:
        return lambda value, scope: (
            memory.wide_words(value) if value.bit_length() < 64 else _refuse(value, scope)
        )
    if kinds.is_integer(kind):
        return lambda value, scope: (int(value),) if -(2**63) <= int(value) < 2**63 else _refuse(value, scope)
    if kinds.is_real(kind):
        return lambda value, scope: _WORD.unpack(_DOUBLE.pack(value))
    return _refuse


def _write_handle(value: Any, scope: Scope) -> Sequence[int]:
    scope.handles.append(value)
    return (id(value),)


def _write_text(value: str, scope: Scope) -> Sequence[int]:
    spaced = "\0".join(value) + "\0" if sys.byteorder == "little" else "\0" + "\0".join(value)
    return scope.keep(spaced.encode(_TEXT, "surrogatepass")[: 8 * len(value)]), len(value)


def _record_writer(kind: Record, captured: Captured) -> Writer:
    writers = [writer(field, captured) for field in kind.fields]

    def write(value: Any, scope: Scope) -> Sequence[int]:
        if kind.cls is not tuple and type(value) is not tuple and classes.record_names(value) != kind.names:
            raise Misfit
        fields = captured.fields_of(value, kind.names)
        if len(fields) != len(writers):
            raise Misfit
        return [word for each, field in zip(writers, fields, strict=True) for word in each(field, scope)]

    return write


def _container_writer(kind: Container, captured: Captured) -> Writer:
    write_item, size = writer(kind.cell.item, captured), memory.header_words(kind.cls)
    is_dict = kind.cls in kinds.DICTS

    def write(value: Any, scope: Scope) -> Sequence[int]:
        if kind.cls is bytes and kind.cell.item is kinds.INT:
            words = list(value)
        else:
            words = [
                word for item in (value.items() if is_dict else value) for word in write_item(item, scope)
            ]
        address = scope.keep(array("q", words).tobytes())
        if kind.cls in kinds.SPANS:
            return address, len(value)
        header = [address, len(value), address, *[0] * (size - 3)]
        if size > memory.MARKED:
            header[memory.MARKED] = -1
        return (scope.keep(array("q", header).tobytes()),)

    return write


def _union_writer(kind: Union, captured: Captured) -> Writer:
    writers = [(writer(member, captured), [0] * (kind.width - 1 - member.width)) for member in kind.members]

    def write(value: Any, scope: Scope) -> Sequence[int]:
        for tag, (write_member, padding) in enumerate(writers):
            try:
                return tag, *write_member(value, scope), *padding
            except Misfit:
                continue
        raise Misfit

    return write
