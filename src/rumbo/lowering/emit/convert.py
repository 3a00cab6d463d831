"""Moving values between forms: known, bundled or in words; narrower and wider kinds; in and out of memory."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from rumbo.lowering.model import kinds
from rumbo.lowering.model.captured import Captured, StartOver
from rumbo.lowering.model.classes import field_names, record_names
from rumbo.lowering.model.kinds import Container, Kind, Member, Record, Static, Union, Unrepresentable
from rumbo.lowering.model.memory import Memory
from rumbo.lowering.model.values import Bundle, Known, Method, Runtime, Stream, Value, Word, is_literal

if TYPE_CHECKING:
    from rumbo.lowering.emit.builder import Builder


def class_of(value: Value) -> Any:
    if isinstance(value, Known):
        return type(value.held)
    if isinstance(value, Runtime):
        return value.kind.cls
    return kinds.Iterator if isinstance(value, Stream) else getattr(value, "cls", type(class_of))


def classes_of(value: Value) -> tuple[Any, ...]:
    return value.kind.classes if isinstance(value, Runtime) else (class_of(value),)


def possible_classes(b: "Builder", value: Value) -> tuple[Any, ...]:
    """With those of captured objects that are compiled as the same kind, as a subclass of list is."""
    if not isinstance(value, Runtime):
        return classes_of(value)
    return *value.kind.classes, *b.captured.classes_compiled_as(value.kind.cls)


def describe(value: Value) -> str:
    cls = class_of(value)
    return "None" if cls is type(None) else str(cls.__name__)


def is_storable(value: Value) -> bool:
    if isinstance(value, Bundle):
        return all(map(is_storable, value.fields))
    if isinstance(value, Known):
        return not getattr(type(value.held), "lives_in_frame", False) or value.value.stands_alone
    return isinstance(value, Runtime)


def kind_of(b: "Builder", value: Value) -> Kind:
    if isinstance(value, Runtime):
        return value.kind
    if isinstance(value, Bundle):
        return Record(value.cls, [kind_of(b, field) for field in value.fields], value.names)
    if isinstance(value, Known) and is_storable(value):
        try:
            return b.captured.kind_of(value.held)
        except Unrepresentable:
            value.is_pinned = True
            raise
    what = (
        "a generator"
        if isinstance(value, Stream)
        else "a method"
        if isinstance(value, Method)
        else "a closure"
    )
    raise Unrepresentable(f"{what} that is kept as data; call it where it is made")


def settle(b: "Builder", value: Value) -> Value:
    """Run a generator to its end, so that it can be kept. Anything else stays as it is."""
    if isinstance(value, Stream):
        from rumbo.lowering.evaluate.operations.laziness import keep

        return keep(b, value)
    return value


def in_words(b: "Builder", value: Value) -> Runtime:
    value = settle(b, value)
    return coerce(b, value, kind_of(b, value))


def fields(b: "Builder", value: Value) -> list[Value] | None:
    """The fields of a record, in whichever form it is."""
    if isinstance(value, Bundle):
        return value.fields
    if isinstance(value, Known):
        whole = value.held
        if field_names(class_of(value)) or isinstance(whole, tuple):
            b.captured.admit(type(whole))
        elif not isinstance(kind_if_any(b, value), Record):
            return None
        return _known_fields(b.captured, value)
    if isinstance(value, Runtime) and isinstance(value.kind, Record):
        words = iter(value.words)
        return [
            from_words(b, field, [next(words) for _ in range(field.width)]) for field in value.kind.fields
        ]
    return None


def _known_fields(captured: Captured, known: Known) -> list[Value]:
    names = captured.ask(known, record_names)

    def field(at: int) -> Any:
        return captured.fields_of(known.held, names)[at]

    count = captured.ask(known, tuple.__len__) if isinstance(known.held, tuple) else len(names)
    return [captured.derive((known, at), partial(field, at), known.literal) for at in range(count)]


def kind_if_any(b: "Builder", value: Value) -> Kind | None:
    try:
        return kind_of(b, value)
    except Unrepresentable:
        return None


def from_words(b: "Builder", kind: Kind, words: Sequence[Word]) -> Value:
    if kind is kinds.NEVER:
        b.throw(None, "compiled code read from a container that nothing was put in")
    if isinstance(kind, Static):
        return b.captured.derive(kind, lambda: kind.value, literal=True, fixed=True)
    if kind is kinds.INT and is_literal(words[0]):
        return b.captured.literal(int(words[0]))
    return Runtime(kind, words)


def coerce(b: "Builder", value: Value, kind: Kind) -> Runtime:
    """The value as a kind that has been joined with its own."""
    if isinstance(value, Runtime) and value.kind == kind:
        return value
    if kind is kinds.UNSPELT or isinstance(kind, Static):
        return Runtime(kind, [])
    if isinstance(value, Runtime) and value.kind is kinds.NEVER:
        return Runtime(kind, ["0"] * kind.width)
    if isinstance(value, Runtime) and isinstance(value.kind, Union):
        return _from_union(b, value, value.kind, kind)
    if isinstance(kind, Union):
        own = kind_of(b, value)
        tag = tag_for(own, kind)
        words = coerce(b, value, kind.members[tag]).words
        return Runtime(kind, [str(tag), *words, *["0"] * (kind.width - 1 - len(words))])
    if isinstance(kind, Record):
        pairs = zip(fields(b, value) or (), kind.fields, strict=True)
        return Runtime(kind, [word for field, wanted in pairs for word in coerce(b, field, wanted).words])
    if isinstance(value, Known):
        return _from_known(b, value, kind)
    if kind is kinds.WIDE:
        assert isinstance(value, Runtime)
        return Runtime(kind, [value.word, *[b.let(f"{value.word} >> 63")] * 2])
    if kind == kinds.TEXT:
        assert isinstance(value, Runtime)
        return Runtime(kind, b.run("spell", value.word, results=2))
    if isinstance(kind, Container) and (listed := fields(b, value)) is not None:
        return Runtime(kind, [lay_out(b, listed, kind.cell.item), str(len(listed))])
    assert isinstance(value, Runtime) and value.kind.width == kind.width, (value, kind)
    return Runtime(kind, value.words)


def tag_for(own: Kind, union: Union) -> int:
    if own in union.members:
        return union.members.index(own)
    return next(tag for tag, member in enumerate(union.members) if kinds.blends(member, own))


def _from_union(b: "Builder", value: Runtime, own: Union, kind: Kind) -> Runtime:
    if isinstance(kind, Union) and kind.members[: len(own.members)] == own.members:
        return Runtime(kind, [*value.words, *["0"] * (kind.width - own.width)])
    converted = cases(b, value, lambda member: coerce(b, member, kind))
    assert isinstance(converted, Runtime)
    return converted


def _from_known(b: "Builder", known: Known, kind: Kind) -> Runtime:
    if known.literal:
        value = known.value
        plain = isinstance(kind, kinds.Scalar) and (kind is not kinds.NAME or len(value) == 1)
        if plain or isinstance(kind, Member):
            return Runtime(kind, [str(word) for word in Memory(b.captured).write(value, kind)])
    slot = b.unit.slot_of(known, kind)
    return Runtime(kind, [b.let(f"load_constant(w, {slot + at})") for at in range(kind.width)])


def cases(b: "Builder", value: Value, act: Callable[[Value], Value | None]) -> Value:
    """Act on the value as each member of its union in turn.

    A member for which the act cannot be compiled, such as None in a sum, is only a fault if it turns up.
    """
    if not (isinstance(value, Runtime) and isinstance(value.kind, Union)):
        return act(value) or Known(None)
    listed, refusals = value.kind.members, b.unit.refusals
    before, accepted = len(refusals), []

    def case(tag: int) -> Value | None:
        refused = len(refusals)
        try:
            with b.within(b.context, b.site.next("case")):
                return act(from_words(b, listed[tag], value.words[1 : 1 + listed[tag].width]))
        except Unrepresentable as error:
            b.refuse(str(error))
        finally:
            accepted.append(len(refusals) == refused)

    def among(low: int, high: int) -> Value | None:
        if high - low == 1:
            return case(low)
        middle = (low + high) // 2
        return b.branch(f"({value.word} < {middle})", lambda: among(low, middle), lambda: among(middle, high))

    try:
        return (case(int(value.word)) if is_literal(value.word) else among(0, len(listed))) or Known(None)
    finally:
        if any(accepted):
            del refusals[before:]


def apply(b: "Builder", act: Callable[..., Value | None], *values: Value) -> Value:
    """Act on values of which none is a union."""
    for at, value in enumerate(values):
        if isinstance(value, Runtime) and isinstance(value.kind, Union):
            return cases(b, value, lambda one, at=at: apply(b, act, *values[:at], one, *values[at + 1 :]))  # type: ignore[misc]
        if isinstance(value, Runtime):
            require_spelt(b, value)
            if value.kind is kinds.NEVER:
                from_words(b, value.kind, ())
    return act(*values) or Known(None)


def require_spelt(b: "Builder", value: Value) -> None:
    if isinstance(value, Runtime) and value.kind is kinds.UNSPELT:
        if not b.captured.guesses.spells:
            b.captured.guesses.spells = True
            raise StartOver
        b.refuse("a use of formatted text, unless it is made of plain integers and strings; use a tuple")


def load(b: "Builder", address: Word, index: Word, kind: Kind) -> Value:
    """Item number `index` of those that lie at the address."""
    if kind.width == 1:
        words = [b.let(f"load_item({address}, {index})")]
    else:
        start = offset(b, address, index, kind)
        words = [b.let(f"load_item({start}, {at})") for at in range(kind.width)]
    if address in b.of_state:
        b.of_state.update(words)
    return from_words(b, kind, words)


def store(b: "Builder", address: Word, index: Word, value: Runtime) -> None:
    if len(value.words) == 1:
        b.do(f"store_item({address}, {index}, {value.word})")
        return
    start = offset(b, address, index, value.kind)
    for at, word in enumerate(value.words):
        b.do(f"store_item({start}, {at}, {word})")


def offset(b: "Builder", address: Word, index: Word, kind: Kind) -> Word:
    return address if index == "0" else b.let(f"{address} + {index} * {8 * kind.width}")


def lay_out(b: "Builder", values: Sequence[Value], kind: Kind) -> Word:
    """The address of the values, side by side in new memory."""
    words = [word for value in values for word in coerce(b, value, kind).words]
    [address] = b.do(f"allocate(w, {len(words)})", 1)
    for at, word in enumerate(words):
        b.do(f"store_item({address}, {at}, {word})")
    return address
