"""The operations that compiled source may call by name, beside Python's operators and `math`.

Addresses are integers, and nothing here checks them. Plain `+`, `-` and `*` must not overflow, plain
shifts need a count in 0..63, and plain `//` and `%` need a divisor that is not zero.

    load_K(address, index), store_K(address, index, value)    K is i1 u1 i2 u2 i4 u4 i8 f4 f8
    prefetch(address), copy_bytes(to, source, count), fill_bytes(to, byte, count)
    wrapping_add, wrapping_sub, wrapping_mul                   modulo 2**64
    add_overflows, sub_overflows, mul_overflows                whether the result outgrows 64 bits
    shift_down(x, count)                                       a right shift that brings in zeros
    popcount, trailing_zeros, leading_zeros                    the last two give 64 for 0
    float_bits(x), bits_float(n)                               the same 64 bits as the other type
    select(condition, a, b), min(a, b), max(a, b)              without a branch
    call(address, *arguments), call_float(...)                 an exported routine, or any C function
    stack_words(n)                                             address of n words that last until return
    load_constant(address, index)                              as load_i8, of a word that no routine changes
    below(a, b)                                                a < b, both read as unsigned
    unlikely(condition)                                        the condition, with a hint that it is seldom true
    to_int(x), to_float(n), round_to_f4(x), fused(a, b, c)     conversions, and a * b + c rounded once
    triple_OP(a, b, c, x, y, z)                                on two integers of three words, lowest first, wrapping;
                                                               OP is add, sub, mul, sdiv, shl or ashr

The rest serve lowered user code. `space` is a workspace: a fault code, then the top and the end of an arena.
One that fails stores `fault` there and makes the calling routine return zeros.

    require(space, condition, fault), proceed(space)           the second returns if a fault is stored
    checked_add(space, a, b, fault), checked_sub, checked_mul
    checked_index(space, index, length, fault)                 the index, counted from the end if negative
    load_R(address, index), store_R(address, index, word)      R is state (a workspace), head (a header) or item.
                                                               LLVM is told that these never overlap
    copy_items(to, source, count)
    allocate(space, words)                                     an address in the arena, or fault 1
"""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

INT, FLOAT, BOOL, VOID = types.int64, types.float64, types.boolean, types.void
WORD, BYTE, SMALL, BIT = ir.IntType(64), ir.IntType(8), ir.IntType(32), ir.IntType(1)
TRIPLE = ir.IntType(192)  # above 128 bits, LLVM divides without a library
CELLS = {
    "i1": types.int8, "u1": types.uint8, "i2": types.int16, "u2": types.uint16, "i4": types.int32,
    "u4": types.uint32, "i8": INT, "f4": types.float32, "f8": FLOAT,
}  # fmt: skip

Emit = Callable[..., Any]
INTRINSICS: dict[str, Any] = {}


