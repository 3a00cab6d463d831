"""Tuples, strings, lists, sets and dicts as items in memory: making, measuring, reading and growing them."""

import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

from rumbo.lowering.emit import convert
from rumbo.lowering.emit.builder import Builder
from rumbo.lowering.emit.unit import END, FRESH
from rumbo.lowering.evaluate.operations import (
    arithmetic,
    attributes,
    effects,
    folding,
    iteration,
    laziness,
    operators,
    order,
)
from rumbo.lowering.evaluate.syntax import calls
from rumbo.lowering.model import kinds, memory
from rumbo.lowering.model.captured import MAX_RECORD_WORDS
from rumbo.lowering.model.kinds import TEXT, Array, Cell, Container, Kind, Record, cell_at
from rumbo.lowering.model.values import Bundle, Known, Runtime, Value, Word, integer
from rumbo.lowering.model.written import INNER_WRITES, WRITES
from rumbo.lowering.prelude import sequences
from rumbo.lowering.writes import history, places

CHANGES_STATE = (
    "a change to a {} that belongs to the state that was passed in; copy it first, and each list inside it"
)
CHANGES_SHARED = (
    "a change to {} that belongs to the state that was passed in, or that this search cannot write back; copy it "
    "first, and each list inside it"
)


class Span(NamedTuple):
    address: Word
    length: Word
    cell: Cell


def bundle(b: Builder, values: Sequence[Value]) -> Value:
    """A tuple of these."""
    return (all(map(convert.is_storable, values)) and folding.fold_part(b, as_tuple, *values)) or Bundle(
        values
    )


def as_tuple(*items: Any) -> tuple[Any, ...]:
    return items


def _is_short(items: Any) -> bool:
    return len(items) <= MAX_RECORD_WORDS


def _holds_functions(items: Any) -> bool:
    return any(map(callable, items[:MAX_RECORD_WORDS]))


def fixed_items(b: Builder, value: Value, long_too: bool = False) -> list[Value] | None:
    """The items of a tuple whose length is part of its kind."""
    if not issubclass(convert.class_of(value), tuple):
        return None
    b.captured.admit(convert.class_of(value))
    if not isinstance(value, Known) or (long_too and b.captured.ask(value, _is_short)):
        return convert.fields(b, value)
    holds_functions = b.captured.ask(value, _holds_functions)
    return (
        convert.fields(b, value) if holds_functions or isinstance(convert.kind_of(b, value), Record) else None
    )


def as_span(b: Builder, value: Value, by_position: bool = True) -> Runtime:
    """The items of any container, for now, as a tuple that shares their memory. A string stays one."""
    address, length, cell = span(b, value, by_position)
    return Runtime(TEXT if cell == TEXT.cell else Container(tuple, cell), [address, length])


def span(b: Builder, value: Value, by_position: bool = True) -> Span:
    """Unless `by_position` is false, a sequence must not be in the order of a set."""
    value = operators.underlying(b, value)
    kind = convert.kind_of(b, value)
    if kind.cls is str:
        convert.require_spelt(b, value)
        kind = TEXT
    elif isinstance(kind, Record) and issubclass(kind.cls, tuple):
        kind = Container(tuple, cell_at(b.site.next("span")))
        for field in convert.fields(b, value) or ():
            kind.cell.widen(convert.kind_of(b, field))
    if not isinstance(kind, Container):
        b.refuse(f"{convert.describe(value)} where a sequence is needed")
    if by_position and kind.cls in (*kinds.SPANS, *kinds.LISTS, kinds.Iterator):
        order.require_ordered(b, value)
    note_reading(b, value)
    words = convert.coerce(b, value, kind).words
    if kind.cls not in kinds.SPANS:
        load = "load_constant" if isinstance(value, Known) else "load_head"
        header = words[0]
        words = tuple(b.let(f"{load}({header}, {at})") for at in (memory.ADDRESS, memory.LENGTH))
        if header in b.of_state:
            b.of_state.add(words[0])
    return Span(words[0], words[1], kind.cell)


