"""The few operations in which the prelude is written. None checks an index: the prelude must."""

from collections.abc import Callable
from typing import Any

from rumbo.lowering.defaultdicts import noting
from rumbo.lowering.emit import convert, routines
from rumbo.lowering.emit.builder import Builder
from rumbo.lowering.evaluate.operations import (
    arithmetic,
    attributes,
    comparison,
    containers,
    effects,
    hashing,
    iteration,
    laziness,
    numpy_numbers,
    operators,
    order,
    text,
)
from rumbo.lowering.evaluate.syntax import calls, frames, statements
from rumbo.lowering.model import kinds, memory
from rumbo.lowering.model.kinds import Container, Record
from rumbo.lowering.model.values import Bundle, Known, Runtime, Stream, Value, boolean, integer, real
from rumbo.lowering.prelude import tables
from rumbo.lowering.registry import Primitive
from rumbo.lowering.writes import history


@Primitive
def new(b: Builder, cls: Known) -> Value:
    """An empty container."""
    return containers.new(b, cls.value)


@Primitive
def new_text(b: Builder) -> Value:
    """An empty list of characters, for `recast` to make a string of."""
    return containers.new(b, list, kinds.TEXT.cell)


@Primitive
def new_like(b: Builder, model: Value) -> Value:
    """An empty container of the same class. For a tuple or a string it is a list, until `finish_like`."""
    kind = convert.kind_of(b, model)
    if kind.cls is str or kind.cls is bytes or issubclass(kind.cls, tuple):
        return containers.new(b, list, kinds.TEXT.cell if kind.cls is str else None)
    return containers.new(
        b, set if kind.cls in kinds.VIEWS else kind.cls, None, getattr(kind, "factory", None)
    )


@Primitive
def finish_like(b: Builder, made: Runtime, model: Value) -> Value:
    cls = next((base for base in kinds.SPANS if issubclass(convert.class_of(model), base)), None)
    return containers.recast(b, made, cls) if cls else made


@Primitive
def recast(b: Builder, value: Value, cls: Known) -> Value:
    return containers.recast(b, convert.in_words(b, value), cls.value)


@Primitive
def as_bytes(b: Builder, text: Value) -> Value:
    """A string of ASCII letters lies in memory just as its bytes do."""
    address, length, _ = containers.span(b, text)
    (cell := kinds.cell_at(b.site.next("new"))).widen(kinds.INT)
    return Runtime(Container(bytes, cell), [address, length])


@Primitive
def copy(b: Builder, value: Value, cls: Known | None = None) -> Value:
    kind = convert.kind_of(b, value)
    items = containers.span_in(
        b, containers.as_span(b, value, by_position=False), kinds.cell_at(b.site.next("new"))
    )
    made = containers.copy_of(
        b, items, cls.value if cls else kind.cls, None if cls else getattr(kind, "factory", None)
    )
    return order.shuffle(b, made, order.origin_of(b, value))


@Primitive
def items(b: Builder, value: Value) -> Value:
    """The items of a container, or the pairs of a dict, as a tuple that holds until the container changes."""
    return convert.apply(b, lambda one: containers.as_span(b, one), value)


@Primitive
def item_at(b: Builder, whole: Value, index: Value) -> Value:
    return containers.item_at(b, whole, arithmetic.as_int(b, index))


@Primitive
def put_at(b: Builder, whole: Value, index: Value, item: Value) -> None:
    containers.put_at(b, convert.in_words(b, whole), arithmetic.as_int(b, index), item)


@Primitive
def push(b: Builder, whole: Value, item: Value) -> None:
    containers.push(b, convert.in_words(b, whole), item)


@Primitive
def extend(b: Builder, whole: Value, more: Value) -> None:
    containers.extend(b, convert.in_words(b, whole), more)


@Primitive
def admit(b: Builder, whole: Value, item: Value) -> Value:
    """The item, once the container's kind has room for it."""
    containers.span(b, whole, by_position=False).cell.widen(
        convert.kind_of(b, item := convert.settle(b, item))
    )
    return item