def operation(signature: Any, emit: Emit) -> Any:
    """A callable for compiled code. `emit(context, builder, *arguments)` writes its instructions."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        value = emit(context, builder, *arguments)
        return context.get_dummy_value() if signature.return_type == VOID else value

    def typer(*_: Any) -> Any:
        return signature, generate

    kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
    names = (f"argument{at}" for at in range(len(signature.args) + 1))
    typer.__signature__ = inspect.Signature([inspect.Parameter(name, kind) for name in names])  # type: ignore[attr-defined]
    return intrinsic(typer)


def _define(name: str, signature: Any, emit: Emit) -> None:
    """As `operation`, for an `emit` that needs only the builder."""
    INTRINSICS[name] = operation(signature, lambda _, builder, *arguments: emit(builder, *arguments))


def _define_cells(kind: str, cell: Any) -> None:
    wide = FLOAT if isinstance(cell, types.Float) else INT

    def place(context: Any, builder: Any, address: Any, index: Any) -> Any:
        return builder.gep(builder.inttoptr(address, context.get_value_type(cell).as_pointer()), [index])

    def load(context: Any, builder: Any, address: Any, index: Any) -> Any:
        return context.cast(builder, builder.load(place(context, builder, address, index)), cell, wide)

    def store(context: Any, builder: Any, address: Any, index: Any, value: Any) -> None:
        builder.store(context.cast(builder, value, wide, cell), place(context, builder, address, index))

    INTRINSICS[f"load_{kind}"] = operation(wide(INT, INT), load)
    INTRINSICS[f"store_{kind}"] = operation(VOID(INT, INT, wide), store)


def _bytes_at(builder: Any, address: Any) -> Any:
    return builder.inttoptr(address, BYTE.as_pointer())


def _prefetch(builder: Any, address: Any) -> None:
    shape = ir.FunctionType(ir.VoidType(), [BYTE.as_pointer(), SMALL, SMALL, SMALL])
    function = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
    builder.call(function, [_bytes_at(builder, address), SMALL(0), SMALL(3), SMALL(1)])


for _kind, _cell in CELLS.items():
    _define_cells(_kind, _cell)
for _verb in ("add", "sub", "mul"):
    _define(f"wrapping_{_verb}", INT(INT, INT), lambda b, x, y, verb=_verb: getattr(b, verb)(x, y))
    _define(
        f"{_verb}_overflows",
        BOOL(INT, INT),
        lambda b, x, y, verb=_verb: b.extract_value(getattr(b, f"s{verb}_with_overflow")(x, y), 1),
    )
_define("prefetch", VOID(INT), _prefetch)
_define(
    "copy_bytes",
    VOID(INT, INT, INT),
    lambda b, to, source, count: cgutils.raw_memmove(b, _bytes_at(b, to), _bytes_at(b, source), count, 1),
)
_define(
    "fill_bytes",
    VOID(INT, INT, INT),
    lambda b, to, byte, count: cgutils.memset(b, _bytes_at(b, to), count, b.trunc(byte, BYTE)),
)
_define("shift_down", INT(INT, INT), lambda b, x, count: b.lshr(x, count))
_define("popcount", INT(INT), lambda b, x: b.ctpop(x))
_define("trailing_zeros", INT(INT), lambda b, x: b.cttz(x, BIT(0)))
_define("leading_zeros", INT(INT), lambda b, x: b.ctlz(x, BIT(0)))
_define("float_bits", INT(FLOAT), lambda b, x: b.bitcast(x, WORD))
_define("bits_float", FLOAT(INT), lambda b, n: b.bitcast(n, ir.DoubleType()))


def _on_triples(verb: str) -> Emit:
    def emit(context: Any, builder: Any, *words: Any) -> Any:
        def joined(three: Any) -> Any:
            parts = [
                builder.shl(builder.zext(word, TRIPLE), TRIPLE(64 * at)) for at, word in enumerate(three)
            ]
            return builder.or_(builder.or_(parts[0], parts[1]), parts[2])

        whole = getattr(builder, verb)(joined(words[:3]), joined(words[3:]))
        parts = [builder.trunc(builder.lshr(whole, TRIPLE(64 * at)), WORD) for at in range(3)]
        return context.make_tuple(builder, types.UniTuple(INT, 3), parts)

    return emit


for _verb in ("add", "sub", "mul", "sdiv", "shl", "ashr"):
    INTRINSICS[f"triple_{_verb}"] = operation(types.UniTuple(INT, 3)(*[INT] * 6), _on_triples(_verb))


def _named(name: str) -> Callable[[Emit], None]:
    return lambda typer: INTRINSICS.__setitem__(name, intrinsic(typer))


def _widest(*kinds: Any) -> Any:
    return FLOAT if any(isinstance(kind, types.Float) for kind in kinds) else INT


@_named("select")
def _select(typing: Any, condition: Any, a: Any, b: Any) -> Any:
    kind = types.unliteral(typing.unify_pairs(a, b))
    return kind(BOOL, kind, kind), lambda _, builder, __, arguments: builder.select(*arguments)


def _extreme(beats: str) -> Emit:
    def typer(typing: Any, a: Any, b: Any) -> Any:
        kind = _widest(a, b)

        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            first, second = arguments
            compare = builder.fcmp_ordered if kind == FLOAT else builder.icmp_signed
            return builder.select(compare(beats, second, first), second, first)

        return kind(kind, kind), generate

    return typer


def _caller(returned: Any) -> Emit:
    def typer(typing: Any, address: Any, *given: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            values = cgutils.unpack_tuple(builder, arguments[1])
            shape = ir.FunctionType(context.get_value_type(returned), [value.type for value in values])
            return builder.call(builder.inttoptr(arguments[0], shape.as_pointer()), values)

        return returned(INT, types.StarArgTuple.from_types([_widest(kind) for kind in given])), generate

    return typer


_named("min")(_extreme("<"))
_named("max")(_extreme(">"))
_named("call")(_caller(INT))
_named("call_float")(_caller(FLOAT))


def _stack_words(typing: Any, count: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ptrtoint(cgutils.alloca_once(builder, WORD, size=count.literal_value), WORD)

    return INT(count), generate


INTRINSICS["stack_words"] = intrinsic(prefer_literal=True)(_stack_words)


def _word_at(builder: Any, address: Any, index: Any) -> Any:
    return builder.gep(builder.inttoptr(address, WORD.as_pointer()), [index])


def _in_region(builder: Any, instruction: Any, region: str, index: Any) -> Any:
    """Accesses to different regions may be reordered, which lets headers and the arena's top stay in registers."""
    if region != "item" and not isinstance(index, ir.Constant):
        return instruction
    describe = builder.module.add_metadata
    name = region if region == "item" else f"{region} {index.constant}"
    kind = describe([name, describe(["rumbo"]), WORD(0)])
    instruction.set_metadata("tbaa", describe([kind, kind, WORD(0)]))
    return instruction


