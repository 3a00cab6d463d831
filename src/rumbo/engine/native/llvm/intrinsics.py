"""The operations that low-level source may call by name. Addresses are integers, and nothing here checks them.

    load_K(address, index), store_K(address, index, value)    K is i1 u1 i2 u2 i4 u4 i8 f4 f8
    prefetch(address), copy_bytes(to, source, count), fill_bytes(to, byte, count)
    load_long(address, N), store_long(address, tuple, N)       a tuple of N integers, which stays in memory
    address_of(tuple, N)                                       where the words of such a tuple lie, for now
    vector(a, b, ...), vector_item(vector, N)                  floats that are added item by item and compared in order
    load_vector(address, N), store_vector(address, vector, N)  a number may stand for a vector, in every place
    wrapping_add, wrapping_sub, wrapping_mul                   modulo 2**64
    add_overflows, sub_overflows, mul_overflows                whether the result outgrows 64 bits
    shift_down(x, count)                                       a right shift that brings in zeros
    popcount, trailing_zeros, leading_zeros                    the last two give 64 for 0
    float_bits(x), bits_float(n)                               the same 64 bits as the other type
    select(condition, a, b), min(a, b), max(a, b), abs(x)      without a branch
    int(x), float(x), bool(x), len(x), math.NAME(...)          as in C where Python would raise
    call(address, *arguments)                                  an exported routine, or any C function of words
    load_constant(address, index)                              as load_i8, of a word that no routine changes
    below(a, b)                                                a < b, both read as unsigned
    unlikely(condition)                                        the condition, with a hint that it is seldom true
    to_int(x), to_float(n), round_to_f4(x), fused(a, b, c)     conversions, and a * b + c rounded once
    round_down(x)                                              math.floor, as a float
    triple_OP(a, b, c, x, y, z)                                on two integers of three words, lowest first, wrapping;
                                                               OP is add, sub, mul, shl or ashr

The rest serve lowered user code. `w` is a workspace: a fault code, then the top and the end of an arena. It is the
first parameter of the calling routine. An operation that fails stores `fault` there, and that routine returns zeros.

    require(w, condition, fault)
    note_fault(w, fault)                                       stores the fault, and goes on
    proceed(w)                                                 returns if the call just made stored a fault
    checked_add(w, a, b, fault), checked_sub, checked_mul
    checked_index(w, index, length, fault)                     the index, counted from the end if negative
    load_R(address, index), store_R(address, index, word)      R is state (a workspace), head (a header) or item.
                                                               LLVM is told that these never overlap
    copy_items(to, source, count)
    allocate(w, words)                                         an address in the arena, or fault 1
    commit_if(w, condition)                                    on Windows, makes the whole workspace usable, or fault 1.
                                                               Word 3 is the end of the usable arena, and 4 the size
"""

import ast
import math
import sys
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from rumbo.engine.native import c_library, windows
from rumbo.engine.native.llvm import long_tuples, operators, vectors
from rumbo.engine.native.llvm.writer import BOOL, FLOAT, INT, UNLIKELY, Long, Scalar, Value, literal, type_of

if TYPE_CHECKING:
    from rumbo.engine.native.llvm.frame import Frame

_ZERO, _FALSE = literal(0), literal(False)
_TRIPLE = "i192"


class Intrinsic(NamedTuple):
    write: Callable[..., Value | None]
    """Takes the frame of the calling routine, and the arguments."""
    parameters: tuple[str, ...] | None
    """The types that the arguments are converted to, or None to take them as they are."""
    can_fail: bool = False


INTRINSICS: dict[str, Intrinsic] = {}


def _intrinsic(name: str, *parameters: str, can_fail: bool = False) -> Callable[[Any], Any]:
    def register(write: Any) -> Any:
        INTRINSICS[name] = Intrinsic(write, parameters or None, can_fail)
        return write

    return register


