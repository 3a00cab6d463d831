"""Loops over anything that can be iterated. The consumer's code is written inside the producer's loop."""

import enum
from collections.abc import Callable
from typing import Any

from rumbo.native.lowering.emit import convert
from rumbo.native.lowering.emit.builder import Builder, Label
from rumbo.native.lowering.model import kinds, memory
from rumbo.native.lowering.model.values import Known, Runtime, Stream, Value, Word, integer, is_literal
from rumbo.native.lowering.operations import (
    arithmetic,
    attributes,
    containers,
    folding,
    operators,
    subscripts,
)
from rumbo.native.lowering.prelude import iterators
from rumbo.native.lowering.syntax import calls

Consume = Callable[[Value], None]
MAX_UNROLLED = 12


def iterate(b: Builder, items: Value, consume: Consume) -> None:
    context = b.context

    def resume(item: Value) -> None:
        # Our own helpers have no line to show, so they keep that of the `yield`.
        keeps_line = context.frame is None or context.frame.is_ours
        with b.within(context._replace(file=b.context.file, line=b.context.line) if keeps_line else context):
            consume(item)

    convert.apply(b, lambda one: _iterate(b, operators.underlying(b, one), resume), items)


def _iterate(b: Builder, items: Value, consume: Consume) -> None:
    cls = convert.class_of(items)
    if isinstance(items, Stream):
        items.run(consume)
    elif attributes.own_method(cls, "__iter__"):
        iterate(b, attributes.call_method(b, items, "__iter__"), consume)
    elif cls is range:
        _over_range(b, items, consume)
    elif isinstance(items, Known) and isinstance(items.value, enum.EnumType | enum.Flag):
        iterate(b, folding.fold_part(b, tuple, items) or items, consume)
    elif containers.is_array(b, items):
        iterate(b, calls.call_ours(b, iterators.by_index, convert.in_words(b, items)), consume)
    elif (listed := containers.fixed_items(b, items)) is not None:
        _over_fields(b, items, listed, consume)
    elif cls is kinds.Iterator:
        iterate(b, calls.call_ours(b, iterators.drain, items), consume)
    elif hasattr(cls, "__iter__"):
        _over_container(b, items, consume)
    else:
        b.refuse(f"a loop over {convert.describe(items)}")


def count_up(
    b: Builder, length: Callable[[], Word], each: Callable[[Word], object], start: Word = "0"
) -> None:
    counter = b.let(start)

    def write(done: Label) -> None:
        def once() -> None:
            index = b.let(counter)
            b.branch(f"({index} < {length()})", None, lambda: b.jump(done))
            b.assign(counter, f"{index} + 1")
            each(index)

        b.loop(once)

    b.block(write)


def _over_range(b: Builder, items: Value, consume: Consume) -> None:
    start, stop, step = convert.fields(b, items) or []
    first = arithmetic.as_int(b, start)
    if isinstance(step, Known) and step.value == 1:
        last = arithmetic.as_int(b, stop)
        return count_up(b, lambda: last, lambda index: consume(integer(index)), first)
    stride = str(step.value) if isinstance(step, Known) else arithmetic.as_int(b, step)
    count = b.run("range_length", first, arithmetic.as_int(b, stop), stride, b.fault(arithmetic.OUTGROWN))[0]
    count_up(b, lambda: count, lambda index: consume(integer(b.let(f"{first} + {index} * {stride}"))))


def _over_fields(b: Builder, items: Value, listed: list[Value], consume: Consume) -> None:
    storable = all(map(convert.is_storable, listed))
    if len(listed) < 2 or not storable or (len(listed) <= MAX_UNROLLED and not _are_alike(b, listed)):
        for item in listed:
            consume(item)
    elif isinstance(items, Known) or convert.kind_of(b, items).width > subscripts.MAX_SELECTED:
        _over_container(b, containers.as_span(b, items), consume)
    else:
        count_up(b, lambda: str(len(listed)), lambda index: consume(subscripts.select(b, listed, index)))


def _are_alike(b: Builder, values: list[Value]) -> bool:
    def classes(value: Value) -> set[object]:
        if isinstance(value, Known) and callable(value.value):
            return {id(value.value)}
        return {member.cls for member in kinds.members(convert.kind_of(b, value))} - {type(None)}

    return len({frozenset(classes(value)) for value in values} - {frozenset()}) <= 1


def _over_container(b: Builder, items: Value, consume: Consume) -> None:
    whole: Any = items if isinstance(items, Known) else convert.in_words(b, items)
    cls = convert.kind_of(b, whole).cls
    address, length, cell = containers.span(b, whole)
    b.unit.orders_sets |= cls in kinds.SETS and isinstance(whole, Runtime)
    may_change = isinstance(whole, Runtime) and cls not in (*kinds.SPANS, frozenset)

    def bound() -> Word:
        if not may_change:
            return length
        now = b.let(f"load_head({whole.word}, {memory.LENGTH})")
        if cls is not list and not is_literal(length):
            b.require(f"{now} == {length}", RuntimeError)
        return now

    def each(index: Word) -> None:
        item = (
            containers.item_at(b, whole, index) if may_change else convert.load(b, address, index, cell.item)
        )
        if cls in (*kinds.DICTS, kinds.KEYS, kinds.VALUES):
            item = (convert.fields(b, item) or [])[cls is kinds.VALUES]
        consume(item)

    count_up(b, bound, each)