@Primitive
def splice(b: Builder, whole: Runtime, start: Value, removed: Value, added: Value) -> None:
    """Take some places out, and open others there for `put_at` to fill."""
    counts = [arithmetic.as_int(b, value) for value in (start, removed, added)]
    b.run("splice", whole.word, *counts, containers.item_kind(whole).width, results=0)
    if whole.kind.cls is kinds.deque:
        # A loop over the deque sees by its END that it has changed. The lowest bit there has another use.
        end = b.let(f"load_head({whole.word}, {memory.END})")
        b.do(f"store_head({whole.word}, {memory.END}, {end} - 2)")
    if memory.header_words(whole.kind.cls) > memory.INDEX:
        b.do(f"store_head({whole.word}, {memory.INDEXED}, 0)")
        # A dict has no marks. It counts its removals there, for the loops that go through it.
        marked = (
            "-1" if whole.kind.cls in kinds.SETS else b.let(f"load_head({whole.word}, {memory.MARKED}) - 1")
        )
        b.do(f"store_head({whole.word}, {memory.MARKED}, {marked})")
    effects.change(b, whole)


@Primitive
def changeable(b: Builder, whole: Value) -> None:
    containers.changeable(b, whole)


@Primitive
def locate(b: Builder, table: Value, key: Value) -> Value:
    """The position of the key in a set or dict, or -1."""
    whole = convert.in_words(b, table)
    assert isinstance(whole.kind, Container)
    if not (isinstance(key, Runtime) and isinstance(key.kind, kinds.Union)):
        convert.require_spelt(b, key)
    hashing.require_hashable(b, key, allows_set=whole.kind.cls in kinds.SETS)
    kind, cell = indexed_as(whole.kind), whole.kind.cell
    probe = convert.kind_of(b, key)
    if kind.cls is dict and cell.item is kinds.NEVER:
        return b.captured.literal(-1)
    cell.widen(
        kinds.named_like(Record(tuple, [probe, kinds.NEVER]) if kind.cls is dict else probe, cell.item)
    )
    wanted = cell.item.fields[0] if kind.cls is dict else cell.item  # type: ignore[attr-defined]
    if any(_mixes_precisions(part) for part in kinds.parts(wanted)):
        b.refuse(f"a float32 among other numbers in a set or as a key; {numpy_numbers.CONVERT}")
    indexer = routines.routine_for(
        b, "index", [kind], lambda inner, one: calls.call_ours(inner, tables.index_rest, one)
    )
    b.unit.indexers[kind] = indexer.name
    containers.note_reading(b, table)
    with effects.unwatched(b):
        return calls.call_ours(b, tables.find, Runtime(kind, whole.words), convert.coerce(b, key, wanted))


@Primitive
def require_hashable(b: Builder, item: Value) -> None:
    hashing.require_hashable(b, item)


def _mixes_precisions(kind: kinds.Kind) -> bool:
    """A float32 can be equal to a number that has another hash."""
    numbers = [member for member in kinds.members(kind) if kinds.is_number(member)]
    return len(numbers) > 1 and any(isinstance(each, kinds.Real) and each.is_single for each in numbers)


@Primitive
def holds(b: Builder, table: Value, key: Value) -> Value:
    def searched() -> Value:
        return boolean(b.let(f"{arithmetic.as_int(b, locate.write(b, table, key))} >= 0"))

    whole = convert.in_words(b, table)
    if whole.kind.cls not in kinds.SETS or not kinds.is_exact(convert.kind_of(b, key)):
        return searched()
    hashing.require_pure_hash(b, convert.kind_of(b, key))
    cell = containers.span(b, table, by_position=False).cell
    cell.widen(kinds.named_like(convert.kind_of(b, key), cell.item))
    item = cell.item
    if item.width != 1 or not kinds.is_exact(item):
        return searched()
    word = convert.coerce(b, key, item).word
    is_small = b.let(f"below(wrapping_sub({word}, {memory.LOWEST_MARKED}), {memory.MARK_COUNT})")
    return b.branch(is_small, lambda: boolean(b.do(f"is_marked({whole.word}, {word})", 1)[0]), searched)


def indexed_as(kind: Container) -> Container:
    return Container(set if kind.cls in kinds.SETS else dict, kind.cell)


@Primitive
def note_under(b: Builder, key: Value, value: Value) -> None:
    for member in kinds.members(convert.kind_of(b, value)) if isinstance(key, Known) else ():
        b.captured.note_under(getattr(key, "value", None), member.cls)


@Primitive
def found_under(b: Builder, key: Value, value: Value) -> Value:
    """The value of a dict, without the kinds of container that were only ever put under other names."""
    name = getattr(key, "value", None)
    if type(name) is not str or not (classes := b.captured.classes_under(name)):
        return value
    for member in kinds.members(convert.kind_of(b, value)):
        is_stray = isinstance(member, Container | Record) and not issubclass(member.cls, (str, *classes))
        is_stray &= not any(issubclass(cls, member.cls) for cls in classes)
        if is_stray and isinstance(value, Runtime) and isinstance(value.kind, kinds.Union):
            reason = (
                f"the value under {name!r} was not expected to be a {member}; use a NamedTuple, not a dict"
            )
            b.require(f"{value.word} != {value.kind.members.index(member)}", None, reason)
            value = frames.without(b, value, member)
    return value


