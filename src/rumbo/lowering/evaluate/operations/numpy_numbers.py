"""NumPy's own numbers, which are not Python's: they wrap round, round to 32 bits, and divide by zero.

NumPy itself is asked for the class of each result, so its rules of promotion are not repeated here.
"""

import operator
import sys
import warnings
from collections.abc import Callable
from functools import cache
from itertools import product
from typing import Any

from rumbo.lowering.emit import convert
from rumbo.lowering.emit.builder import Builder
from rumbo.lowering.evaluate.operations import arithmetic
from rumbo.lowering.model import kinds
from rumbo.lowering.model.classes import numpy_scalar
from rumbo.lowering.model.kinds import Kind, Real
from rumbo.lowering.model.values import Known, Runtime, Value, Word, is_literal, real

UNSURE = "a number that is sometimes Python's and sometimes NumPy's, where the two differ"
CONVERT = "convert NumPy's with int(), float() or bool()"


@cache
def _result_class(operation: Callable[..., Any], classes: tuple[type, ...]) -> type | None:
    try:
        return type(operation(*(cls(1) for cls in classes)))
    except TypeError:
        return None


def result_kind(b: Builder, operation: Callable[..., Any], *operands: Value) -> Real:
    """The kind of what the operation gives, whichever of its classes each operand has."""
    choices = [convert.kind_of(b, operand).classes for operand in operands]
    if any(complex in classes for classes in choices):
        b.refuse(f"a complex number together with one of NumPy's numbers; {CONVERT}")
    results = {_result_class(operation, classes) for classes in product(*choices)}
    if results == {None}:
        b.throw(TypeError)
    if None in results:
        b.refuse(f"{UNSURE}; {CONVERT}")
    found = [kinds.real_of(cls) if cls in (bool, int, float) else numpy_scalar(cls) for cls in results]
    if len({(kind.is_float, kind.is_single) for kind in found}) > 1:
        b.refuse(f"{UNSURE}; {CONVERT}")
    return kinds.real_of(*results)


def _fault(b: Builder, reason: str, *operands: Value) -> int:
    """A state does not record whose number it holds, so Python can only try again if that is certain."""
    is_certain = all(len(convert.kind_of(b, operand).classes) == 1 for operand in operands)
    return b.fault(f"{reason}; {CONVERT}", replay=is_certain)


def _require(b: Builder, condition: str, reason: str, *operands: Value) -> None:
    b.do(f"require(w, {condition}, {_fault(b, reason, *operands)})")


def _wraps(kind: Real) -> str:
    name = next(cls.__name__ for cls in kind.classes if cls.__module__ == "numpy")
    return f"NumPy's {name} would wrap round here"


def _require_within(b: Builder, word: Word, kind: Real, *operands: Value) -> None:
    if kind.low > -(2**63):
        _require(b, f"({word} >= {kind.low}) & ({word} <= {kind.high})", _wraps(kind), *operands)


def _rounded(b: Builder, number: str, kind: Real) -> str:
    return b.let(f"round_to_f4({number})") if kind.is_single else number


def _raises_on_float_errors() -> bool:
    """Whether NumPy would do more than warn of an overflow, a NaN or a division by zero."""
    modes = set(sys.modules["numpy"].geterr().values())
    is_error = any(
        action == "error" and issubclass(RuntimeWarning, category)
        for action, _, category, *_ in warnings.filters
    )
    return bool(modes - {"ignore", "warn"}) or ("warn" in modes and is_error)


def _unless_flagged(b: Builder, result: str, kind: Real, *operands: Value) -> Value:
    """A float result. Where NumPy is set to raise, compiled code stops at any that NumPy may object to."""
    if b.captured.derive("NumPy raises", _raises_on_float_errors).value:
        given = [arithmetic.as_float(b, operand) for operand in operands]
        # A number less itself is zero unless it is infinite or NaN.
        is_infinite = " | ".join(f"({x} - {x} != 0.0)" for x in given)
        reason = "NumPy is set to raise errors, and may raise one here"
        _require(
            b, f"({result} == {result}) & (({result} - {result} == 0.0) | {is_infinite})", reason, *operands
        )
        if (
            b.captured.derive("NumPy's underflow", lambda: sys.modules["numpy"].geterr()["under"]).value
            != "ignore"
        ):
            least = arithmetic.as_float(
                b, b.captured.literal(float(sys.modules["numpy"].finfo(kind.cls).tiny))
            )
            is_exact_zero = " | ".join(f"({x} == 0.0)" for x in given)
            if len(given) == 2:
                is_exact_zero += f" | (abs({given[0]}) == abs({given[1]})) & (abs({given[0]}) > 1e-15)"
            _require(b, f"(abs({result}) >= {least}) | {is_exact_zero}", reason, *operands)
    return real(result, kind)


def cast(b: Builder, value: Value, kind: Real) -> Value:
    """The same number as one of this kind, which NumPy chose for it."""
    if kind.is_float:
        return _unless_flagged(b, _rounded(b, arithmetic.as_float(b, value), kind), kind, value)
    word = arithmetic.as_int(b, value)
    _require_within(b, word, kind, value)
    return Runtime(kind, [word])


def binary(b: Builder, name: str, left: Value, right: Value) -> Value:
    kind = result_kind(b, getattr(operator, f"__{name}__"), left, right)
    if not kind.is_float:
        return _on_integers(b, name, left, right, kind)
    result = arithmetic.as_float(b, _on_floats(b, name, left, right, kind))
    return _unless_flagged(b, result, kind, left, right)


