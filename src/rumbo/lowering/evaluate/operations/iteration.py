"""Loops over anything that can be iterated. The consumer's code is written inside the producer's loop."""

import enum
from collections import deque
from collections.abc import Callable, Iterable
from typing import Any

from rumbo.lowering.emit import convert
from rumbo.lowering.emit.builder import Builder, Label
from rumbo.lowering.evaluate.operations import (
    arithmetic,
    attributes,
    containers,
    effects,
    folding,
    laziness,
    operators,
    order,
    subscripts,
)
from rumbo.lowering.evaluate.syntax import calls
from rumbo.lowering.model import kinds, memory
from rumbo.lowering.model.values import Known, Runtime, Stream, Value, Word, integer, is_literal
from rumbo.lowering.prelude import iterators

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


def generator(b: Builder, run: Callable[[Consume], Any], is_ours: bool) -> Stream:
    """StopIteration cannot get out of a generator of the user's: it becomes a RuntimeError."""

    def guarded(consume: Consume) -> None:
        def attempt(done: Label, stopped: Label) -> None:
            with b.within(b.context._replace(handlers=((StopIteration, stopped), *b.context.handlers))):
                run(consume)
            b.jump(done)

        def write(done: Label) -> None:
            b.block(lambda stopped: attempt(done, stopped))
            b.throw(RuntimeError)

        if b.context.handlers:
            b.block(write)
        else:
            run(consume)

    return Stream(run if is_ours else guarded)


def _iterate(b: Builder, items: Value, consume: Consume) -> None:
    cls = convert.class_of(items)
    if isinstance(items, Stream):
        items.run(consume)
    elif attributes.own_method(cls, "__iter__"):
        iterate(b, attributes.call_method(b, items, "__iter__"), consume)
    elif cls is range:
        _over_range(b, items, consume)
    elif isinstance(items, Known) and isinstance(items.held, enum.EnumType | enum.Flag):
        iterate(b, folding.fold_part(b, tuple, items) or items, consume)
    elif containers.is_array(b, items):
        iterate(b, calls.call_ours(b, iterators.by_index, convert.in_words(b, items)), consume)
    elif (listed := containers.fixed_items(b, items)) is not None:
        _over_fields(b, items, listed, consume)
    elif cls is kinds.Iterator:
        _over_iterator(b, convert.in_words(b, items), consume)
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
        if isinstance(value, Known) and callable(value.held):
            return {id(value.value)}
        return {member.cls for member in kinds.members(convert.kind_of(b, value))} - {type(None)}

    return len({frozenset(classes(value)) for value in values} - {frozenset()}) <= 1


def _witness(cls: type) -> int | None:
    """Taking one item out and putting another in leaves the length as it was, but not this word of the header."""
    if cls is deque:
        return memory.END
    return memory.MARKED if cls in (*kinds.DICTS, *kinds.VIEWS) else None


def begun_on(b: Builder, sources: Iterable[Value], stream: Stream) -> Stream:
    """Python begins on a dict, a set or a deque when it makes the iterator, and not at the first draw."""
    loads = [
        f"load_head({source.word}, {at})"
        for source in sources
        if isinstance(source, Runtime)
        and isinstance(source.kind, kinds.Container)
        and source.kind.cls in (deque, set, *kinds.DICTS, *kinds.VIEWS)
        and effects.CHANGED in source.kind.cell.marks
        for at in (memory.LENGTH, _witness(source.kind.cls))
        if at is not None
    ]
    before = [b.let(load) for load in loads]

    def run(consume: Consume) -> None:
        reason = "cannot compile an iterator over a container that changes before its first item is drawn"
        for load, word in zip(loads, before, strict=True):
            b.require(f"{b.let(load)} == {word}", None, reason)
        stream.run(consume)

    return Stream(run) if loads else stream


def _over_container(b: Builder, items: Value, consume: Consume) -> None:
    whole: Any = items if isinstance(items, Known) else convert.in_words(b, items)
    cls = convert.kind_of(b, whole).cls
    address, length, cell = containers.span(b, whole, by_position=False)
    may_change = isinstance(whole, Runtime) and cls not in (*kinds.SPANS, frozenset)
    witness = _witness(cls) if may_change and effects.CHANGED in cell.marks else None
    before = witness is not None and b.let(f"load_head({whole.word}, {witness})")

    def size() -> Word:
        return b.let(f"load_head({whole.word}, {memory.LENGTH})") if may_change else length

    def bound() -> Word:
        now = size()
        if may_change and cls not in (list, bytearray) and not is_literal(length):
            b.require(f"{now} == {length}", RuntimeError)
        if before:
            reason = "cannot compile a loop over a dict or deque that it takes items out of; loop over a copy"
            b.require(f"{b.let(f'load_head({whole.word}, {witness})')} == {before}", None, reason)
        return now

    def each(index: Word) -> None:
        start = containers.span(b, whole, by_position=False).address if may_change else address
        item = convert.load(b, start, index, cell.item)
        if cls in (*kinds.DICTS, kinds.KEYS, kinds.VALUES):
            item = (convert.fields(b, item) or [])[cls is kinds.VALUES]
        consume(item)

    def each_in_order(index: Word) -> None:
        if may_change:
            # An earlier turn may have added to a sorted list in the order of a set.
            order.origin_of(b, whole)
        each(index)

    if origin := order.origin_of(b, whole):
        order.in_any_order(b, origin, size, lambda turn: count_up(b, bound, turn), each, can_skip=True)
    else:
        count_up(b, bound, each_in_order)


def _over_iterator(b: Builder, iterator: Runtime, consume: Consume) -> None:
    """Over a kept generator, which loses each item that is drawn."""

    def produce(turn: Callable[[None], None]) -> None:
        def once(done: Label) -> None:
            b.branch(has_next(b, iterator), None, lambda: b.jump(done))
            turn(None)

        b.block(lambda done: b.loop(lambda: once(done)))

    def each(_: None) -> None:
        with effects.updating(b, iterator, "draw" if origin else None):
            item = take(b, iterator)
        consume(item)

    if origin := order.origin_of(b, iterator):
        count = containers.span(b, iterator, by_position=False).length
        order.in_any_order(b, origin, lambda: count, produce, each, can_skip=True)
    else:
        produce(each)


def has_next(b: Builder, iterator: Runtime) -> Word:
    length = containers.span(b, iterator, by_position=False).length
    laziness.draw(b, iterator, b.let(f"{length} == 0"))
    return b.let(f"{length} != 0")


def take(b: Builder, iterator: Runtime) -> Value:
    """The next item of a kept generator, which must have one."""
    address, _, cell = containers.span(b, iterator, by_position=False)
    item = convert.load(b, address, "0", cell.item)
    b.run("splice", iterator.word, 0, 1, 0, cell.item.width, results=0)
    cell.mark(effects.CHANGED, True)
    laziness.change(b, cell)
    effects.change(b, iterator)
    return item
