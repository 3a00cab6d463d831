"""Integers of three words, for bitboards and hashes. They are used only once 64 bits have proved too few."""

from collections.abc import Sequence

from rumbo.lowering.emit import convert
from rumbo.lowering.emit.builder import Builder
from rumbo.lowering.evaluate.operations import arithmetic
from rumbo.lowering.model import kinds
from rumbo.lowering.model.kinds import INT, WIDE
from rumbo.lowering.model.memory import wide_words
from rumbo.lowering.model.values import Known, Runtime, Value, Word

TOO_LONG = f"an integer outgrew {kinds.WIDE_BITS} bits here; {kinds.NARROWER}"


def _words(b: Builder, value: Value) -> Sequence[Word]:
    return convert.coerce(b, value, WIDE).words


def narrowed(b: Builder, words: Sequence[Word]) -> Runtime:
    low, middle, top = words
    reason = "an integer of more than 64 bits cannot be used in this way"
    b.require(f"({middle} == {low} >> 63) & ({top} == {middle})", None, reason)
    return Runtime(INT, [low])


def binary(b: Builder, name: str, left: Value, right: Value) -> Value:
    constant = int(right.value) if isinstance(right, Known) else None
    if name in ("floordiv", "mod") and constant and constant > 0 and constant.bit_count() == 1:
        name, constant = ("and", constant - 1) if name == "mod" else ("rshift", constant.bit_length() - 1)
        right = b.captured.literal(constant)
    if name == "matmul":
        b.throw(TypeError)
    fixed = constant is not None and name in arithmetic.COMPILED_IN
    x, y = _words(b, left), list(map(str, wide_words(constant or 0))) if fixed else _words(b, right)
    if name in arithmetic.BITWISE:
        words = [b.let(f"{one} {arithmetic.BITWISE[name]} {other}") for one, other in zip(x, y, strict=True)]
        is_small = name == "and" and constant is not None and 0 <= constant < 2**63
        return Runtime(INT, words[:1]) if is_small else Runtime(WIDE, words)
    if name in ("floordiv", "mod"):
        b.require(f"({' | '.join(y)}) != 0", ZeroDivisionError)
        both = b.do(f"wide_divmod({', '.join([*x, *y])})", 6)
        if name == "mod" and convert.kind_of(b, right) is not WIDE:
            return Runtime(INT, both[3:4])
        return Runtime(WIDE, both[3:] if name == "mod" else both[:3])
    if name in ("lshift", "rshift", "pow"):
        y = narrowed(b, y).words
        if name == "pow":
            b.require(f"{y[0]} >= 0", None, arithmetic.NEGATIVE_POWER)
        else:
            b.require(f"{y[0]} >= 0", ValueError)
    return Runtime(WIDE, b.run(f"wide_{name}", *x, *y, b.fault(TOO_LONG), results=3))


def relate(b: Builder, sign: str, left: Value, right: Value) -> Word:
    """The left is an integer. The difference of two cannot overflow, since each leaves its top bits free."""
    x = _words(b, left)
    if kinds.is_integer(convert.kind_of(b, right)):
        low, middle, top = b.do(f"triple_sub({', '.join([*x, *_words(b, right)])})", 3)
        return b.let(f"({top} | (({low} | {middle}) != 0)) {sign} 0")
    return b.let(f"wide_difference({', '.join(x)}, bits_float({convert.in_words(b, right).word})) {sign} 0.0")
