"""Writes the code of one call back into Python.

Numbers, strings and tuples of them cross through Python's C API, which takes a few tenths of a microsecond.
Anything else is left to `serving.py`, which takes a few microseconds.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

from rumbo.lowering.callbacks import api, foreign
from rumbo.lowering.callbacks.serving import CAUGHT, DONE, MISFIT, RAISED, Callback
from rumbo.lowering.emit import convert
from rumbo.lowering.emit.builder import Builder
from rumbo.lowering.emit.unit import LEARNS
from rumbo.lowering.evaluate.operations import iteration
from rumbo.lowering.model import kinds
from rumbo.lowering.model.kinds import Container, Kind, Record
from rumbo.lowering.model.values import Known, Runtime, Value, Word, integer

_VALUE_OF_A_FLOAT = float.__basicsize__ // 8 - 1  # its word in the object


def constant(b: Builder, value: Any) -> Word:
    """The address of an object that exists before the search."""
    place = b.unit.constants.setdefault(id(value), (len(b.unit.constants), value))[0]
    return b.do(f"from_python(w, {api.FIRST_OBJECT + place})", 1)[0]


def _api(b: Builder, function: int, *words: object) -> Word:
    return b.do(f"call({', '.join(map(str, (f'from_python(w, {function})', *words)))})", 1)[0]


def call(b: Builder, number: int, given: Sequence[Value], callback: Callback) -> Value:
    given = [convert.coerce(b, each, kinds.TEXT) if _is_letter_or_name(each) else each for each in given]
    if not callback.keywords and all(
        isinstance(each, Known) or _is_plain(convert.kind_of(b, each)) for each in given
    ):
        return _call_directly(b, number, given, callback)
    parameters = zip(given, callback.parameters, strict=True)
    words = [
        word
        for each, kind in parameters
        if isinstance(kind, Kind)
        for word in convert.coerce(b, each, kind).words
    ]
    return _serve(b, number, words, callback)


def parameter(value: Value) -> Kind | Known:
    if isinstance(value, Known):
        return value
    assert isinstance(value, Runtime)
    return kinds.TEXT if _is_letter_or_name(value) else value.kind


def _is_letter_or_name(value: Value) -> bool:
    return isinstance(value, Runtime) and value.kind in (kinds.CHAR, kinds.NAME)


def _is_plain(kind: Kind) -> bool:
    if kind in (kinds.INT, kinds.FLOAT, kinds.TEXT) or foreign.is_handle(kind):
        return True
    if isinstance(kind, Container):
        item = kind.cell.item
        return kind.cls in (tuple, bytes) and item in (kinds.INT, kinds.FLOAT)
    return isinstance(kind, Record) and kind.cls is tuple and all(map(_is_plain, kind.fields))


def _serve(b: Builder, number: int, words: list[Word], callback: Callback) -> Value:
    """The arguments' words are put side by side, and Python writes those of the result over them."""
    width = callback.result.width
    [address] = b.do(f"allocate(w, {max(len(words), width, 1)})", 1)
    for at, word in enumerate(words):
        b.do(f"store_item({address}, {at}, {word})")
    status = _api(b, api.SERVE, "w", number, address)
    _require_no_exception(b, status, callback.name)
    reason = f"cannot compile `{callback.name}`, which gives values of ever new kinds"
    b.do(f"require(w, {status} != {MISFIT}, {b.fault(reason, replay=False, widens=LEARNS)})")
    reason = (
        f"cannot compile `{callback.name}`, which runs in Python and changes its argument; copy that first"
    )
    b.do(f"require(w, {status} == {DONE}, {b.fault(reason, replay=False)})")
    return convert.from_words(
        b, callback.result, [b.let(f"load_item({address}, {at})") for at in range(width)]
    )


def _require_no_exception(b: Builder, status: Word, name: str) -> None:
    for at, (_, label) in enumerate(b.context.handlers):
        b.branch(f"({status} == {CAUGHT + at})", partial(b.jump, label))
    b.do(f"require(w, {status} != {RAISED}, {b.raising(Exception, f'`{name}` raises an exception')})")


