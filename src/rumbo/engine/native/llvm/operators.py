"""Python's operators on bools, 64-bit integers, floats and tuples of them.

`+`, `-` and `*` must not overflow, a shift needs a count from 0 to 63, and `//` and `%` need a divisor
that is not zero.
"""

import ast
import operator
from collections.abc import Callable
from functools import reduce

from rumbo.engine.native.llvm.writer import (
    BOOL,
    FLOAT,
    INT,
    Long,
    Mistyped,
    Scalar,
    Value,
    Vector,
    Writer,
    literal,
)

_ON_INTEGERS: dict[type, str] = {
    ast.Add: "add nsw", ast.Sub: "sub nsw", ast.Mult: "mul", ast.LShift: "shl", ast.RShift: "ashr",
    ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor",
}  # fmt: skip
_ON_FLOATS: dict[type, str] = {ast.Add: "fadd", ast.Sub: "fsub", ast.Mult: "fmul", ast.Div: "fdiv"}
_ON_BOOLS = ast.BitAnd, ast.BitOr, ast.BitXor
# Folding these keeps an index such as `2 + 1` constant, which tells LLVM what a load cannot overlap.
_FOLDED: dict[type, Callable[[int, int], int]] = {ast.Add: operator.add, ast.Sub: operator.sub}
_PREDICATES: dict[type, tuple[str, str]] = {
    ast.Eq: ("eq", "oeq"), ast.NotEq: ("ne", "une"), ast.Lt: ("slt", "olt"), ast.LtE: ("sle", "ole"),
    ast.Gt: ("sgt", "ogt"), ast.GtE: ("sge", "oge"),
}  # fmt: skip

# Floats divide in several steps, which are themselves low-level source.
FLOAT_ROUTINES: dict[type, str] = {ast.Mod: "float_remainder", ast.FloorDiv: "float_quotient"}
FLOAT_DIVISION = """
def float_remainder(x: float, y: float) -> float:
    rest = math.fmod(x, y)
    if rest == 0.0:
        return math.copysign(0.0, y)
    return rest + y if (rest < 0.0) != (y < 0.0) else rest

def float_quotient(x: float, y: float) -> float:
    rest = math.fmod(x, y)
    near = (x - rest) / y
    if rest != 0.0 and (rest < 0.0) != (y < 0.0):
        near -= 1.0
    if near == 0.0:
        return math.copysign(0.0, x / y)
    whole = round_down(near)
    return whole + 1.0 if near - whole > 0.5 else whole
"""


def binary(out: Writer, sign: type, left: Value, right: Value) -> Value:
    if isinstance(left, list) or isinstance(right, list):
        if sign is ast.Add and isinstance(left, list) and isinstance(right, list):
            return left + right
        raise Mistyped("a tuple stands where a number should")
    if (kind := _vector_among(left, right)) is not None:
        pairs = zip(out.vector_items(left, kind), out.vector_items(right, kind), strict=True)
        return out.vector([binary(out, sign, *pair) for pair in pairs])
    if sign is ast.Div or left.type == FLOAT or right.type == FLOAT:
        if sign not in _ON_FLOATS:
            raise Mistyped(f"{sign.__name__} does not take floats")
        return out.emit(
            FLOAT, f"{_ON_FLOATS[sign]} {out.scalar(left, FLOAT)}, {out.scalar(right, FLOAT).text}"
        )
    if left.type == BOOL and right.type == BOOL and sign in _ON_BOOLS:
        return out.emit(BOOL, f"{_ON_INTEGERS[sign]} {left}, {right.text}")
    left, right = out.scalar(left, INT), out.scalar(right, INT)
    if sign in _FOLDED and left.text[0] != "%" and right.text[0] != "%":
        return literal(_FOLDED[sign](int(left.text), int(right.text)))
    if sign in _ON_INTEGERS:
        return out.emit(INT, f"{_ON_INTEGERS[sign]} i64 {left.text}, {right.text}")
    if sign in (ast.FloorDiv, ast.Mod):
        return _divide(out, sign, left, right)
    raise Mistyped(f"{sign.__name__} is not a low-level operator")


def _vector_among(*values: Value) -> Vector | None:
    for value in values:
        if isinstance(value, Scalar) and isinstance(value.type, Vector):
            return value.type
    return None