def _instruction(name: str, result: str, template: str, *parameters: str) -> None:
    """An intrinsic that is one instruction. `{0}` is the first argument, without its type."""

    def write(out: "Frame", *arguments: Scalar) -> Scalar:
        return out.emit(result, template.format(*[argument.text for argument in arguments]))

    INTRINSICS[name] = Intrinsic(write, parameters)


def _external(name: str, result: str, symbol: str, *parameters: str, more: tuple[Scalar, ...] = ()) -> None:
    INTRINSICS[name] = Intrinsic(
        lambda out, *given: out.call_external(result, symbol, *given, *more), parameters
    )


# Memory

_CELLS = {
    "i1": ("i8", "sext"), "u1": ("i8", "zext"), "i2": ("i16", "sext"), "u2": ("i16", "zext"),
    "i4": ("i32", "sext"), "u4": ("i32", "zext"), "i8": (INT, ""), "f4": ("float", "fpext"), "f8": (FLOAT, ""),
}  # fmt: skip


def _load_cell(cell: str, widening: str, wide: str, out: "Frame", address: Scalar, index: Scalar) -> Scalar:
    value = out.emit(cell, f"load {cell}, {out.pointer(cell, address, index)}")
    return out.emit(wide, f"{widening} {value} to {wide}") if widening else value


def _store_cell(cell: str, out: "Frame", address: Scalar, index: Scalar, value: Scalar) -> None:
    if cell != value.type:
        value = out.emit(cell, f"{'fptrunc' if value.type == FLOAT else 'trunc'} {value} to {cell}")
    out.lines.append(f"store {value}, {out.pointer(cell, address, index)}")


for _kind, (_cell, _widening) in _CELLS.items():
    _wide = FLOAT if _kind[0] == "f" else INT
    INTRINSICS[f"load_{_kind}"] = Intrinsic(partial(_load_cell, _cell, _widening, _wide), (INT, INT))
    INTRINSICS[f"store_{_kind}"] = Intrinsic(partial(_store_cell, _cell), (INT, INT, _wide))

for _region in ("state", "head", "item"):
    _intrinsic(f"load_{_region}", INT, INT)(lambda out, *place, region=_region: out.load(region, *place))
    _intrinsic(f"store_{_region}", INT, INT, INT)(
        lambda out, *given, region=_region: out.store(region, *given)
    )


@_intrinsic("load_constant", INT, INT)
def _load_constant(out: "Frame", address: Scalar, index: Scalar) -> Scalar:
    return out.emit(INT, f"load i64, {out.pointer(INT, address, index)}, !invariant.load !{{}}")


@_intrinsic("load_acquire", INT, INT)
def _load_acquire(out: "Frame", address: Scalar, index: Scalar) -> Scalar:
    """Whatever another thread wrote before its `store_release` of this word can be read after this."""
    return out.emit(INT, f"load atomic i64, {out.pointer(INT, address, index)} acquire, align 8")


@_intrinsic("store_release", INT, INT, INT)
def _store_release(out: "Frame", address: Scalar, index: Scalar, word: Scalar) -> None:
    out.lines.append(f"store atomic {word}, {out.pointer(INT, address, index)} release, align 8")


@_intrinsic("load_long", INT, INT)
def _load_long(out: "Frame", address: Scalar, length: Scalar) -> Scalar:
    return out.emit(Long(int(length.text)), f"add {address}, 0")


@_intrinsic("address_of")
def _address_of(out: "Frame", whole: Value, length: Scalar) -> Scalar:
    return long_tuples.address_of(_as_long(out, whole, length))


@_intrinsic("store_long")
def _store_long(out: "Frame", address: Value, whole: Value, length: Scalar) -> None:
    out.copy_long(out.scalar(address, INT), _as_long(out, whole, length))


def _as_long(out: "Frame", whole: Value, length: Scalar) -> Any:
    return out.convert(whole, Long(int(length.text)))


_intrinsic("vector")(vectors.make)
_intrinsic("vector_item")(vectors.item)
_intrinsic("load_vector", INT, INT)(vectors.load)
_intrinsic("store_vector")(vectors.store)