def _call_directly(b: Builder, number: int, given: Sequence[Value], callback: Callback) -> Value:
    """Nothing between taking the GIL and giving it back may stop with a fault."""
    [gil] = b.do("enter_python(w)", 1)
    [result] = b.do(f"call_python(w, {constant(b, callback.function)}, {_new_tuple(b, given)})", 1)
    status, first, second = b.let("0"), b.let("0"), b.let("0")
    likely = next((each for each in kinds.members(callback.result) if _can_read(each)), None)

    def raised() -> None:
        b.assign(status, str(RAISED))
        for at, classes in reversed(list(enumerate(callback.caught))):
            [matches] = b.do(f"is_raising(w, {constant(b, classes)})", 1)
            b.assign(status, f"select({matches} != 0, {CAUGHT + at}, {status})")
        b.do("drop_exception(w)")

    def returned() -> None:
        if likely is not None:
            [cls] = b.do(f"class_of_object(w, {result})", 1)
            wanted = constant(
                b, getattr(likely.cls, "real", None) if foreign.is_handle(likely) else likely.cls
            )
            b.branch(f"({cls} == {wanted})", lambda: _read(b, likely, result, status, first, second))

    b.branch(f"({result} == 0)", raised, returned)
    _api(b, api.GIVE_GIL, gil)
    _require_no_exception(b, status, callback.name)

    def as_read() -> Value:
        assert likely is not None
        words = [*b.run("widen_bytes", first, second), second] if likely.width == 2 else [first]
        return convert.coerce(b, Runtime(likely, words), callback.result)

    # A negative number asks only for the words of the latest handle.
    return b.branch(
        "0" if likely is None else f"({status} == {DONE})", as_read, lambda: _serve(b, ~number, [], callback)
    )


def _can_read(kind: Kind) -> bool:
    is_bytes = isinstance(kind, Container) and kind.cls is bytes and kind.cell.item is kinds.INT
    return is_bytes or kind in (kinds.INT, kinds.FLOAT, kinds.BOOL, kinds.TEXT) or foreign.is_handle(kind)


def _read(b: Builder, kind: Kind, result: Word, status: Word, first: Word, second: Word) -> None:
    """Set the two variables from an object of the kind's class, and the status if it fits."""
    fits, words = "1", [result]
    if kind in (kinds.INT, kinds.BOOL):
        fits, *words = b.do(f"read_integer(w, {result})", 2)
    elif kind is kinds.FLOAT:
        words = [b.let(f"load_i8({result}, {_VALUE_OF_A_FLOAT})")]
    elif kind == kinds.TEXT:
        words = b.do(f"read_ascii(w, {result})", 2)
        fits = words[0]
    elif kind.cls is bytes:
        words = [_api(b, api.DATA_OF_BYTES, result), _api(b, api.LENGTH, result)]
    for variable, word in zip((first, second), words, strict=False):
        b.assign(variable, word)
    b.assign(status, f"select({fits} != 0, {DONE}, 0)")


def _new_tuple(b: Builder, items: Sequence[Value]) -> Word:
    made = _api(b, api.NEW_TUPLE, len(items))
    for at, item in enumerate(items):
        b.do(f"put_in_tuple(w, {made}, {at}, {_new_object(b, item)})")
    return made


def _new_object(b: Builder, value: Value) -> Word:
    """A reference that the caller owns, or 0 if Python has no memory for it."""
    if isinstance(value, Known):
        return b.do(f"new_reference(w, {constant(b, value.held)})", 1)[0]
    assert isinstance(value, Runtime)
    kind, words = value.kind, ", ".join(value.words)
    if kind is kinds.INT:
        return _api(b, api.NEW_INTEGER, words)
    if foreign.is_handle(kind):
        return b.do(f"new_reference(w, {words})", 1)[0]
    if isinstance(kind, Record):
        return _new_tuple(b, convert.fields(b, value) or [])
    if kind.cls is not tuple:
        maker = {float: "new_float", str: "new_text", bytes: "new_bytes"}[kind.cls]
        return b.do(f"{maker}(w, {words})", 1)[0]
    assert isinstance(kind, Container)
    address, length = value.words
    made = _api(b, api.NEW_TUPLE, length)

    def put(at: Word) -> Value:
        item = _new_object(b, convert.load(b, address, at, kind.cell.item))
        return integer(b.do(f"put_in_tuple(w, {made}, {at}, {item})", 1)[0])

    iteration.count_up(b, lambda: length, put)
    return made
