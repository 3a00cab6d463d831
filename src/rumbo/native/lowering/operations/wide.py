"""Integers of three words, for bitboards and hashes. They are used only once 64 bits have proved too few."""

from collections.abc import Sequence

from rumbo.native.lowering.emit import convert
from rumbo.native.lowering.emit.builder import Builder
from rumbo.native.lowering.model import kinds
from rumbo.native.lowering.model.kinds import INT, WIDE
from rumbo.native.lowering.model.memory import wide_words
from rumbo.native.lowering.model.values import Known, Runtime, Value, Word

TOO_LONG = f"an integer outgrew {kinds.WIDE_BITS} bits here; {kinds.NARROWER}"
_BITWISE = {"and": "&", "or": "|", "xor": "^"}


def _words(b: Builder, value: Value) -> str:
    return ", ".join(convert.coerce(b, value, WIDE).words)


def fits(words: Sequence[Word]) -> str:
    """Source for whether the first word is the whole number."""
    return f"({words[1]} == {words[0]} >> 63) & ({words[2]} == {words[1]})"


def narrowed(b: Builder, number: Runtime) -> Runtime:
    b.require(fits(number.words), None, "an integer of more than 64 bits cannot be used in this way")
    return Runtime(INT, number.words[:1])


def binary(b: Builder, name: str, left: Value, right: Value) -> Value:
    constant = int(right.value) if isinstance(right, Known) else None
    if name in ("floordiv", "mod") and constant and constant > 0 and constant.bit_count() == 1:
        name, constant = ("and", constant - 1) if name == "mod" else ("rshift", constant.bit_length() - 1)
        right = b.captured.literal(constant)
    if name in _BITWISE:
        pairs = zip(*(convert.coerce(b, each, WIDE).words for each in (left, right)), strict=True)
        words = [b.let(f"{x} {_BITWISE[name]} {y}") for x, y in pairs]
        is_small = name == "and" and constant is not None and 0 <= constant < 2**63
        return Runtime(INT, words[:1]) if is_small else Runtime(WIDE, words)
    if name == "matmul":
        b.throw(TypeError)
    x, fault = _words(b, left), b.fault(TOO_LONG)
    y = (
        _words(b, right)
        if constant is None or name in ("add", "sub", "mul")
        else str(wide_words(constant))[1:-1]
    )
    if name in ("lshift", "rshift", "pow"):
        count = narrowed(b, Runtime(WIDE, y.split(", "))).word
        b.require(
            f"{count} >= 0", None if name == "pow" else ValueError, kinds.NEGATIVE_POWER * (name == "pow")
        )
        return Runtime(WIDE, b.run(f"wide_{name}", x, count, fault, results=3))
    if name in ("floordiv", "mod"):
        b.require(f"({y.replace(', ', ' | ')}) != 0", ZeroDivisionError)
        both = b.do(f"wide_divmod({x}, {y})", 6)
        if name == "mod" and convert.kind_of(b, right) is not WIDE:
            return Runtime(INT, both[3:4])
        return Runtime(WIDE, both[3:] if name == "mod" else both[:3])
    return Runtime(WIDE, b.run(f"wide_{name}", x, y, fault, results=3))


def relate(b: Builder, sign: str, left: Value, right: Value) -> Word:
    """The left is an integer. The difference of two cannot overflow, since each leaves its top bits free."""
    x = convert.coerce(b, left, WIDE).words
    if kinds.is_integer(convert.kind_of(b, right)):
        low, middle, top = b.do(f"triple_sub({', '.join(x)}, {_words(b, right)})", 3)
        return b.let(f"({top} | (({low} | {middle}) != 0)) {sign} 0")
    return b.let(f"wide_difference({', '.join(x)}, bits_float({convert.in_words(b, right).word})) {sign} 0.0")