def note_reading(b: Builder, value: Value) -> None:
    if (
        isinstance(value, Runtime)
        and isinstance(value.kind, Container)
        and value.kind.cls in effects.CHANGEABLE
    ):
        if (
            b.captured.guesses.written
            and kinds.LASTING in value.kind.cell.marks
            and value.kind.cls is not kinds.Box
        ):
            history.note_read(b, value.kind.cell, b.let(f"not {is_fresh(b, value)}"))
        laziness.touch(b, value.kind.cell)
        effects.read(b, value)


def span_in(b: Builder, value: Value, cell: Cell) -> Span:
    """The items of a sequence, laid out as the cell has them once it is wide enough for them.

    The caller passes the order of the sequence on to what it makes, with `order.shuffle`.
    """
    if (listed := fixed_items(b, value)) is not None and not isinstance(value, Known):
        for item in listed:
            cell.widen(convert.kind_of(b, item))
        return Span(convert.lay_out(b, listed, cell.item), str(len(listed)), cell)
    found = span(b, value, by_position=False)
    cell.widen(found.cell.item)
    if found.cell.item in (cell.item, kinds.NEVER) or (found.cell.item, cell.item) == (
        kinds.CHAR,
        kinds.NAME,
    ):
        return found._replace(cell=cell)
    copy = new(b, list, cell)
    iteration.iterate(b, value, lambda item: push(b, copy, item))
    return span(b, copy, by_position=False)


def is_sequence(b: Builder, value: Value) -> bool:
    return issubclass(convert.class_of(value), kinds.SPANS + kinds.LISTS) and not is_array(b, value)


def is_array(b: Builder, value: Value) -> bool:
    return (
        isinstance(value, Known | Runtime)
        and hasattr(convert.class_of(value), "__getitem__")
        and (
            b.captured.ask(value, memory.is_buffer)
            if isinstance(value, Known)
            else isinstance(value.kind, Array)
        )
    )


def is_ndarray(value: Value) -> bool:
    numpy = sys.modules.get("numpy")
    return numpy is not None and issubclass(convert.class_of(value), numpy.ndarray)


def length(b: Builder, value: Value) -> Value:
    def act(one: Value) -> Value:
        cls = convert.class_of(one)
        if cls is range:
            return attributes.call_method(b, one, "__len__")
        if attributes.own_method(cls, "__len__"):
            count = arithmetic.as_index(b, attributes.call_method(b, one, "__len__"))
            b.require(f"{count} >= 0", ValueError)
            return integer(count)
        if folded := folding.fold(b, len, one):
            return folded
        if (listed := fixed_items(b, one)) is not None:
            return b.captured.literal(len(listed))
        if getattr(one, "kind", None) is kinds.CHAR:
            return b.captured.literal(1)
        if not hasattr(cls, "__len__"):
            b.refuse(f"the length of {convert.describe(one)}")
        return integer(
            convert.in_words(b, one).words[1] if is_array(b, one) else span(b, one, by_position=False).length
        )

    return convert.apply(b, act, value)


def item_at(b: Builder, value: Value, index: Word) -> Value:
    """The caller has checked the index."""
    address, _, cell = span(b, value)
    return convert.load(b, address, index, cell.item)


def put_at(b: Builder, whole: Runtime, index: Word, item: Value) -> None:
    stored = _as_item(b, whole, item)
    convert.store(b, span(b, whole).address, index, stored)
    order.assign(b, whole, index, stored)


def _as_item(b: Builder, whole: Runtime, item: Value) -> Runtime:
    assert isinstance(whole.kind, Container)
    item = convert.settle(b, item)
    whole.kind.cell.widen(convert.kind_of(b, item))
    return convert.coerce(b, item, whole.kind.cell.item)


