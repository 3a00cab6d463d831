"""Indexing, slicing and unpacking."""

import ast
import enum
import operator
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from rumbo.lowering.arrays import indexing
from rumbo.lowering.emit import convert
from rumbo.lowering.emit.builder import Builder
from rumbo.lowering.evaluate.operations import (
    arithmetic,
    attributes,
    comparison,
    containers,
    effects,
    folding,
    operators,
    order,
)
from rumbo.lowering.evaluate.syntax import calls
from rumbo.lowering.model import kinds
from rumbo.lowering.model.kinds import Container
from rumbo.lowering.model.values import Bundle, Known, Runtime, Value, Word, integer
from rumbo.lowering.prelude import sequences

MAX_SELECTED = 12  # words; a larger record is put in memory to be indexed


class Slice(Value):
    cls = slice

    def __init__(self, start: Value, stop: Value, step: Value):
        self.start, self.stop, self.step = start, stop, step


def _is_none(value: Value) -> bool:
    return isinstance(value, Known) and value.held is None


def get_item(b: Builder, whole: Value, index: Value) -> Value:
    return convert.apply(b, lambda one: _get_item(b, operators.underlying(b, one), index), whole)


def _get_item(b: Builder, whole: Value, index: Value) -> Value:
    cls = convert.class_of(whole)
    if attributes.own_method(cls, "__getitem__"):
        return attributes.call_method(b, whole, "__getitem__", index)
    if isinstance(index, Slice) and not containers.is_array(b, whole):
        return _get_slice(b, whole, index)
    if cls is not defaultdict and (folded := folding.fold_part(b, operator.getitem, whole, index)):
        return folded
    if isinstance(whole, Known) and isinstance(whole.held, enum.EnumType):
        return get_item(b, attributes.get_attribute(b, whole, "_member_map_"), index)
    if containers.is_array(b, whole):
        return _on_array(b, indexing.get, whole, index)
    if not containers.is_sequence(b, whole):
        if not attributes.has_replacement(cls, "__getitem__"):
            b.refuse(f"indexing {convert.describe(whole)}")
        return attributes.call_method(b, whole, "__getitem__", index)
    listed = None if isinstance(whole, Known) else containers.fixed_items(b, whole)
    if listed is not None and isinstance(index, Known) and hasattr(index.value, "__index__"):
        if not -len(listed) <= index.value < len(listed):
            b.throw(IndexError)
        return listed[index.value]
    if listed and convert.kind_of(b, whole).width <= MAX_SELECTED:
        return select(b, listed, checked_index(b, index, str(len(listed))))
    address, length, cell = containers.span(b, whole)
    place = checked_index(b, index, length)
    return convert.load(b, address, place, cell.item)


def checked_index(b: Builder, index: Value, length: Word) -> Word:
    word = arithmetic.as_index(b, index)
    if not b.handler(IndexError):
        return b.do(f"checked_index(w, {word}, {length}, {b.raising(IndexError)})", 1)[0]
    place = b.let(f"select({word} < 0, {word} + {length}, {word})")
    b.require(f"below({place}, {length})", IndexError)
    return place


def select(b: Builder, values: list[Value], index: Word) -> Value:
    kind = kinds.join_all([convert.kind_of(b, value) for value in values], b.site.next("select"))
    words = []
    for choices in zip(*(convert.coerce(b, value, kind).words for value in values), strict=True):
        word = choices[0]
        for at, choice in enumerate(choices):
            word = word if choice == word else b.let(f"select({index} == {at}, {choice}, {word})")
        words.append(word)
    return convert.from_words(b, kind, words)


def _on_array(b: Builder, act: Callable[..., Any], whole: Value, index: Value, *rest: Value) -> Value:
    return convert.apply(b, lambda one: act(b, whole, one, *rest), index)


def bounds_of(b: Builder, part: Slice, length: Word) -> tuple[Word, Word]:
    """The start and the length of a slice without a step."""

    def bound(value: Value, default: Word) -> Word:
        def act(one: Value) -> Value:
            return integer(
                default if _is_none(one) else b.let(f"clamp({arithmetic.as_index(b, one)}, {length})")
            )

        return convert.in_words(b, convert.apply(b, act, value)).word

    start, stop = bound(part.start, "0"), bound(part.stop, length)
    return start, stop if start == "0" else b.let(f"max({stop} - {start}, 0)")