@_intrinsic("prefetch", INT)
def _prefetch(out: "Frame", address: Scalar) -> None:
    to_read_and_keep = [Scalar("i32", hint) for hint in "031"]
    out.call_external("void", "llvm.prefetch.p0i8", out.pointer("i8", address, _ZERO), *to_read_and_keep)


@_intrinsic("copy_bytes", INT, INT, INT)
def _copy_bytes(out: "Frame", to: Scalar, source: Scalar, count: Scalar) -> None:
    ends = out.pointer("i8", to, _ZERO), out.pointer("i8", source, _ZERO)
    out.call_external("void", "llvm.memmove.p0i8.p0i8.i64", *ends, count, _FALSE)


@_intrinsic("copy_items", INT, INT, INT)
def _copy_items(out: "Frame", to: Scalar, source: Scalar, count: Scalar) -> None:
    _copy_bytes(out, to, source, out.emit(INT, f"shl {count}, 3"))
    out.lines[-1] += out.region_tag("item", _ZERO)


@_intrinsic("fill_bytes", INT, INT, INT)
def _fill_bytes(out: "Frame", to: Scalar, byte: Scalar, count: Scalar) -> None:
    fill = out.emit("i8", f"trunc {byte} to i8")
    out.call_external("void", "llvm.memset.p0i8.i64", out.pointer("i8", to, _ZERO), fill, count, _FALSE)


@_intrinsic("call")
def _call(out: "Frame", address: Value, *arguments: Value) -> Scalar:
    words = [out.scalar(argument, INT) for argument in arguments]
    shape = f"i64 ({', '.join([INT] * len(words))})*"
    routine = out.emit(shape, f"inttoptr {out.scalar(address, INT)} to {shape}")
    return out.emit(INT, f"call i64 {routine.text}({', '.join(map(str, words))})")


# Numbers


def _with_overflow(out: "Frame", verb: str, left: Scalar, right: Scalar) -> tuple[Scalar, Scalar]:
    pair = out.call_external("{i64, i1}", f"llvm.s{verb}.with.overflow.i64", left, right)
    return out.emit(INT, f"extractvalue {pair}, 0"), out.emit(BOOL, f"extractvalue {pair}, 1")


def _checked(
    verb: str, out: "Frame", workspace: Scalar, left: Scalar, right: Scalar, fault: Scalar
) -> Scalar:
    result, overflows = _with_overflow(out, verb, left, right)
    out.fail_if(overflows, fault)
    return result


for _verb in ("add", "sub", "mul"):
    _instruction(f"wrapping_{_verb}", INT, _verb + " i64 {0}, {1}", INT, INT)
    _intrinsic(f"{_verb}_overflows", INT, INT)(
        lambda out, a, b, verb=_verb: _with_overflow(out, verb, a, b)[1]
    )
    _intrinsic(f"checked_{_verb}", INT, INT, INT, INT, can_fail=True)(partial(_checked, _verb))

_instruction("shift_down", INT, "lshr i64 {0}, {1}", INT, INT)
_instruction("below", BOOL, "icmp ult i64 {0}, {1}", INT, INT)
_instruction("float_bits", INT, "bitcast double {0} to i64", FLOAT)
_instruction("bits_float", FLOAT, "bitcast i64 {0} to double", INT)
_instruction("to_int", INT, "fptosi double {0} to i64", FLOAT)
_external("popcount", INT, "llvm.ctpop.i64", INT)
_external("trailing_zeros", INT, "llvm.cttz.i64", INT, more=(_FALSE,))
_external("leading_zeros", INT, "llvm.ctlz.i64", INT, more=(_FALSE,))
_external("round_down", FLOAT, "llvm.floor.f64", FLOAT)
_external("fused", FLOAT, "llvm.fma.f64", FLOAT, FLOAT, FLOAT)
for _name, _type in (("to_float", FLOAT), ("float", FLOAT), ("bool", BOOL), ("unlikely", BOOL)):
    INTRINSICS[_name] = Intrinsic(lambda out, converted: converted, (_type,))