def _on_integers(b: Builder, name: str, left: Value, right: Value, kind: Real) -> Value:
    x, y = arithmetic.as_int(b, left), arithmetic.as_int(b, right)
    if isinstance(right, Known) and name in arithmetic.COMPILED_IN:
        y = str(int(right.value))
    if name == "add" and sys.modules["numpy"].bool_ in kind.classes:
        if kind.is_truth:
            return Runtime(kind, [b.let(f"{x} | {y}")])
        _require(b, f"({x} != 1) | ({y} != 1)", f"this sum has {UNSURE}", left, right)
    if name in ("floordiv", "mod") and not (is_literal(y) and int(y)):
        _require(b, f"{y} != 0", "NumPy's integer is divided by zero here", left, right)
    if name in ("lshift", "rshift", "pow") and not (is_literal(y) and int(y) >= 0):
        _require(b, f"{y} >= 0", "NumPy's integer has a negative shift or power here", left, right)
    result = arithmetic.on_words(b, name, x, y, lambda: _fault(b, _wraps(kind), left, right))
    for word in (x, y, result):
        _require_within(b, word, kind, left, right)
    return Runtime(kind, [result])


def _on_floats(b: Builder, name: str, left: Value, right: Value, kind: Real) -> Value:
    if kind.is_single and name in ("pow", "floordiv"):
        b.refuse("`**` or `//` on a float32, whose last bit is NumPy's own; convert it with float()")
    is_unsure = any(cls.__module__ != "numpy" for cls in kind.classes)
    if name == "truediv" and is_unsure:
        arithmetic.require_exact_floats(b, left, right)
    if name == "pow":
        b.captured.read_sign_of_zero()  # A negative power of zero is an infinity of the same sign.
        right = arithmetic.hidden(b, right)
    x, y = (_rounded(b, arithmetic.as_float(b, operand), kind) for operand in (left, right))
    if name == "pow":
        result = b.let(f"math.pow({x}, {y})")
        if is_unsure:  # Python raises, or gives a complex number, where NumPy gives inf or nan
            _require(b, arithmetic.stays_finite(x, y, result), f"this power has {UNSURE}", left, right)
        return real(result, kind)
    divides = name in ("truediv", "floordiv", "mod")
    may_be_zero = not isinstance(right, Known) or not abs(right.value) > 1e-30
    if divides and may_be_zero and name == "truediv" and not is_unsure:
        b.captured.read_sign_of_zero()
        infinity = arithmetic.as_float(b, b.captured.literal(float("inf")))
        return b.branch(
            f"({y} != 0.0)",
            lambda: real(_rounded(b, b.let(f"{x} / {y}"), kind), kind),
            lambda: real(b.let(f"{x} * math.copysign({infinity}, {y})"), kind),
        )
    if divides and may_be_zero:
        _require(b, f"{y} != 0.0", "NumPy's number is divided by zero here", left, right)
    return real(_rounded(b, b.let(f"{x} {arithmetic.SIGNS[name]} {y}"), kind), kind)


def unary(b: Builder, name: str, number: Runtime) -> Value:
    own: Any = number.kind
    if name == "invert" and sys.modules["numpy"].bool_ in own.classes:
        if len(own.classes) > 1:
            b.refuse(f"`~` before {UNSURE}; use `not`")
        return Runtime(own, [b.let(f"{number.word} == 0")])
    kind = result_kind(b, getattr(operator, name), number)
    if name == "pos":
        return Runtime(kind, number.words)
    if kind.is_float:
        return Runtime(kind, [b.let(f"{number.word} ^ {-(2**63)}")])
    # All the bits of an unsigned integer are turned over by taking it from the largest.
    is_unsigned = len(kind.classes) == 1 and kind.low == 0 and kind.high < 2**63 - 1
    origin = 0 if name == "neg" else kind.high if is_unsigned else -1
    result = arithmetic.on_words(b, "sub", str(origin), number.word, lambda: _fault(b, _wraps(kind), number))
    _require_within(b, result, kind, number)
    return Runtime(kind, [result])


def relate_floats(b: Builder, sign: str, left: Value, right: Value) -> Word:
    """The right is a float. NumPy rounds both sides to one class first, where Python compares exactly."""
    kind = result_kind(b, operator.add, left, right)
    x, y = (_rounded(b, arithmetic.as_float(b, operand), kind) for operand in (left, right))
    is_small = isinstance(right, Known) and not arithmetic.EXACT_IN_FLOAT <= abs(right.value) < float("inf")
    if float in kind.classes and kinds.is_integer(convert.kind_of(b, left)) and not is_small:
        is_exact = arithmetic.fits_float(arithmetic.as_int(b, left))
        _require(b, f"{is_exact} | ({x} != {y})", f"this comparison has {UNSURE}", left, right)
    return b.let(f"{x} {sign} {y}")


def truth_kind(b: Builder, left: Kind, right: Kind, is_order: bool) -> Kind:
    """What a comparison gives: NumPy's own bool if one of its numbers takes part."""
    found: set[type] = set()
    for one, other in product(kinds.members(left), kinds.members(right)):
        if kinds.is_number(one) and kinds.is_number(other):
            for pair in product(one.classes, other.classes):
                is_numpy = any(cls.__module__ == "numpy" for cls in pair)
                found.add(sys.modules["numpy"].bool_ if is_numpy else bool)
            continue
        found.add(bool)
        for number, rest in ((one, other), (other, one)):
            if kinds.has_numpy(number) and issubclass(rest.cls, tuple | list | range) and left == one:
                b.refuse(f"a comparison of NumPy's number with a {rest}, which gives an array; {CONVERT}")
            # Sequences are ordered by their first items that differ, and give what those give.
            if any(map(kinds.has_numpy, kinds.parts(number) if is_order else [number])):
                found.add(sys.modules["numpy"].bool_)
    return kinds.real_of(*found or [bool])