def _load(builder: Any, address: Any, index: Any, region: str = "state") -> Any:
    return _in_region(builder, builder.load(_word_at(builder, address, index)), region, index)


def _store(builder: Any, address: Any, index: Any, word: Any, region: str = "state") -> None:
    _in_region(builder, builder.store(word, _word_at(builder, address, index)), region, index)


def _copy_items(builder: Any, to: Any, source: Any, count: Any) -> None:
    cgutils.raw_memmove(builder, _bytes_at(builder, to), _bytes_at(builder, source), count, 8)
    _in_region(builder, builder.block.instructions[-1], "item", None)


for _region in ("state", "head", "item"):
    _define(f"load_{_region}", INT(INT, INT), partial(_load, region=_region))
    _define(f"store_{_region}", VOID(INT, INT, INT), partial(_store, region=_region))
_define("copy_items", VOID(INT, INT, INT), _copy_items)


def _load_constant(builder: Any, address: Any, index: Any) -> Any:
    word = builder.load(_word_at(builder, address, index))
    word.set_metadata("invariant.load", builder.module.add_metadata([]))
    return word


_define("load_constant", INT(INT, INT), _load_constant)
_define("below", BOOL(INT, INT), lambda b, x, y: b.icmp_unsigned("<", x, y))
_define("to_int", INT(FLOAT), lambda b, x: b.fptosi(x, WORD))
_define("to_float", FLOAT(INT), lambda b, n: b.sitofp(n, ir.DoubleType()))
_define("round_to_f4", FLOAT(FLOAT), lambda b, x: b.fpext(b.fptrunc(x, ir.FloatType()), x.type))
_define("fused", FLOAT(FLOAT, FLOAT, FLOAT), lambda b, x, y, z: b.fma(x, y, z))


def _fail_if(context: Any, builder: Any, space: Any, failed: Any, fault: Any) -> None:
    """Numba does not see this branch, so a check costs it no more time than an addition does."""
    with builder.if_then(failed, likely=False):
        _store(builder, space, WORD(0), fault)
        context.call_conv.return_exc(builder)


def _require(context: Any, builder: Any, space: Any, condition: Any, fault: Any) -> None:
    _fail_if(context, builder, space, builder.not_(condition), fault)


def _proceed(context: Any, builder: Any, space: Any) -> None:
    fault = _load(builder, space, WORD(0))
    _fail_if(context, builder, space, builder.icmp_signed("!=", fault, WORD(0)), fault)


def _checked(verb: str) -> Emit:
    def emit(context: Any, builder: Any, space: Any, a: Any, b: Any, fault: Any) -> Any:
        pair = getattr(builder, f"s{verb}_with_overflow")(a, b)
        _fail_if(context, builder, space, builder.extract_value(pair, 1), fault)
        return builder.extract_value(pair, 0)

    return emit


def _checked_index(context: Any, builder: Any, space: Any, index: Any, length: Any, fault: Any) -> Any:
    before = builder.block
    with builder.if_then(builder.icmp_unsigned(">=", index, length), likely=False):
        wrapped = builder.add(index, length)
        _fail_if(context, builder, space, builder.icmp_unsigned(">=", wrapped, length), fault)
        after = builder.block
    place = builder.phi(WORD)
    place.add_incoming(index, before)
    place.add_incoming(wrapped, after)
    return place


def _allocate(context: Any, builder: Any, space: Any, words: Any) -> Any:
    top, end = _load(builder, space, WORD(1)), _load_constant(builder, space, WORD(2))
    room = builder.lshr(builder.sub(end, top), WORD(3))
    _fail_if(context, builder, space, builder.icmp_unsigned(">", words, room), WORD(1))
    _store(builder, space, WORD(1), builder.add(top, builder.shl(words, WORD(3))))
    return top


INTRINSICS["require"] = operation(VOID(INT, BOOL, INT), _require)
INTRINSICS["proceed"] = operation(VOID(INT), _proceed)
INTRINSICS["checked_index"] = operation(INT(INT, INT, INT, INT), _checked_index)
INTRINSICS["allocate"] = operation(INT(INT, INT), _allocate)
for _verb in ("add", "sub", "mul"):
    INTRINSICS[f"checked_{_verb}"] = operation(INT(INT, INT, INT, INT), _checked(_verb))


def _unlikely(builder: Any, condition: Any) -> Any:
    expect = cgutils.get_or_insert_function(
        builder.module, ir.FunctionType(BIT, [BIT, BIT]), "llvm.expect.i1"
    )
    return builder.call(expect, [condition, BIT(0)])


_define("unlikely", BOOL(BOOL), _unlikely)