INTRINSICS["len"] = Intrinsic(lambda out, whole: literal(len(out.items(whole))), None)
INTRINSICS["select"] = Intrinsic(lambda out, test, *both: out.select(out.scalar(test, BOOL), *both), None)


@_intrinsic("int")
def _int(out: "Frame", number: Scalar) -> Scalar:
    return out.emit(INT, f"fptosi {number} to i64") if number.type == FLOAT else out.scalar(number, INT)


@_intrinsic("round_to_f4", FLOAT)
def _round_to_f4(out: "Frame", number: Scalar) -> Scalar:
    return out.emit(FLOAT, f"fpext {out.emit('float', f'fptrunc {number} to float')} to double")


@_intrinsic("abs")
def _abs(out: "Frame", number: Value) -> Scalar:
    if type_of(number) == FLOAT:
        return out.call_external(FLOAT, "llvm.fabs.f64", out.scalar(number, FLOAT))
    return out.call_external(INT, "llvm.abs.i64", out.scalar(number, INT), _FALSE)


def _extreme(beats: type, out: "Frame", best: Value, *others: Value) -> Value:
    for other in others:
        best = out.select(operators.compare(out, beats, other, best), other, best)
    return best


INTRINSICS["min"] = Intrinsic(partial(_extreme, ast.Lt), None)
INTRINSICS["max"] = Intrinsic(partial(_extreme, ast.Gt), None)


def _on_triples(verb: str, out: "Frame", *words: Scalar) -> Value:
    def joined(three: tuple[Scalar, ...]) -> Scalar:
        whole = Scalar(_TRIPLE, "0")
        for at, word in enumerate(three):
            part = out.emit(_TRIPLE, f"shl {out.emit(_TRIPLE, f'zext {word} to {_TRIPLE}')}, {64 * at}")
            whole = out.emit(_TRIPLE, f"or {whole}, {part.text}")
        return whole

    result = out.emit(_TRIPLE, f"{verb} {joined(words[:3])}, {joined(words[3:]).text}")
    return [
        out.emit(INT, f"trunc {out.emit(_TRIPLE, f'lshr {result}, {64 * at}')} to i64") for at in range(3)
    ]


for _verb in ("add", "sub", "mul", "shl", "ashr"):
    INTRINSICS[f"triple_{_verb}"] = Intrinsic(partial(_on_triples, _verb), (INT,) * 6)


# The math module


def _from_c_library(name: str, out: "Frame", *numbers: Scalar) -> Scalar:
    # Without `nobuiltin`, LLVM would put its own arithmetic, which may round otherwise, in place of some calls.
    return out.call_external(FLOAT, name, *numbers, attributes="nobuiltin nounwind readnone willreturn")


def _rounded(name: str, out: "Frame", number: Scalar) -> Scalar:
    return _int(out, out.call_external(FLOAT, f"llvm.{name}.f64", number) if number.type == FLOAT else number)


def _against_infinity(predicate: str, out: "Frame", number: Scalar) -> Scalar:
    return out.emit(BOOL, f"fcmp {predicate} {_abs(out, number)}, {literal(math.inf).text}")


for _name in c_library.OF_ONE_FLOAT:
    INTRINSICS[f"math.{_name}"] = Intrinsic(partial(_from_c_library, _name), (FLOAT,))
for _name in c_library.OF_TWO_FLOATS:
    INTRINSICS[f"math.{_name}"] = Intrinsic(partial(_from_c_library, _name), (FLOAT, FLOAT))
for _name in ("floor", "ceil", "trunc"):
    INTRINSICS[f"math.{_name}"] = Intrinsic(partial(_rounded, _name), None)
