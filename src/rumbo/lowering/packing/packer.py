"""Writes the routines that pack a value of some kind into bits, and unpack it again."""

import dataclasses
from typing import Any

from rumbo.lowering.arrays import packing as array_words, views
from rumbo.lowering.emit import convert
from rumbo.lowering.emit.builder import Builder
from rumbo.lowering.evaluate.operations import arithmetic, attributes, containers, hashing, iteration
from rumbo.lowering.evaluate.syntax import calls
from rumbo.lowering.model import kinds
from rumbo.lowering.model.kinds import Array, Container, Kind, Member, Record, Static, Union
from rumbo.lowering.model.values import Runtime, Value, Word, float_in, real
from rumbo.lowering.packing import sharing
from rumbo.lowering.packing.identity import has_own_identity, identity_of, share_identity
from rumbo.lowering.packing.layout import BITS, FIELD_SLOTS, LOW, MASK, WORDS, Field, Layout
from rumbo.lowering.prelude import tables

NEGATIVE_ZERO = -(2**63)  # its bits, which are no other float's code
Path = tuple[Any, ...]  # leads from the whole value to one part; "item" steps into a container
MAX_DEEP_CONTAINERS = 40  # in one state, counting those that lie within two others


def _is_one_integer(leaves: list[tuple[int, bool]] | None) -> bool:
    return leaves is not None and [is_float for _, is_float in leaves] == [False]


def _is_coded_set(kind: Container) -> bool:
    """Whether each item, if it is flat, is packed as one code of up to 64 bits."""
    return kind.cls in kinds.SETS and kinds.WIDE not in kinds.parts(kind)


NESTS_WITHOUT_END = "states that nest ever deeper, as a linked list does; use a flat tuple"


class _Fields:
    is_key = False

    def __init__(self, b: Builder, layout: Layout):
        self.b, self.layout = b, layout
        self.deep_containers = 0

    def slot(self, path: Path, kind: Kind = kinds.INT) -> int:
        if path not in self.layout.fields:
            slot = self.b.unit.reserve((self.layout, path), FIELD_SLOTS)
            count = len(kind.members) if isinstance(kind, Union) else 2 if kinds.is_truth(kind) else 0
            count = len(self.b.captured.members[kind.cls]) if isinstance(kind, Member) else count
            self.layout.fields[path] = (
                Field(slot, False, 0, count - 1) if count else Field(slot, path[-1] != "length")
            )
            self.layout.fields[path].is_text = kind.cls is str
        return self.layout.fields[path].slot

    def leaves(self, kind: Kind, path: Path) -> list[tuple[int, bool]] | None:
        """For each word of a flat kind, its field and whether it is a float."""
        if self.is_key and has_own_identity(kind):
            return None
        if isinstance(kind, Record):
            found = [self.leaves(field, (*path, at)) for at, field in enumerate(kind.fields)]
            return None if None in found else [leaf for leaves in found for leaf in leaves or ()]
        if not isinstance(kind, kinds.Scalar | Member | Static) or kind is kinds.UNSPELT:
            return None
        is_float = kinds.is_number(kind) and not kinds.is_integer(kind)
        return [(self.slot((*path, "word", at), kind), is_float) for at in range(kind.width)]

    def step_into(self, path: Path) -> Path:
        # A kind that holds itself in two ways doubles its code at each level, so depth alone is no bound.
        self.deep_containers += path.count("item") >= 2
        is_too_many = path.count("item") >= 2 and self.deep_containers > MAX_DEEP_CONTAINERS
        if is_too_many or len(path) > 4 * kinds.MAX_NESTING:
            self.b.refuse(NESTS_WITHOUT_END)
        return (*path, "item")

    def bits_of(self, leaves: list[tuple[int, bool]]) -> Word:
        """Of one item of a set."""
        for field in self.layout.fields.values():
            field.in_set |= field.slot in dict(leaves)
        return self.b.let(" + ".join(f"load_constant(w, {slot + BITS})" for slot, _ in leaves) or "0")


