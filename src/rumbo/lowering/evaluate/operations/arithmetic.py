"""Arithmetic with Python's meaning. An integer never wraps: one that would outgrow its words is a fault."""

from collections.abc import Callable

from rumbo.lowering.emit import convert
from rumbo.lowering.emit.builder import Builder
from rumbo.lowering.evaluate.operations import numpy_numbers, operators, wide
from rumbo.lowering.evaluate.syntax import calls
from rumbo.lowering.model import kinds
from rumbo.lowering.model.captured import ANY_DIVISOR, SHIFTS
from rumbo.lowering.model.kinds import BOOL, COMPLEX, FLOAT, INT, WIDE, Kind
from rumbo.lowering.model.values import (
    Known,
    Runtime,
    Value,
    Word,
    float_in,
    is_literal,
    real,
)
from rumbo.lowering.prelude import complexes

OUTGROWN = "an integer outgrew 64 bits here"
NEGATIVE_POWER = "an integer to a negative power is a float; write the base as a float"
EXACT_IN_FLOAT = 2**53
# A constant divisor or shift is several times faster, and worth compiling again for.
COMPILED_IN = ("floordiv", "mod", "pow", "lshift", "rshift")
SIGNS = {"add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//", "mod": "%"}
BITWISE = {"and": "&", "or": "|", "xor": "^"}
_GROWING = {"add": "sums", "sub": "sums", "mul": "products", "lshift": SHIFTS, "pow": SHIFTS}


def as_index(b: Builder, value: Value) -> Word:
    """The word of a value that Python would take as an index, which NumPy's bool is not."""
    for kind in kinds.members(convert.kind_of(b, value)):
        if any(cls.__module__ == "numpy" and cls.__name__ == "bool" for cls in kind.classes):
            b.refuse("NumPy's bool where an integer is needed; convert it with int()")
    return as_int(b, value)


def as_int(b: Builder, value: Value) -> Word:

    def act(one: Value) -> Value:
        number = convert.in_words(b, operators.underlying(b, one))
        if not kinds.is_integer(number.kind):
            b.refuse(f"{convert.describe(one)} where an integer is needed")
        return wide.narrowed(b, number.words) if number.kind is WIDE else Runtime(INT, number.words)

    return convert.in_words(b, convert.apply(b, act, value)).word


def as_float(b: Builder, value: Value) -> str:
    def act(one: Value) -> Value:
        one = operators.underlying(b, one)
        if not operators.is_number(b, one) or convert.kind_of(b, one) is COMPLEX:
            b.refuse(f"{convert.describe(one)} where a real number is needed")
        number = convert.in_words(b, one)
        if number.kind is WIDE:
            return real(b.let(f"wide_float({', '.join(number.words)})"))
        return (
            real(b.let(f"to_float({number.word})"))
            if kinds.is_integer(number.kind)
            else Runtime(FLOAT, number.words)
        )

    return float_in(convert.in_words(b, convert.apply(b, act, value)).word)


def binary(b: Builder, name: str, left: Value, right: Value) -> Value:
    first, second = convert.kind_of(b, left), convert.kind_of(b, right)
    if kinds.has_numpy(first) or kinds.has_numpy(second):
        return numpy_numbers.binary(b, name, left, right)
    if COMPLEX in (first, second):
        if name not in complexes.OPERATORS:
            b.refuse("this operation on a complex number")
        return calls.call_ours(b, complexes.OPERATORS[name], left, right)
    negative_power = name == "pow" and isinstance(right, Known) and right.value < 0
    if not (kinds.is_integer(first) and kinds.is_integer(second)) or negative_power:
        return _on_floats(b, name, left, right)
    if name == "truediv":
        require_exact_floats(b, left, right)
        return _on_floats(b, name, left, right)
    if WIDE in (first, second) or _family(b, name) in b.captured.guesses.wide:
        return wide.binary(b, name, left, right)
    x = convert.in_words(b, left).word
    fixed = isinstance(right, Known) and name in COMPILED_IN and _is_compiled_in(b, name, right)
    y = str(int(right.value)) if fixed else convert.in_words(b, right).word  # type: ignore[attr-defined]
    return Runtime(_integer_kind(name, first, second), [on_words(b, name, x, y, lambda: _overflow(b, name))])


def _is_compiled_in(b: Builder, name: str, number: Known) -> bool:
    """Dividing by a constant is several times as fast, but each other constant would then need a compile."""
    if number.literal or name == "pow":
        return True
    b.captured.divisors.add(number)
    return ANY_DIVISOR not in b.captured.guesses.wide


def fits_float(word: Word) -> str:
    return f"below(wrapping_add({word}, {EXACT_IN_FLOAT}), {2 * EXACT_IN_FLOAT + 1})"