_external("math.sqrt", FLOAT, "llvm.sqrt.f64", FLOAT)
_external("math.fabs", FLOAT, "llvm.fabs.f64", FLOAT)
_external("math.copysign", FLOAT, "llvm.copysign.f64", FLOAT, FLOAT)
_instruction("math.isnan", BOOL, "fcmp uno double {0}, 0.0", FLOAT)
INTRINSICS["math.isinf"] = Intrinsic(partial(_against_infinity, "oeq"), (FLOAT,))
INTRINSICS["math.isfinite"] = Intrinsic(partial(_against_infinity, "one"), (FLOAT,))


# Faults, and the arena


@_intrinsic("require", INT, BOOL, INT, can_fail=True)
def _require(out: "Frame", workspace: Scalar, condition: Scalar, fault: Scalar) -> None:
    out.fail_if(operators.unary(out, ast.Not, condition), fault)


@_intrinsic("note_fault", INT, INT, can_fail=True)
def _note_fault(out: "Frame", workspace: Scalar, fault: Scalar) -> None:
    out.store("state", workspace, _ZERO, fault)


@_intrinsic("proceed", INT)
def _proceed(out: "Frame", workspace: Scalar) -> None:
    if out.last_call_can_fail:
        fault = out.load("state", workspace, _ZERO)
        out.fail_if(out.scalar(fault, BOOL), fault)


@_intrinsic("checked_index", INT, INT, INT, INT, can_fail=True)
def _checked_index(out: "Frame", workspace: Scalar, index: Scalar, length: Scalar, fault: Scalar) -> Scalar:
    outside = out.emit(BOOL, f"icmp uge {index}, {length.text}")
    before, from_end, after = out.block, out.fresh(), out.fresh()
    out.lines.append(f"br {outside}, label %{from_end}, label %{after}{UNLIKELY}\n{from_end}:")
    out.block = from_end
    wrapped = out.emit(INT, f"add {index}, {length.text}")
    out.fail_if(out.emit(BOOL, f"icmp uge {wrapped}, {length.text}"), fault)
    out.lines.append(f"br label %{after}\n{after}:")
    place = out.emit(INT, f"phi i64 [{index.text}, %{before}], [{wrapped.text}, %{out.block}]")
    out.block = after
    return place


@_intrinsic("allocate", INT, INT, can_fail=True)
def _allocate(out: "Frame", workspace: Scalar, words: Scalar) -> Scalar:
    top, end = out.load("state", workspace, literal(1)), _load_constant(out, workspace, literal(2))
    room = out.emit(INT, f"lshr {out.emit(INT, f'sub {end}, {top.text}')}, 3")
    out.fail_if(out.emit(BOOL, f"icmp ugt {words}, {room.text}"), literal(1))
    size = out.emit(INT, f"shl {words}, 3")
    new_top = out.emit(INT, f"add {top}, {size.text}")
    if sys.platform == "win32":
        committed = out.load("state", workspace, literal(3))
        _commit_if(out, workspace, out.emit(BOOL, f"icmp ugt {new_top}, {committed.text}"))
    out.store("state", workspace, literal(1), new_top)
    return top


@_intrinsic("commit_if", INT, BOOL, can_fail=True)
def _commit_if(out: "Frame", workspace: Scalar, condition: Scalar) -> None:
    commit, after = out.fresh(), out.fresh()
    out.lines.append(f"br {condition}, label %{commit}, label %{after}{UNLIKELY}\n{commit}:")
    out.block = commit
    size, flags = _load_constant(out, workspace, literal(4)), (windows.MEM_COMMIT, windows.PAGE_READWRITE)
    address = out.call_external(
        INT, "VirtualAlloc", workspace, size, *map(literal, flags), attributes="cold nounwind"
    )
    out.fail_if(out.emit(BOOL, f"icmp eq {address}, 0"), literal(1))
    out.store("state", workspace, literal(3), _load_constant(out, workspace, literal(2)))
    out.lines.append(f"br label %{after}\n{after}:")
    out.block = after