def _divide(out: Writer, sign: type, left: Scalar, right: Scalar) -> Scalar:
    divisor = right.constant
    if divisor is not None and divisor > 0 and divisor.bit_count() == 1:
        if sign is ast.Mod:
            return out.emit(INT, f"and {left}, {divisor - 1}")
        return out.emit(INT, f"ashr {left}, {divisor.bit_length() - 1}")
    # The processor rounds towards zero, and Python rounds down.
    if divisor is not None and divisor > 0:
        remainder = out.emit(INT, f"srem {left}, {divisor}")
        rounded_up = out.emit(BOOL, f"icmp slt {remainder}, 0")
    else:
        # The lowest integer divided by -1 would stop the process, so that is done by negating.
        negates = out.emit(BOOL, f"icmp eq {right}, -1")
        left = out.emit(INT, f"select {negates}, {out.emit(INT, f'sub i64 0, {left.text}')}, {left}")
        right = out.emit(INT, f"select {negates}, i64 1, {right}")
        remainder = out.emit(INT, f"srem {left}, {right.text}")
        signs_differ = out.emit(BOOL, f"icmp slt {out.emit(INT, f'xor {remainder}, {right.text}')}, 0")
        rounded_up = out.emit(BOOL, f"and {signs_differ}, {out.scalar(remainder, BOOL).text}")
    if sign is ast.Mod:
        correction = out.emit(INT, f"select {rounded_up}, {right}, i64 0")
        return out.emit(INT, f"add nsw {remainder}, {correction.text}")
    quotient = out.emit(INT, f"sdiv {left}, {right.text}")
    return out.emit(INT, f"sub nsw {quotient}, {out.scalar(rounded_up, INT).text}")


def unary(out: Writer, sign: type, operand: Value) -> Scalar:
    if sign is ast.Not:
        truth = out.scalar(operand, BOOL)
        return out.emit(BOOL, f"xor {truth}, 1") if truth.constant is None else literal(not truth.constant)
    if (kind := _vector_among(operand)) is not None:
        return out.vector([unary(out, sign, item) for item in out.vector_items(operand, kind)])
    if isinstance(operand, Scalar) and operand.type == FLOAT and sign is not ast.Invert:
        return out.emit(FLOAT, f"fneg {operand}") if sign is ast.USub else operand
    number = out.scalar(operand, INT)
    if sign is ast.Invert:
        return out.emit(INT, f"xor {number}, -1")
    if sign is ast.UAdd:
        return number
    return (
        out.emit(INT, f"sub i64 0, {number.text}") if number.constant is None else literal(-number.constant)
    )


def compare(out: Writer, sign: type, left: Value, right: Value) -> Scalar:
    if sign not in _PREDICATES:
        raise Mistyped(f"{sign.__name__} is not a low-level comparison")
    if isinstance(left, list) and isinstance(right, list):
        return _compare_tuples(out, sign, left, right)
    if (kind := _vector_among(left, right)) is not None:
        return _compare_tuples(out, sign, out.vector_items(left, kind), out.vector_items(right, kind))
    on_integers, on_floats = _PREDICATES[sign]
    if FLOAT in (getattr(left, "type", None), getattr(right, "type", None)):
        return out.emit(BOOL, f"fcmp {on_floats} {out.scalar(left, FLOAT)}, {out.scalar(right, FLOAT).text}")
    return out.emit(
        BOOL, f"icmp {on_integers} i64 {out.scalar(left, INT).text}, {out.scalar(right, INT).text}"
    )


def _compare_tuples(out: Writer, sign: type, left: list[Value], right: list[Value]) -> Scalar:
    if len(left) != len(right) or not left:
        raise Mistyped("only tuples of one length can be compared")
    if sign in (ast.Eq, ast.NotEq):
        verb = "and" if sign is ast.Eq else "or"
        items = [compare(out, sign, *pair) for pair in zip(left, right, strict=True)]
        return reduce(lambda first, second: out.emit(BOOL, f"{verb} {first}, {second.text}"), items)
    # The first items that differ decide.
    result = compare(out, sign, left[-1], right[-1])
    for pair in zip(left[-2::-1], right[-2::-1], strict=True):
        same, decided = compare(out, ast.Eq, *pair), compare(out, sign, *pair)
        result = out.emit(BOOL, f"select {same}, {result}, {decided}")
    return result


def item(out: Writer, whole: Value, index: Value) -> Value:
    at = out.scalar(index, INT)
    if not isinstance(whole, list) and isinstance(whole.type, Long):
        word = at if at.constant is None else literal(at.constant % whole.type.length)
        return out.emit(INT, f"load i64, {out.word_of(whole, word)}")
    if not isinstance(whole, list):
        raise Mistyped("only a tuple has items")
    if at.constant is not None:
        return whole[at.constant]
    chosen = whole[0]
    for place in range(1, len(whole)):
        chosen = out.select(compare(out, ast.Eq, at, literal(place)), whole[place], chosen)
    return chosen
