"""Truth, equality, order, identity and membership. Each gives a word that is 0 or 1."""

import ast
import enum
import operator
from collections import OrderedDict
from collections.abc import Callable, Sequence
from types import FunctionType, MappingProxyType
from typing import Any

from rumbo.lowering.emit import convert
from rumbo.lowering.emit.builder import Builder
from rumbo.lowering.evaluate.operations import (
    arithmetic,
    attributes,
    containers,
    folding,
    hooks,
    numpy_numbers,
    objects,
    operators,
    special,
    wide,
)
from rumbo.lowering.evaluate.operations.special import MIRRORED
from rumbo.lowering.evaluate.syntax import calls
from rumbo.lowering.model import kinds
from rumbo.lowering.model.classes import ABSENT, CONTAINERS, class_attribute, compared_fields
from rumbo.lowering.model.kinds import BOOL, CHAR, COMPLEX, NAME, Member, Record, Static, Union
from rumbo.lowering.model.values import (
    FALSE,
    TRUE,
    Bundle,
    Known,
    Runtime,
    Stream,
    Value,
    Word,
    boolean,
    float_in,
    is_literal,
)
from rumbo.lowering.prelude import comparisons

MAX_LISTED = 6  # `in` over so few known items is written out
_ORDERS: dict[type, str] = {ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"}
_SIGNS = {"eq": "==", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_FINDS_NAN = (
    "cannot compile a search for NaN, which Python finds only as the very same object; use math.isnan"
)
_SHARED_AT_WILL = (int, float, complex, str, bytes, tuple, frozenset)
_COMPARED_ALIKE = (str, tuple, list, kinds.deque, dict, (bytes, bytearray), (set, frozenset, kinds.KEYS))


def _decide(b: Builder, test: Callable[..., Word], *values: Value) -> Word:
    return convert.in_words(b, convert.apply(b, lambda *ones: boolean(test(*ones)), *values)).word


def negation(b: Builder, word: Word) -> Word:
    return str(1 - int(word)) if is_literal(word) else b.let(f"not {word}")


def both(b: Builder, first: Word, second: Callable[[], Word]) -> Word:
    return convert.in_words(b, b.branch(first, lambda: boolean(second()), lambda: FALSE)).word


def either(b: Builder, first: Word, second: Callable[[], Word]) -> Word:
    return convert.in_words(b, b.branch(first, lambda: TRUE, lambda: boolean(second()))).word


def truth(b: Builder, value: Value) -> Word:
    def test(one: Value) -> Word:
        cls = convert.class_of(one)
        if isinstance(one, Known) and not hooks.special_methods(cls) & {"__bool__", "__len__"}:
            return _folded(b, bool, one) or "1"
        if attributes.own_method(cls, "__bool__"):
            return _decide(b, lambda answer: _as_bool(b, answer), attributes.call_method(b, one, "__bool__"))
        if attributes.own_method(cls, "__len__") and class_attribute(cls, "__bool__") is ABSENT:
            return truth(b, containers.length(b, one))
        if operators.is_number(b, number := operators.underlying(b, one)):
            if isinstance(one, Runtime) and kinds.is_truth(one.kind):
                return one.word
            return negation(b, equal(b, number, Known(0)))
        if issubclass(cls, enum.Flag):
            return truth(b, attributes.get_attribute(b, one, "_value_"))
        if containers.is_ndarray(one):
            return truth(b, attributes.call_method(b, one, "__bool__"))
        return (
            truth(b, containers.length(b, number)) if class_attribute(cls, "__len__") is not ABSENT else "1"
        )

    return _decide(b, test, value)


def _as_bool(b: Builder, answer: Value) -> Word:
    """Python takes nothing but its own bool from `__bool__`."""
    if bool not in convert.classes_of(answer):
        b.throw(TypeError)
    if convert.classes_of(answer) != (bool,):
        b.refuse("a `__bool__` that does not always give True or False; convert its result with bool()")
    return truth(b, answer)


def _folded(b: Builder, operation: Callable[..., Any], *values: Value) -> Word | None:
    folded: Any = folding.fold_part(b, operation, *values)
    if folded and getattr(folded.value, "ndim", 0):
        b.refuse("a comparison of whole arrays; compare their items")
    return folded and str(int(bool(folded.value)))


def compare(b: Builder, sign: type, left: Value, right: Value) -> Word:
    if sign in _ORDERS:
        return _decide(b, lambda x, y: _relate(b, _ORDERS[sign], x, y), left, right)
    if sign in (ast.Eq, ast.NotEq):
        outcome = equal(b, left, right)
    elif sign in (ast.Is, ast.IsNot):
        outcome = _identical(b, left, right)
    else:
        outcome = _decide(b, lambda whole: _contains(b, whole, left), right)
    return negation(b, outcome) if sign in (ast.NotEq, ast.IsNot, ast.NotIn) else outcome


def outcome(b: Builder, sign: type, left: Value, right: Value) -> Value:
    """The value of a comparison. It need not be Python's bool, if NumPy or the user's own method gives it."""
    name = (_ORDERS | {ast.Eq: "eq", ast.NotEq: "ne"}).get(sign)
    if name and containers.is_ndarray(left):
        return attributes.call_method(b, left, f"__{name}__", right)
    if name and containers.is_ndarray(right):
        return attributes.call_method(b, right, f"__{MIRRORED[name]}__", left)
    if name is None:
        return boolean(compare(b, sign, left, right))
    sides = [_kind_if_compared(b, side) for side in (left, right)]
    classes = [convert.class_of(left), convert.class_of(right)]
    classes += [member.cls for kind in sides for member in kinds.members(kind)]
    if any(map(special.compares_itself, classes)):
        return convert.apply(b, lambda x, y: _own_outcome(b, name, x, y), left, right)
    kind = numpy_numbers.truth_kind(b, sides[0], sides[1], is_order=sign in _ORDERS)
    word = compare(b, sign, left, right)
    return boolean(word) if kind is BOOL else Runtime(kind, [word])


def _kind_if_compared(b: Builder, value: Value) -> kinds.Kind:
    """Large captured data is not gone through just for this, and nothing but numbers and rows matters."""
    if (
        isinstance(value, Known)
        and not isinstance(value.held, tuple | list)
        and not hasattr(type(value.held), "imag")
    ):
        return kinds.NONE
    return convert.kind_if_any(b, value) or kinds.NONE


def _own_outcome(b: Builder, name: str, left: Value, right: Value) -> Value:
    if result := folding.fold(b, getattr(operator, name), left, right) or special.try_operator(
        b, name, left, right
    ):
        return result
    if name == "ne":
        return boolean(negation(b, _relate_plainly(b, "eq", left, right)))
    return boolean(_relate_plainly(b, name, left, right))


def equal(b: Builder, left: Value, right: Value) -> Word:
    if any(isinstance(value, Runtime) and kinds.is_exact(value.kind) for value in (left, right)):
        both_kinds = [convert.kind_of(b, value) for value in (left, right) if _is_small(value)]
        if len(both_kinds) == 2 and (kind := _exact_join(b, *both_kinds)):
            pairs = zip(*(convert.coerce(b, value, kind).words for value in (left, right)), strict=True)
            return _all_equal(b, list(pairs))
    return _decide(b, lambda x, y: _relate(b, "eq", x, y), left, right)


def matches(b: Builder, item: Value, wanted: Value) -> Word:
    """As a container compares its items: an object is the same as itself, whatever `==` says of it."""
    if not all(map(convert.is_storable, (item, wanted))):
        return equal(b, item, wanted)
    if not any(_may_differ_from_itself(b, item, member) for member in _members(b, item)):
        return equal(b, item, wanted)

    def test(x: Value, y: Value) -> Word:
        first, second = convert.kind_of(b, x), convert.kind_of(b, y)
        if not (_may_differ_from_itself(b, x, first) and _may_differ_from_itself(b, y, second)):
            return equal(b, x, y)
        if Member in (type(first), type(second)):
            return either(b, _identical(b, x, y) if first == second else "0", lambda: equal(b, x, y))

        outcome = equal(b, x, y)
        b.require(f"{outcome} | {_is_number(b, x)} | {_is_number(b, y)}", None, _FINDS_NAN)
        return outcome

    return _decide(b, test, item, wanted)


def _is_number(b: Builder, value: Value) -> Word:
    """Whether a float or a complex number is free of NaN."""
    parts = map(float_in, convert.in_words(b, value).words)
    return b.let(" & ".join(f"({part} == {part})" for part in parts))


def _members(b: Builder, value: Value) -> tuple[kinds.Kind, ...]:
    if isinstance(value, Known) and (isinstance(value.held, tuple | str) or callable(value.held)):
        return ()
    return kinds.members(convert.kind_of(b, value))


def _may_differ_from_itself(b: Builder, value: Value, kind: kinds.Kind) -> bool:
    if isinstance(kind, Member):
        return attributes.own_method(kind.cls, "__eq__")
    if not kinds.is_number(kind) or kinds.is_integer(kind):
        return False
    return not (isinstance(value, Known) and value.literal and value.value == value.value)


def _is_small(value: Value) -> bool:
    if isinstance(value, Known):
        return type(value.held) in (int, bool, str, tuple, type(None)) or isinstance(value.held, enum.Enum)
    return convert.is_storable(value)


def _exact_join(b: Builder, first: kinds.Kind, second: kinds.Kind) -> kinds.Kind | None:
    if not (kinds.is_exact(first) and kinds.is_exact(second)):
        return None
    joined = kinds.join(first, second, b.site.next("equal"))
    return joined if kinds.is_exact(joined) else None


def _all_equal(b: Builder, pairs: list[tuple[Word, Word]]) -> Word:
    if any(x != y and is_literal(x) and is_literal(y) for x, y in pairs):
        return "0"
    tests = [f"({x} == {y})" for x, y in pairs if x != y]
    return b.let(" & ".join(tests)) if tests else "1"


def _relate(b: Builder, name: str, left: Value, right: Value) -> Word:
    if folded := _folded(b, getattr(operator, name), left, right):
        return folded
    if result := special.try_operator(b, name, left, right):
        return truth(b, result)
    return _relate_plainly(b, name, left, right)


def _relate_plainly(b: Builder, name: str, left: Value, right: Value) -> Word:
    """As Python's own types do it."""
    if convert.class_of(left) is not convert.class_of(right) or name != "eq":
        left, right = operators.underlying(b, left), operators.underlying(b, right)
    one, other = convert.class_of(left), convert.class_of(right)
    if operators.is_number(b, left) and operators.is_number(b, right):
        return _relate_numbers(b, name, left, right)
    if any(issubclass(one, alike) and issubclass(other, alike) for alike in _COMPARED_ALIKE):
        return _relate_containers(b, name, left, right)
    if one is other and objects.is_generated(getattr(one, f"__{name}__")):
        compared = compared_fields(one, f"__{name}__")
        sides = ([attributes.get_attribute(b, side, field) for field in compared] for side in (left, right))
        return _relate_fields(b, name, *sides)
    for side in (left, right):
        cls = convert.class_of(side)
        if isinstance(side, Known) and cls.__eq__ is not object.__eq__ and cls not in CONTAINERS:
            convert.kind_of(b, side)  # which refuses a class whose equality is not modelled
    has_array = containers.is_ndarray(left) or containers.is_ndarray(right)
    if name != "eq" or has_array or {one, other} & {range, memoryview, MappingProxyType, *kinds.VIEWS}:
        b.refuse(f"`{_SIGNS[name]}` between {convert.describe(left)} and {convert.describe(right)}")
    return _identical(b, left, right)


def _relate_numbers(b: Builder, name: str, left: Value, right: Value) -> Word:
    first, second = convert.kind_of(b, left), convert.kind_of(b, right)
    if COMPLEX in (first, second):
        if name != "eq":
            b.throw(TypeError)
        return truth(b, calls.call_ours(b, comparisons.same_complex, left, right))
    if kinds.is_integer(second) and not kinds.is_integer(first):
        return _relate_numbers(b, MIRRORED[name], right, left)
    if not kinds.is_integer(second) and (kinds.has_numpy(first) or kinds.has_numpy(second)):
        return numpy_numbers.relate_floats(b, _SIGNS[name], left, right)
    if kinds.WIDE in (first, second):
        return wide.relate(b, _SIGNS[name], left, right)
    x, sign = convert.in_words(b, left).word, _SIGNS[name]
    if kinds.is_integer(second):
        return b.let(f"{x} {sign} {convert.in_words(b, right).word}")
    y = arithmetic.as_float(b, right)
    if kinds.is_integer(first) and not (is_literal(x) and abs(int(x)) <= arithmetic.EXACT_IN_FLOAT):
        return b.let(f"difference({x}, {y}) {sign} 0.0")
    return b.let(f"{arithmetic.as_float(b, left)} {sign} {y}")


def _relate_containers(b: Builder, name: str, left: Value, right: Value) -> Word:
    cls = convert.class_of(left)
    if issubclass(cls, str):
        if {convert.kind_of(b, left), convert.kind_of(b, right)} <= (
            {CHAR, NAME} if name == "eq" else {CHAR}
        ):
            return b.let(f"{convert.in_words(b, left).word} {_SIGNS[name]} {convert.in_words(b, right).word}")
    elif issubclass(cls, tuple):
        sides = [
            containers.fixed_items(b, side, any(map(_is_record, (left, right)))) for side in (left, right)
        ]
        if sides[0] is not None and sides[1] is not None:
            return _relate_fields(b, name, sides[0], sides[1])
    is_ordered = all(issubclass(convert.class_of(side), OrderedDict) for side in (left, right))
    if issubclass(cls, dict | set | frozenset | kinds.KEYS) and not (is_ordered and name == "eq"):
        if issubclass(cls, dict) and name != "eq":
            b.throw(TypeError)
        if name in ("gt", "ge"):
            left, right, name = right, left, MIRRORED[name]
        test = comparisons.same_dicts if issubclass(cls, dict) else comparisons.SET_RELATIONS[name]
        return truth(b, calls.call_ours(b, test, left, right))
    spans = containers.as_span(b, left), containers.as_span(b, right)
    if name == "eq":
        return truth(b, calls.call_ours(b, comparisons.same_items, *spans))
    return truth(
        b, calls.call_ours(b, comparisons.in_order, *spans, b.captured.literal(getattr(operator, name)))
    )


def _is_record(value: Value) -> bool:
    return isinstance(value, Bundle) or isinstance(getattr(value, "kind", None), Record)


def _relate_fields(b: Builder, name: str, left: Sequence[Value], right: Sequence[Value]) -> Word:
    if not (left and right) or (name == "eq" and len(left) != len(right)):
        return str(int(getattr(operator, name)(len(left), len(right))))
    same = matches(b, left[0], right[0])
    if name == "eq":
        return both(b, same, lambda: _relate_fields(b, name, left[1:], right[1:]))
    outcome = b.branch(
        same,
        lambda: boolean(_relate_fields(b, name, left[1:], right[1:])),
        lambda: boolean(_decide(b, lambda x, y: _relate_or_fail(b, name, x, y), left[0], right[0])),
    )
    return convert.in_words(b, outcome).word


def _relate_or_fail(b: Builder, name: str, left: Value, right: Value) -> Word:
    """Tuples may end in things that have no order, as long as something earlier always differs."""
    cls = convert.class_of(left)
    has_no_order = cls is complex or getattr(cls, f"__{name}__") is getattr(object, f"__{name}__")
    if has_no_order and not attributes.own_method(convert.class_of(right), f"__{MIRRORED[name]}__"):
        b.throw(TypeError)
    return _relate(b, name, left, right)


def _identical(b: Builder, left: Value, right: Value) -> Word:
    for union, other in ((left, right), (right, left)):
        is_none = isinstance(other, Known) and other.held is None
        if is_none and isinstance(union, Runtime) and isinstance(union.kind, Union):
            listed = union.kind.members
            return b.let(f"{union.word} == {listed.index(kinds.NONE)}") if kinds.NONE in listed else "0"

    def test(x: Value, y: Value) -> Word:
        if isinstance(x, Known) and isinstance(y, Known) and type(x.held) not in _SHARED_AT_WILL:
            return _folded(b, operator.is_, x, y) or str(int(x.value is y.value))
        possible = convert.classes_of(x), convert.classes_of(y)
        if not set(possible[0]) & set(possible[1]):
            return "0"
        unsure = any(len(each) > 1 for each in possible)
        first, second = convert.in_words(b, x), convert.in_words(b, y)
        advice = f"`is` between two values of type {convert.describe(x)}; use `==`, and define `__eq__`"
        if possible[0][0] in _SHARED_AT_WILL and not unsure:
            # CPython may or may not make one object of equal values. It always does for small integers.
            is_equal = matches(b, x, y)
            is_sure = f"below({first.words[0]} + 5, 262)" if first.kind is kinds.INT else "0"
            b.require(f"({is_equal} == 0) | {is_sure}", None, f"cannot compile {advice}")
            return is_equal
        changeable = first.kind.cls in (*kinds.LISTS, set, *kinds.DICTS)
        if unsure or not (
            changeable or kinds.is_truth(first.kind) or isinstance(first.kind, Member | Static)
        ):
            b.refuse(advice)
        outcome = _all_equal(b, list(zip(first.words, second.words, strict=False)))
        if changeable:
            # States and captured data hold a copy for each time that they refer to one container.
            is_sure = b.let(f"{outcome} | {containers.is_fresh(b, first)} | {containers.is_fresh(b, second)}")
            b.require(
                either(b, is_sure, lambda: negation(b, equal(b, x, y))), None, f"cannot compile {advice}"
            )
        return outcome

    return _decide(b, test, left, right)


def _contains(b: Builder, whole: Value, item: Value) -> Word:
    if folded := _folded(b, operator.contains, whole, item):
        return folded
    cls = convert.class_of(whole)
    if issubclass(cls, enum.Flag):
        return equal(b, operators.binary(b, "and", whole, item), item)
    if cls is memoryview and convert.class_of(item) in (bytes, bytearray):  # as long bytes are kept
        return truth(b, calls.call_ours(b, bytes.__contains__, whole, item))
    if cls is enum.EnumType and isinstance(whole, Known) and convert.class_of(item) is whole.value:
        return "1"
    is_in_python = isinstance(class_attribute(cls, "__contains__"), FunctionType)
    if is_in_python and not attributes.own_method(cls, "__contains__"):
        b.refuse(f"`in` before a {cls.__name__}, which takes it from a library; look in a list of its items")
    listed = containers.fixed_items(b, whole) if issubclass(cls, tuple) else None
    if cls is str and isinstance(whole, Known) and whole.literal and convert.kind_of(b, item) is CHAR:
        listed = [b.captured.literal(letter) for letter in whole.value]
    if attributes.own_method(cls, "__contains__") or (
        (listed is None or len(listed) > MAX_LISTED) and attributes.has_replacement(cls, "__contains__")
    ):
        return truth(b, attributes.call_method(b, whole, "__contains__", item))
    if listed is None or len(listed) > MAX_LISTED or isinstance(whole, Stream):
        return truth(b, calls.call_ours(b, comparisons.occurs, whole, item))

    def among(rest: list[Value]) -> Word:
        return either(b, matches(b, rest[0], item), lambda: among(rest[1:])) if rest else "0"

    return among(listed)