@Primitive
def read_or_note(b: Builder, table: Known, key: Value) -> Value:
    return noting.read(b, table, key)


@Primitive
def default_factory(b: Builder, table: Value) -> Value:
    factory = getattr(convert.kind_of(b, table), "factory", None)
    return b.captured.derive(("factory", factory), lambda: factory)


@Primitive
def plain_default(b: Builder, table: Value) -> Value:
    """The default of a defaultdict. It is shared by the turns of a loop, though one of them makes it."""
    counts = [(loop, len(loop.made)) for loop in order.open_loops(b)]
    value = calls.call(b, default_factory.write(b, table))
    for loop, count in counts:
        del loop.made[count:]
    return value


@Primitive
def fingerprint(b: Builder, value: Value) -> Value:
    return integer(hashing.fingerprint(b, value))


def _source(b: Builder, template: Known, values: tuple[Value, ...]) -> str:
    def source(value: Value) -> str:
        kind = convert.kind_of(b, value)
        if kind is kinds.WIDE:
            return arithmetic.as_int(b, value)
        return (
            arithmetic.as_float(b, value)
            if kinds.is_real(kind) and not kinds.is_integer(kind)
            else convert.in_words(b, value).word
        )

    return str(template.value.format(*map(source, values)))


@Primitive
def raw(b: Builder, template: Known, *values: Value) -> Value:
    """Low-level source for an integer, with `{}` for each float, integer, character or list."""
    return integer(b.let(_source(b, template, values)))


@Primitive
def raw_float(b: Builder, template: Known, *values: Value) -> Value:
    return real(b.let(_source(b, template, values)))


@Primitive
def raw_statement(b: Builder, template: Known, *values: Value) -> None:
    b.do(_source(b, template, values))


@Primitive
def character(b: Builder, code: Value) -> Value:
    return Runtime(kinds.CHAR, [arithmetic.as_int(b, code)])


@Primitive
def as_float(b: Builder, value: Value) -> Value:
    return real(arithmetic.as_float(b, value))


@Primitive
def as_int(b: Builder, value: Value) -> Value:
    return integer(arithmetic.as_int(b, value))


@Primitive
def as_index(b: Builder, value: Value) -> Value:
    return integer(arithmetic.as_index(b, value))


@Primitive
def cast(b: Builder, number: Value, function: Known, *operands: Value) -> Value:
    """The number in the class of `function(*operands)`, which is tried on examples to find it."""
    return numpy_numbers.cast(b, number, numpy_numbers.result_kind(b, function.value, *operands))


@Primitive
def read_sign_of_zero(b: Builder) -> None:
    b.captured.read_sign_of_zero()


@Primitive
def words_of(b: Builder, number: Value) -> Value:
    """Those of an integer, lowest first."""
    return Bundle([integer(word) for word in convert.in_words(b, number).words])


@Primitive
def make_complex(b: Builder, real_part: Value, imaginary_part: Value) -> Value:
    return Runtime(
        kinds.COMPLEX, [real(arithmetic.as_float(b, part)).word for part in (real_part, imaginary_part)]
    )


@Primitive
def make_range(b: Builder, start: Value, stop: Value, step: Value) -> Value:
    parts = [
        each
        if convert.class_of(each) is int and isinstance(each, Known)
        else integer(arithmetic.as_index(b, each))
        for each in (start, stop, step)
    ]
    return Bundle(parts, range, ("start", "stop", "step"))


@Primitive
def placeholder(b: Builder) -> Value:
    """For a variable that will be assigned before it is read, and is to take its kind from that."""
    return Runtime(kinds.NEVER, [])


@Primitive
def each_case(b: Builder, function: Value, *values: Value) -> Value:
    """`function(*values)`, lowered apart for each member of a union."""
    return convert.apply(
        b, lambda *ones: calls.call(b, function, *(operators.underlying(b, one) for one in ones)), *values
    )


@Primitive
def call_unseen(b: Builder, function: Value, *values: Value) -> Value:
    """`function(*values)`, where Python makes the call at another time, or not at all."""
    with history.remembered(b):
        return calls.call(b, function, *values)