class Packer(_Fields):
    """With `is_key`, values that Python finds equal get the same bits, and cannot be unpacked."""

    def __init__(self, b: Builder, layout: Layout, out: Word, is_key: bool):
        super().__init__(b, layout)
        self.is_key = is_key
        self.out, self.last = out, b.let(f"load_constant(w, {layout.slot + WORDS})")
        self.pending, self.at = b.do("0, 0", 2)
        self._seen: Value | None = None  # the containers that have been packed, if that matters

    def _begin(self, kind: Kind) -> None:
        b = self.b
        if self.is_key or not any(map(has_own_identity, kinds.parts(kind))):
            hashing.require_pure_hash(b, kind)
        if not self.is_key and any(sharing.is_deep_copied(b, part) for part in kinds.parts(kind)):
            self._seen = containers.new(b, set)

    def finish(self) -> None:
        self.b.run("finish_packing", self.layout.slot, self.out, self.last, self.pending, self.at, results=0)

    def _put(self, routine: str, slot: int, *rest: Word) -> None:
        cursor = f"{self.pending}, {self.at}"
        self.b.do(f"{cursor} = {routine}(w, {slot}, {self.out}, {self.last}, {cursor}, {', '.join(rest)})")

    def _code(self, word: Word, is_float: bool) -> Word:
        if not is_float:
            return word
        code = f"float_code({float_in(word)})"
        if self.b.captured.guesses.signed_zeros and not self.is_key:
            self.layout.has_signed_zeros = True
            return f"select({word} == {NEGATIVE_ZERO}, {NEGATIVE_ZERO}, {code})"
        return code

    def pack(self, value: Value, path: Path = ()) -> None:
        b = self.b
        whole = convert.in_words(b, value)
        kind = whole.kind
        if not path:
            self._begin(kind)
        if kind is kinds.UNSPELT and b.captured.guesses.spells and not self.is_key:
            return  # as long as the key leaves it out, nothing reads it
        convert.require_spelt(b, whole)
        if (leaves := self.leaves(kind, path)) is not None:
            for (slot, is_float), word in zip(leaves, whole.words, strict=True):
                self._put("put", slot, self._code(word, is_float))
        elif self.is_key and has_own_identity(kind):
            self.pack(identity_of(b, whole), (*path, "identity"))
        elif self.is_key and kind.cls in kinds.DICTS:
            self.pack(calls.call_ours(b, tables.frozen_pairs, whole), (*path, "pairs"))
        elif isinstance(kind, Record):
            for at, field in enumerate(convert.fields(b, whole) or ()):
                self.pack(field, (*path, at))
        elif isinstance(kind, Union):
            convert.cases(b, whole, lambda one: self._pack_member(one, kind, path))
        elif isinstance(kind, Container) and kind.cls not in (*kinds.VIEWS, kinds.Iterator):
            self._pack_items(whole, kind, path)
        elif containers.is_ndarray(whole) and isinstance(kind, Array) and kind.is_plain:
            self._pack_array(whole, kind, path)
        else:
            b.refuse(f"a state that holds {kind}; use tuples")

    def _pack_member(self, value: Value, union: Union, path: Path) -> None:
        b, kind = self.b, convert.kind_of(self.b, value)
        tag = convert.tag_for(kind, union)
        member = union.members[tag]
        if self.is_key and kinds.is_ambiguous(union):
            if kinds.decides_equality(member) or dataclasses.is_dataclass(member.cls):
                return self._pack_object(value, member, union, path)
            tag, value, member = self._canonical(value, union, member)
        self._put("put", self.slot((*path, "tag"), union), str(tag))
        self.pack(convert.coerce(b, value, member), (*path, tag))

    def _pack_object(self, value: Value, member: Kind, union: Union, path: Path) -> None:
        """Objects of several classes, or with different attributes, may be one state. They share the first tag."""
        b = self.b
        alike = [
            other
            for other in union.members
            if kinds.may_equal(member, other) and share_identity(b, member, other)
        ]
        tag = union.members.index(alike[0])
        self._put("put", self.slot((*path, "tag"), union), str(tag))
        identity = identity_of(b, value)
        cell = kinds.cell_at(b.unit.site["identities"][self.layout.slot][path][tag])
        cell.widen(convert.kind_of(b, identity))
        self.pack(convert.coerce(b, identity, cell.item), (*path, tag, "identity"))

    def _canonical(self, value: Value, union: Union, member: Kind) -> tuple[int, Value, Kind]:
        """The first member of the union that can be equal to this one, and the value in a form they share."""
        b = self.b
        alike = [
            tag
            for tag, other in enumerate(union.members)
            if kinds.may_equal(member, other) and not kinds.decides_equality(other)
        ]
        others = [union.members[tag] for tag in alike]
        if len(alike) == 1:
            return alike[0], value, member
        if not all(map(kinds.is_number, others)):
            b.refuse(
                f"states that hold {' or '.join(map(repr, others))} in the same place; keep to one class"
            )
        if kinds.WIDE in others and all(map(kinds.is_integer, others)):
            return alike[0], convert.coerce(b, value, kinds.WIDE), kinds.WIDE
        if all(map(kinds.is_integer, others)):
            return alike[0], Runtime(kinds.INT, [arithmetic.as_int(b, value)]), kinds.INT
        if kinds.is_integer(member):
            word = arithmetic.as_int(b, value)
            b.require(
                f"difference({word}, to_float({word})) == 0.0",
                None,
                "a large integer shares a place with floats",
            )
        parts = [
            real(arithmetic.as_float(b, attributes.get_attribute(b, value, name))).word
            for name in ("real", "imag")
        ]
        kind = kinds.COMPLEX if kinds.COMPLEX in others else kinds.FLOAT
        return alike[0], Runtime(kind, parts[: kind.width]), kind

    def _pack_items(self, whole: Runtime, kind: Container, path: Path) -> None:
        b, inner = self.b, self.step_into(path)
        length_slot, item = self.slot((*inner, "length")), kind.cell.item
        if self._seen is not None and sharing.is_deep_copied(b, kind):
            sharing.note_packed(b, self._seen, whole)
        leaves = self.leaves(item, inner)
        if _is_coded_set(kind) and leaves is not None:
            return self._pack_flat_set(whole, length_slot, leaves)
        items = calls.call_ours(b, tables.in_fixed_order, whole) if kind.cls in kinds.SETS else whole
        address, length, cell = containers.span(b, items)
        self._put("put", length_slot, length)
        if _is_one_integer(leaves) and cell.item == item:
            return self._put("put_run", self.slot((*inner, "word", 0)), address, length)
        iteration.count_up(
            b,
            lambda: length,
            lambda at: self.pack(convert.coerce(b, convert.load(b, address, at, cell.item), item), inner),
        )

    def _pack_array(self, whole: Runtime, kind: Array, path: Path) -> None:
        b, inner = self.b, self.step_into(path)
        if self._seen is not None and sharing.is_deep_copied(b, kind):
            sharing.note_packed(b, self._seen, whole)
        view = views.view_of(b, whole)
        for axis, length in enumerate(view.shape):
            self._put("put", self.slot((*path, "axis", axis, "length")), length)
        count = views.size_of(b, view.shape)
        self._put(
            "put", self.slot((*inner, "length")), count
        )  # The layout learns from it how many items there are.
        if self.is_key and kind.code[0] == "f":
            array_words.require_plain_floats(b, view)
        words = array_words.words_of(b, view, lambda number: self._code(real(number).word, True))
        self._put("put_run", self.slot((*inner, "word", 0), kind.item), words, count)

    def _pack_flat_set(self, whole: Runtime, length_slot: int, leaves: list[tuple[int, bool]]) -> None:
        b = self.b
        address, length, cell = containers.span(b, whole)
        [codes] = b.do(f"allocate(w, {length})", 1)

        def encode(at: Word) -> None:
            code = "0"
            words = convert.in_words(b, convert.load(b, address, at, cell.item)).words
            for (slot, is_float), word in zip(leaves, words, strict=True):
                [part] = b.do(f"fit(w, {slot}, {self._code(word, is_float)})", 1)
                code = (
                    part
                    if code == "0"
                    else b.let(f"{code} << (load_constant(w, {slot + BITS}) & 63) | {part}")
                )
            b.do(f"store_item({codes}, {at}, {code})")

        iteration.count_up(b, lambda: length, encode)
        self._put("put_set", length_slot, codes, length, self.bits_of(leaves))