def _get_slice(b: Builder, whole: Value, part: Slice) -> Value:
    cls, parts = convert.class_of(whole), (part.start, part.stop, part.step)
    if known := folding.fold(b, slice, *parts):
        if folded := folding.fold(b, operator.getitem, whole, known):
            return folded
        if (listed := containers.fixed_items(b, whole)) is not None and known.value.step != 0:
            return containers.bundle(b, listed[known.value])
    if cls is range:
        return calls.call_ours(b, sequences.range_slice, whole, *parts)
    if not containers.is_sequence(b, whole) or cls is kinds.deque:
        b.refuse(f"a slice of {convert.describe(whole)}; loop over the indices")
    if not _is_none(part.step):
        return calls.call_ours(b, sequences.stepped_slice, whole, *parts)
    address, length, cell = containers.span(b, whole)
    start, count = bounds_of(b, part, length)
    items = containers.Span(convert.offset(b, address, start, cell.item), count, cell)
    if cls in kinds.LISTS:
        return containers.copy_of(b, items, cls)
    return Runtime(
        Container(str if issubclass(cls, str) else bytes if cls is bytes else tuple, cell), items[:2]
    )


def set_item(b: Builder, whole: Value, index: Value, value: Value) -> None:
    def act(one: Value) -> None:
        cls = convert.class_of(one)
        if containers.is_array(b, one):
            _on_array(b, indexing.put, one, index, value)
        elif cls not in kinds.LISTS:
            attributes.call_method(b, one, "__setitem__", index, value)
        elif not isinstance(index, Slice):
            changed = containers.changeable(b, one)
            item = calls.call_ours(b, sequences.byte, value) if cls is bytearray else value
            with effects.updating(b, changed, effects.way_of(b, changed) or order.ASSIGN):
                containers.put_at(b, changed, checked_index(b, index, containers.span(b, one).length), item)
        elif _is_none(index.step):
            bounds = map(integer, bounds_of(b, index, containers.span(b, one).length))
            calls.call_ours(b, sequences.replace_slice, one, *bounds, value)
        else:
            calls.call_ours(b, sequences.replace_stepped, one, index.start, index.stop, index.step, value)

    convert.apply(b, act, whole)


def delete_item(b: Builder, whole: Value, index: Value) -> None:
    if not isinstance(index, Slice):
        attributes.call_method(b, whole, "__delitem__", index)
    elif _is_none(index.step):
        set_item(b, whole, index, Bundle([]))
    else:
        b.refuse("`del` of a slice with a step; build a new list")


def unpack(b: Builder, value: Value, count: int, star: int | None) -> list[Value]:
    """The values for `count` targets, of which the one at `star` takes a list of the rest."""
    parts: Any = convert.apply(b, lambda one: Bundle(_unpack(b, one, count, star)), value)
    return convert.fields(b, parts) or []


def _unpack(b: Builder, value: Value, count: int, star: int | None) -> list[Value]:
    if isinstance(value, Known) and isinstance(value.held, list | str):
        value = folding.fold_part(b, tuple, value) or value
    listed = containers.fixed_items(b, value, long_too=True)
    after = count - 1 - (star or 0)
    if listed is not None:
        if len(listed) != count if star is None else len(listed) < count - 1:
            b.throw(ValueError)
        if star is None:
            return listed
        end = len(listed) - after
        return [*listed[:star], containers.display(b, list, listed[star:end]), *listed[end:]]
    if not containers.is_sequence(b, value):
        value = containers.convert_to(b, value, tuple)
    address, length, cell = containers.span(b, value)
    b.require(f"{length} == {count}" if star is None else f"{length} >= {count - 1}", ValueError)
    first = [convert.load(b, address, str(at), cell.item) for at in range(count if star is None else star)]
    if star is None:
        return first
    middle = containers.Span(
        convert.offset(b, address, str(star), cell.item), b.let(f"{length} - {count - 1}"), cell
    )
    last = [convert.load(b, address, b.let(f"{length} - {after - at}"), cell.item) for at in range(after)]
    return [*first, containers.collect(b, Runtime(Container(tuple, cell), middle[:2]), list), *last]


def holds(b: Builder, whole: Value, item: Value) -> Word:
    return comparison.compare(b, ast.In, item, whole)