def new(b: Builder, cls: Any, cell: Cell | None = None, factory: Any = None) -> Runtime:
    kind = _made(b, Container(cls, cell or cell_at(b.site.next("new")), factory))
    return Runtime(kind, b.run("new_table" if memory.header_words(cls) > memory.INDEX else "new_list"))


def _made(b: Builder, kind: Container) -> Container:
    effects.make(b, kind.cell)
    if kind.cls in kinds.SETS:
        kind.cell.mark(order.MADE, True)
    return kind


def push(b: Builder, whole: Runtime, item: Value) -> None:
    stored = _as_item(b, whole, item)
    convert.store(b, b.run("add_places", whole.word, 1, stored.kind.width)[0], "0", stored)
    if effects.way_of(b, whole) == order.ASSIGN:
        order.assign(b, whole, b.let(f"load_head({whole.word}, {memory.LENGTH}) - 1"), stored)
    order.append(b, whole)


def display(b: Builder, cls: Any, values: Sequence[Value]) -> Runtime:
    if cls is not list:
        made = new(b, cls)
        for value in values:
            attributes.call_method(b, made, "add", value)
        return made
    if not values:
        return new(b, cls)
    address, count, cell = span_in(
        b, Bundle([convert.settle(b, v) for v in values]), cell_at(b.site.next("new"))
    )
    return Runtime(_made(b, Container(cls, cell)), b.run("list_over", address, count))


def extend(b: Builder, whole: Runtime, items: Value) -> None:
    assert isinstance(whole.kind, Container)
    cell = whole.kind.cell

    def act(one: Value) -> None:
        if not is_sequence(b, one):
            return iteration.iterate(b, one, lambda item: push(b, whole, item))
        address, count, _ = span_in(b, one, cell)
        b.run("append_all", whole.word, address, count, cell.item.width, results=0)
        order.append(b, order.shuffle(b, whole, order.origin_of(b, one)))

    convert.apply(b, act, items)


def collect(b: Builder, items: Value, cls: Any) -> Runtime:
    """A new list, or the like, with these items."""
    if is_sequence(b, items):
        made = copy_of(b, span_in(b, items, cell_at(b.site.next("new"))), cls)
        return order.shuffle(b, made, order.origin_of(b, items))
    extend(b, made := new(b, cls), items)
    return made


def copy_of(b: Builder, items: Span, cls: Any, factory: Any = None) -> Runtime:
    [address] = b.run("copy_words", items.address, f"{items.length} * {items.cell.item.width}")
    return container_over(b, items._replace(address=address), cls, factory)


def container_over(b: Builder, items: Span, cls: Any, factory: Any = None) -> Runtime:
    kind, address = _made(b, Container(cls, items.cell, factory)), items.address
    if cls in kinds.SPANS:
        return Runtime(kind, [address, items.length])
    is_table = memory.header_words(cls) > memory.INDEX
    return Runtime(kind, b.run("table_over" if is_table else "list_over", address, items.length))


def recast(b: Builder, value: Runtime, cls: Any) -> Runtime:
    """The same memory as another class. Nothing may change it under the old one afterwards."""
    assert isinstance(value.kind, Container)
    if cls not in kinds.SPANS:
        return Runtime(Container(cls, value.kind.cell), value.words)
    address, count, cell = span(b, value, by_position=False)
    return Runtime(TEXT if cls is str else Container(cls, cell), [address, count])


def convert_to(b: Builder, items: Value, cls: Any) -> Value:
    """As `cls(items)`."""

    def act(one: Value) -> Value:
        if cls not in (tuple, list):
            return calls.call_ours(b, cls, one)
        if cls is tuple and (listed := fixed_items(b, one)) is not None:
            return bundle(b, listed)
        if cls is tuple and convert.class_of(one) is tuple:
            return one
        if cls is list or is_sequence(b, one):
            return collect(b, one, cls)
        return recast(b, collect(b, one, list), tuple)

    return convert.apply(b, act, items)