@Primitive
def survey(b: Builder, function: Value, *values: Value) -> None:
    """Where refusals are being gathered, add those of a call that a refusal before it may hide. It writes no code."""
    if b.unit.is_survey:
        b.branch(b.let("0"), lambda: calls.call(b, function, *values), None)


@Primitive
def new_counter(b: Builder, start: Value) -> Value:
    """Unlike a variable, it never makes the loops around it be written a second time."""
    return integer(b.let(arithmetic.as_int(b, start)))


@Primitive
def next_count(b: Builder, counter: Runtime) -> Value:
    for loop in order.open_loops(b):
        loop.must_be_single |= loop.is_older(counter.word)
    count = b.let(counter.word)
    b.assign(counter.word, f"{count} + 1")
    return integer(count)


@Primitive
def limit_repeats(b: Builder, count: Value) -> None:
    statements.limit_repeats(b, b.let(arithmetic.as_int(b, count)))


@Primitive
def matches(b: Builder, item: Value, wanted: Value) -> Value:
    """As containers compare their items: an object is the same as itself, whatever `==` says."""
    return boolean(comparison.matches(b, item, wanted))


@Primitive
def keep(b: Builder, generator: Value) -> Value:
    """An iterator for `has_next` and `take`."""
    return convert.settle(b, generator)


@Primitive
def has_next(b: Builder, iterator: Runtime) -> Value:
    return boolean(iteration.has_next(b, iterator))


@Primitive
def resume(b: Builder, iterator: Runtime, is_last: Value) -> None:
    """For a caller that reads the items in place: Python would run the generator on here."""
    laziness.draw(b, iterator, comparison.truth(b, is_last))


@Primitive
def take(b: Builder, iterator: Runtime) -> Value:
    order.require_ordered(b, iterator)
    return iteration.take(b, iterator)


@Primitive
def any_item_at(b: Builder, whole: Value, index: Value) -> Value:
    """As `item_at`, for a caller that does not mind which item it gets."""
    address, _, cell = containers.span(b, whole, by_position=False)
    return convert.load(b, address, arithmetic.as_int(b, index), cell.item)


@Primitive
def require_ordered(b: Builder, whole: Value) -> None:
    order.require_ordered(b, whole)


@Primitive
def as_ordered(b: Builder, whole: Value) -> Value:
    """A list or tuple that nothing else holds, in the order that it happens to have, which must not matter."""
    if not order.origin_of(b, whole):
        return whole
    items = containers.span_in(b, whole, kinds.cell_at(b.site.next("new")))
    return containers.container_over(b, items, convert.class_of(whole))


@Primitive
def ordered_like(b: Builder, items: Value, model: Value) -> Value:
    """The items of a generator or a sequence, unordered if the model is."""
    origin = order.origin_of(b, model)
    if origin is None:
        return items
    if not isinstance(items, Stream):
        copied = containers.collect(b, items, convert.class_of(items))
        return order.shuffle(b, copied, origin)
    count = containers.span(b, model, by_position=False).length
    return Stream(
        lambda consume: order.in_any_order(
            b, origin, lambda: count, lambda turn: iteration.iterate(b, items, turn), consume
        )
    )


@Primitive
def begin_sort(b: Builder, items: Value) -> Value:
    return order.begin_sort(b, convert.in_words(b, items))


@Primitive
def call_apart_from(b: Builder, items: Value, key: Value, item: Value) -> Value:
    """`key(item)`, while the list is being sorted. Python makes the list look empty for that long."""
    reason = "cannot compile a key that uses the list that is being sorted; use sorted()"
    with effects.watching(b, effects.KeepOut(b, convert.in_words(b, items), reason)):
        return calls.call(b, key, item)


@Primitive
def push_with_key(b: Builder, pairs: Runtime, key: Value, item: Value) -> None:
    """A key that has the item as one of its fields, as `(cost, item)` does, cannot tie with that of another."""
    containers.push(b, pairs, Bundle([key, item]))
    has_item = isinstance(key, Bundle) and any(field is item for field in key.fields)
    if not (has_item and order.has_total_order(convert.kind_of(b, key))):
        containers.span(b, pairs, by_position=False).cell.mark(order.MAY_TIE, True)


@Primitive
def may_sort_otherwise(b: Builder, items: Runtime, paired: Known, was_unordered: Value) -> Value:
    """Whether the result of sorting items, or pairs of a key and an item, needs to be checked."""
    item = containers.item_kind(items)
    key = item.fields[0] if paired.value and isinstance(item, Record) else item
    if order.may_not_compare(key):
        return boolean("1")
    marks = containers.span(b, items, by_position=False).cell.marks
    may_tie = order.MAY_TIE in marks if paired.value else not order.has_total_order(key)
    return was_unordered if may_tie else boolean("0")


