"""A hash for any hashable kind. It is not Python's, so user code that looks at a hash gets Python's instead."""

import dataclasses
from functools import partial

from rumbo.engine.policy import is_unasked
from rumbo.lowering.emit import convert, routines
from rumbo.lowering.emit.builder import Builder
from rumbo.lowering.evaluate.operations import arithmetic, attributes, containers, iteration, operators
from rumbo.lowering.evaluate.syntax import calls
from rumbo.lowering.model import kinds
from rumbo.lowering.model.captured import StartOver
from rumbo.lowering.model.classes import compared_fields
from rumbo.lowering.model.values import Value, Word, float_in, integer, real
from rumbo.lowering.prelude import tables
from rumbo.lowering.writes import history


def require_hashable(b: Builder, key: Value, allows_set: bool = False) -> None:
    """Raise TypeError if the key is a list or the like, or a tuple that holds one.

    A set that is only searched takes another set for the frozenset that it equals.
    """

    def act(one: Value) -> None:
        cls = convert.class_of(one)
        if cls.__hash__ is None and not (allows_set and cls is set):
            b.throw(TypeError)
        if cls.__hash__ is tuple.__hash__ and may_be_unhashable(b, one):
            iteration.iterate(b, one, lambda item: require_hashable(b, item))

    require_pure_hash(b, convert.kind_of(b, key))
    if may_be_unhashable(b, key):
        convert.cases(b, key, act)


def require_pure_hash(b: Builder, kind: kinds.Kind) -> None:
    """Compiled code calls `__hash__` less often than Python, which must go unnoticed unless it was asked for.

    Each `__hash__` of the user's is lowered into a routine that is never called, for what it refuses.
    """
    for part in kinds.parts(kind) if is_unasked() else ():
        is_own = isinstance(part, kinds.Record | kinds.Member) and attributes.own_method(part.cls, "__hash__")
        if is_own and part.cls.__hash__ not in b.context.callers:
            with history.read_only(b, "__hash__"):
                routine = routines.routine_for(b, "hash", [part], _call_own_hash)
            b.unit.refusals += routine.refusals


def _call_own_hash(b: Builder, value: Value) -> Value:
    """For a table, which shows nobody the result."""
    outer, b.unit.hides_hashes = b.unit.hides_hashes, True
    try:
        return attributes.call_method(b, value, "__hash__")
    finally:
        b.unit.hides_hashes = outer


def hash_of(b: Builder, value: Value) -> Value:
    """The built-in `hash`. Once the user's code can see one, all are Python's own, so that they agree."""
    guesses = b.captured.guesses
    if guesses.real_hashes:
        return convert.apply(b, partial(_hash_as_python, b), value)
    if b.unit.hides_hashes:
        return integer(fingerprint(b, value))
    guesses.real_hashes = True
    raise StartOver


def _hash_as_python(b: Builder, value: Value) -> Value:
    if attributes.own_method(convert.class_of(value), "__hash__"):
        code = arithmetic.as_index(b, attributes.call_method(b, value, "__hash__"))
        return integer(b.let(f"select({code} == -1, -2, {code})"))  # CPython keeps -1 for errors.
    for part in kinds.parts(convert.kind_of(b, value)):
        is_plain = kinds.is_integer(part) or part.cls in (tuple, str, bytes, type(None))
        if not (is_plain or isinstance(part, kinds.Union) or part is kinds.NEVER):
            b.refuse(f"`hash` of a {part} outside `__hash__`; use the value itself")
    return calls.python().call_hash(b, value)


def may_be_unhashable(b: Builder, value: Value) -> bool:
    return any(part.cls.__hash__ is None for part in kinds.parts(convert.kind_of(b, value)))


def fingerprint(b: Builder, value: Value) -> Word:
    whole = convert.in_words(b, value)
    if kinds.is_exact(whole.kind):
        return _stirred(b, whole.words)
    tuples = [member for member in kinds.members(whole.kind) if issubclass(member.cls, tuple)]
    has_floats = any(issubclass(member.cls, float | complex) for member in kinds.members(whole.kind))

    def act(one: Value) -> Value:
        if has_floats and kinds.is_integer(convert.kind_of(b, number := operators.underlying(b, one))):
            one = real(
                arithmetic.as_float(b, number)
            )  # a large integer hashes unlike the float that it equals
        # Equal tuples of different classes are laid out differently, and would hash differently.
        is_ambiguous = len(tuples) > 1 and issubclass(convert.class_of(one), tuple)
        return containers.length(b, one) if is_ambiguous else integer(_fingerprint(b, one))

    return arithmetic.as_int(b, convert.apply(b, act, whole))


def _stirred(b: Builder, words: tuple[Word, ...] | list[Word]) -> Word:
    mixed = "0"
    for word in words:
        mixed = b.let(f"stir({mixed}, {word})")
    return mixed


def _fingerprint(b: Builder, value: Value) -> Word:
    cls = convert.class_of(value)
    if attributes.own_method(cls, "__hash__"):
        code = _call_own_hash(b, value)
        return arithmetic.as_int(b, convert.apply(b, lambda one: integer(_fingerprint(b, one)), code))
    if cls.__hash__ is None:
        b.throw(TypeError)
    whole = convert.in_words(b, operators.underlying(b, value))
    if whole.kind is kinds.WIDE:  # as a plain integer, if it is one
        low, middle, top = whole.words
        return _stirred(
            b, [b.let(f"{low} ^ stir(0, {middle} ^ {low} >> 63) ^ stir(0, stir(0, {top} ^ {middle}))")]
        )
    if kinds.is_number(whole.kind) and not kinds.is_integer(whole.kind):
        parts = [b.let(f"float_code({float_in(word)})") for word in whole.words]
        return _stirred(b, [parts[0] if len(parts) == 1 else b.let(f"{parts[0]} ^ stir(0, {parts[1]})")])
    if isinstance(whole.kind, kinds.Container):
        function = tables.fingerprint_of_set if cls is frozenset else tables.fingerprint_of_sequence
        return arithmetic.as_int(b, calls.call_ours(b, function, containers.as_span(b, whole)))
    if not isinstance(whole.kind, kinds.Record):
        return _stirred(b, whole.words)
    if cls.__hash__ is object.__hash__:
        b.refuse(f"a {cls.__name__} in a set or as a key; make it a frozen dataclass")
    fields = convert.fields(b, whole) or []
    if dataclasses.is_dataclass(cls):
        fields = [attributes.get_attribute(b, whole, name) for name in compared_fields(cls)]
    return _stirred(b, [fingerprint(b, field) for field in fields])