def concatenate(b: Builder, left: Value, right: Value) -> Value:
    cls = next(base for base in kinds.SPANS + kinds.LISTS if issubclass(convert.class_of(left), base))
    if not issubclass(convert.class_of(right), cls):
        b.refuse(f"`+` between {convert.describe(left)} and {convert.describe(right)}")
    sides = [fixed_items(b, side) for side in (left, right)]
    if sides[0] is not None and sides[1] is not None and len(sides[0] + sides[1]) <= MAX_RECORD_WORDS:
        return bundle(b, sides[0] + sides[1])
    cell = TEXT.cell if cls is str else cell_at(b.site.next("new"))
    first = span_in(b, left, cell)
    # A tuple or a string that ends where the arena does is lengthened where it lies.
    reuse = int(cls in kinds.SPANS)
    loose = None if isinstance(right, Known) else sides[1]
    if convert.kind_of(b, right) is kinds.CHAR:
        loose = [right]
    if loose is None:
        second = span_in(b, right, cell)
        width, added = cell.item.width, second.length
        [address] = b.run("at_end_of_arena", first.address, f"{first.length} * {width}", reuse)
        b.run("copy_words", second.address, f"{added} * {width}")
    else:
        # These go straight to their place. Copying words that have just been stored would stall the processor.
        for item in loose:
            cell.widen(convert.kind_of(b, item))
        items, added = [convert.coerce(b, item, cell.item) for item in loose], str(len(loose))
        [address] = b.run("at_end_of_arena", first.address, f"{first.length} * {cell.item.width}", reuse)
        convert.lay_out(b, items, cell.item)
    count = b.let(f"{first.length} + {added}")
    words = [address, count] if reuse else b.run("list_over", address, count)
    origins = [order.origin_of(b, side) for side in (left, right)]
    return order.shuffle(b, Runtime(_made(b, Container(cls, cell)), words), origins[0] or origins[1])


def repeat(b: Builder, items: Value, times: Value) -> Value:
    items = laziness.keep_all(b, items)
    listed = fixed_items(b, items)
    if listed is not None and isinstance(times, Known) and len(listed) * times.value <= memory.MAX_SCANNED:
        return bundle(b, listed * times.value)
    return calls.call_ours(b, sequences.repeated, items, times)


def changeable(b: Builder, value: Value, name: str = "") -> Runtime:
    """The container, once it is sure to have been made during this call, or to belong to the world."""
    what = CHANGES_SHARED.format(f"a {name or convert.describe(value)}")
    if not isinstance(value := places.live(b, value), Runtime):
        value = places.start_changing(b, value)
    # Reading a defaultdict changes it only if the key is missing.
    if value.word in b.of_state and value.kind.cls is not kinds.defaultdict:
        b.refuse(CHANGES_STATE.format(name or convert.describe(value)), python_could=False)
    wide = b.captured.guesses.wide
    widens = INNER_WRITES if WRITES in wide and INNER_WRITES not in wide else None
    fault = b.fault(f"cannot compile {what}", replay=False, widens=widens)
    if (
        b.captured.guesses.written
        and isinstance(value.kind, Container)
        and kinds.LASTING in value.kind.cell.marks
    ):
        places.change(b, value, fault)
    else:
        b.do(f"require(w, {is_fresh(b, value)}, {fault})")
    if isinstance(value.kind, Container):
        value.kind.cell.mark(effects.CHANGED, True)
        laziness.change(b, value.kind.cell)
    return value


def is_fresh(b: Builder, whole: Runtime) -> str:
    """Source for whether the container was made during this call."""
    fresh = b.let(f"load_state(w, {FRESH})")
    return f"below({whole.word} - {fresh}, load_constant(w, {END}) - {fresh})"


def item_kind(value: Runtime) -> Kind:
    assert isinstance(value.kind, Container)
    return value.kind.cell.item