class Unpacker(_Fields):
    def __init__(self, b: Builder, layout: Layout, source: Word):
        super().__init__(b, layout)
        self.source = source
        [self.at] = b.do("0", 1)

    def _get(self, slot: int) -> Word:
        self.b.do(f"{(word := self.b.name())}, {self.at} = get(w, {slot}, {self.source}, {self.at})")
        return word

    def _value(self, word: Word, is_float: bool) -> Word:
        return real(self.b.let(f"coded_float({word})")).word if is_float else word

    def unpack(self, kind: Kind, path: Path = ()) -> Runtime:
        if (leaves := self.leaves(kind, path)) is not None:
            return Runtime(kind, [self._value(self._get(slot), is_float) for slot, is_float in leaves])
        if isinstance(kind, Record):
            parts = [self.unpack(field, (*path, at)) for at, field in enumerate(kind.fields)]
            return Runtime(kind, [word for part in parts for word in part.words])
        if isinstance(kind, Union):
            return self._unpack_member(kind, path, self._get(self.slot((*path, "tag"), kind)), 0)
        if kind is kinds.UNSPELT:
            return Runtime(kind, [])
        if isinstance(kind, Array):
            return self._unpack_array(kind, path)
        if not isinstance(kind, Container):
            self.b.refuse(f"a state that holds {kind}; use tuples")
        return self._unpack_items(kind, path)

    def _unpack_member(self, union: Union, path: Path, tag: Word, first: int) -> Runtime:
        def this() -> Value:
            return convert.coerce(self.b, self.unpack(union.members[first], (*path, first)), union)

        is_first = "1" if first == len(union.members) - 1 else f"({tag} == {first})"
        found = self.b.branch(is_first, this, lambda: self._unpack_member(union, path, tag, first + 1))
        return convert.in_words(self.b, found)

    def _unpack_array(self, kind: Array, path: Path) -> Runtime:
        b, inner = self.b, self.step_into(path)
        shape = [self._get(self.slot((*path, "axis", axis, "length"))) for axis in range(kind.dimensions)]
        count, slot = self._get(self.slot((*inner, "length"))), self.slot((*inner, "word", 0), kind.item)
        view = array_words.room_for_words(b, kind, shape)
        b.do(f"{self.at} = get_run(w, {slot}, {self.source}, {self.at}, {view.address}, {count})")
        array_words.narrow(b, view, count)
        return view.value

    def _unpack_items(self, kind: Container, path: Path) -> Runtime:
        b, inner = self.b, self.step_into(path)
        length_slot, item = self.slot((*inner, "length")), kind.cell.item
        leaves = self.leaves(item, inner) if _is_coded_set(kind) else None
        if leaves is None:
            length = self._get(length_slot)
        else:
            codes, length, after = b.run(
                "get_set", length_slot, self.source, self.at, self.bits_of(leaves), results=3
            )
            b.do(f"{self.at} = {after}")
        [address] = b.do(f"allocate(w, {length} * {item.width})", 1)

        def decode(at: Word) -> Runtime:
            code, words = b.let(f"load_item({codes}, {at})"), list[Word]()
            for slot, is_float in reversed(leaves or ()):
                word = b.let(
                    f"wrapping_add({code} & load_constant(w, {slot + MASK}), load_constant(w, {slot + LOW}))"
                )
                words.insert(0, self._value(word, is_float))
                code = b.let(f"shift_down({code}, load_constant(w, {slot + BITS}) & 63)")
            return Runtime(item, words)

        def fill(at: Word) -> None:
            convert.store(b, address, at, self.unpack(item, inner) if leaves is None else decode(at))

        if leaves is None and _is_one_integer(self.leaves(item, inner)):
            slot = self.slot((*inner, "word", 0))
            b.do(f"{self.at} = get_run(w, {slot}, {self.source}, {self.at}, {address}, {length})")
        else:
            iteration.count_up(b, lambda: length, fill)
        return containers.container_over(
            b, containers.Span(address, length, kind.cell), kind.cls, kind.factory
        )