def require_exact_floats(b: Builder, left: Value, right: Value) -> None:
    """Python divides two integers exactly, and rounds once. Floats only do the same if they hold both."""
    if not all(kinds.is_integer(convert.kind_of(b, operand)) for operand in (left, right)):
        return
    for word in (as_int(b, left), as_int(b, right)):
        if not is_literal(word) or abs(int(word)) > EXACT_IN_FLOAT:
            b.require(
                fits_float(word), None, "`/` on an integer above 2**53 would be rounded twice; use `//`"
            )


def _family(b: Builder, name: str) -> str | None:
    """The operators that are widened together: all of a sort in the user's code, or in one function of ours."""
    frame = b.context.frame
    if name in _GROWING and frame and frame.is_ours:
        return f"{_GROWING[name]} in {frame.function.__qualname__}"
    return _GROWING.get(name)


def _overflow(b: Builder, name: str) -> int:
    family = _family(b, name)
    return b.fault(OUTGROWN, widens=None if family in b.captured.guesses.wide else family)


def _integer_kind(name: str, first: Kind, second: Kind) -> Kind:
    if name in BITWISE and INT not in (first, second):
        return BOOL if first is second is BOOL else kinds.real_of(int, bool)
    return INT


def on_words(b: Builder, name: str, x: Word, y: Word, overflow: Callable[[], int]) -> Word:
    """`overflow` gives the fault for a result that does not fit a word."""
    constant = int(y) if is_literal(y) else None
    if name in BITWISE:
        return b.let(f"{x} {BITWISE[name]} {y}")
    if name in ("add", "sub", "mul") or (name == "pow" and constant == 2):
        verb, y = ("mul", x) if name == "pow" else (name, y)
        return b.do(f"checked_{verb}(w, {x}, {y}, {overflow()})", 1)[0]
    if name in ("floordiv", "mod"):
        if constant and constant > 0 and constant.bit_count() == 1:
            return b.let(f"{x} & {constant - 1}" if name == "mod" else f"{x} >> {constant.bit_length() - 1}")
        if constant is None or constant <= 0:
            b.require(f"{y} != 0", ZeroDivisionError)
            b.require(f"({y} != -1) | ({x} != {-(2**63)})", None, OUTGROWN)
        return b.let(f"{x} {SIGNS[name]} {y}")
    if name == "pow":
        b.require(f"{y} >= 0", None, NEGATIVE_POWER)
        return b.run("power", x, y, overflow())[0]
    if name == "matmul":
        b.throw(TypeError)
    if constant is None or constant < 0:
        b.require(f"{y} >= 0", ValueError)
    count = b.let(f"min({y}, 63)") if constant is None else str(max(0, min(constant, 63)))
    if name == "rshift":
        return b.let(f"{x} >> {count}")
    shifted = b.let(f"{x} << {count}")
    b.do(f"require(w, ({shifted} >> {count} == {x}) & (({y} < 64) | ({x} == 0)), {overflow()})")
    return shifted


def _on_floats(b: Builder, name: str, left: Value, right: Value) -> Value:
    if name not in SIGNS and name != "pow":
        b.refuse("a bitwise operator on a float")
    if name == "pow":
        right = hidden(b, right)
    x, y = as_float(b, left), as_float(b, right)
    if name == "pow":
        b.require(f"({x} != 0.0) | ({y} >= 0.0) | (not math.isfinite({y}))", ZeroDivisionError)
        result = b.let(f"math.pow({x}, {y})")
        b.require(
            f"({result} == {result}) | ({x} != {x}) | ({y} != {y})", None, "this power is a complex number"
        )
        b.require(stays_finite(x, y, result), OverflowError)
    else:
        if name in ("truediv", "floordiv", "mod") and not (
            isinstance(right, Known) and b.captured.ask(right, bool)
        ):
            b.require(f"{y} != 0.0", ZeroDivisionError)
        result = b.let(f"{x} {SIGNS[name]} {y}")
    return real(result)


def stays_finite(x: str, y: str, result: str) -> str:
    return f"math.isfinite({result}) | (not math.isfinite({x})) | (not math.isfinite({y}))"


def hidden(b: Builder, exponent: Value) -> Value:
    """LLVM would turn a constant power into a root or a product, which may differ in the last bit."""
    if isinstance(exponent, Known):
        return b.captured.derive((exponent, "hidden"), lambda: exponent.held)
    return exponent


def unary(b: Builder, name: str, value: Value) -> Value:
    number = convert.in_words(b, value)
    kind = number.kind
    if kinds.has_numpy(kind):
        return numpy_numbers.unary(b, name, number)
    if name == "pos":
        return Runtime(INT, number.words) if bool in kind.classes else number
    if not kinds.is_integer(kind):
        if name == "invert":
            b.refuse("`~` before a float")
        return Runtime(kind, [b.let(f"{word} ^ {-(2**63)}") for word in number.words])
    return binary(b, "sub", b.captured.literal(0 if name == "neg" else -1), number)