@Primitive
def regroup(b: Builder, name: Known, total: Value, item: Value) -> None:
    """In a function that `minds_order`: the next item is folded into a total by the operation of this name."""
    loops = order.loops_in_call(b)
    if loops and not order.way_to_combine(b, name.value, [total, item], loops):
        for loop in loops:
            loop.must_be_single = True


@Primitive
def would_stop(b: Builder) -> None:
    """Python would leave the loops of this call here, but those over a set go on, to look for a rival."""
    for loop in order.loops_in_call(b):
        loop.may_stop = True


@Primitive
def fail_by_order(b: Builder) -> Any:
    b.throw(None, f"cannot compile {order.DEPENDS.format('')}")


@Primitive
def unspelt(b: Builder) -> Value:
    """Text that is not made. If anything reads it, lowering starts again with `spells` true."""
    return text.UNSPELT


@Primitive
def has_own(b: Builder, value: Value, method: Known) -> Value:
    return b.captured.literal(attributes.own_method(convert.class_of(value), method.value))


@Primitive
def fail(b: Builder, reason: Known) -> Any:
    """Python can go on from here, but compiled code cannot."""
    b.throw(None, reason.value)


@Primitive
def refuse(b: Builder, construct: Known) -> Any:
    b.refuse(construct.value)


def _question(answer: Callable[[Builder, Value], bool]) -> Primitive:
    """Its answer is known while compiling, so only the branch that it picks is written."""
    return Primitive(lambda b, *values: b.captured.literal(all(answer(b, value) for value in values)))


def _item_kind(b: Builder, whole: Value) -> kinds.Kind:
    return containers.span(b, whole, by_position=False).cell.item


def _is_row_of_characters(b: Builder, value: Value) -> bool:
    """Whether this is a list or a tuple whose items lie in memory as those of a string do."""
    kind = value.kind if isinstance(value, Runtime) else None
    return isinstance(kind, Container) and kind.cls in (list, tuple) and kind.cell.item is kinds.CHAR


is_known = _question(lambda b, value: isinstance(value, Known))
is_fixed = _question(lambda b, value: containers.fixed_items(b, value) is not None)  # a tuple of known length
is_character = _question(lambda b, value: convert.kind_of(b, value) is kinds.CHAR)
is_row_of_characters = _question(_is_row_of_characters)
is_integer = _question(lambda b, value: kinds.is_integer(convert.kind_of(b, value)))
is_wide = _question(lambda b, value: convert.kind_of(b, value) is kinds.WIDE)
is_real = _question(lambda b, value: kinds.is_real(convert.kind_of(b, value)))
is_exact = _question(lambda b, value: kinds.is_exact(convert.kind_of(b, value)))
are_integers = _question(lambda b, value: convert.kind_of(b, value) is kinds.INT)
holds_iterators = _question(lambda b, value: _item_kind(b, value).cls is kinds.Iterator)
may_be_numpy = _question(lambda b, value: any(map(kinds.has_numpy, kinds.members(convert.kind_of(b, value)))))
is_numpy = _question(lambda b, value: all(cls.__module__ == "numpy" for cls in convert.classes_of(value)))
has_fields = _question(lambda b, value: bool(convert.fields(b, value)))
is_array = _question(containers.is_array)
is_unordered = _question(lambda b, value: order.origin_of(b, value) is not None)
is_plain = _question(
    lambda b, value: convert.is_storable(value) and order.is_plain(convert.kind_of(b, value))
)
has_total_order = _question(
    lambda b, value: convert.is_storable(value) and order.has_total_order(convert.kind_of(b, value))
)
may_not_compare = _question(lambda b, value: order.may_not_compare(convert.kind_of(b, value)))
is_in_any_order = Primitive(lambda b: b.captured.literal(bool(order.loops_in_call(b))))
spells = Primitive(lambda b: b.captured.literal(b.captured.guesses.spells))
notes_missing_keys = _question(lambda b, table: noting.is_noted(b, table))
has_plain_default = _question(
    lambda b, table: getattr(convert.kind_of(b, table), "factory", None) in (int, list, set)
)
holds_lists = _question(
    lambda b, value: any(kind.cls is list for kind in kinds.members(_item_kind(b, value)))
)
