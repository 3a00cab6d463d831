"""Runs low-level source as plain Python, which lets hundreds of small programs be checked in seconds."""

import ast
import ctypes
import math
import operator
import struct
from fractions import Fraction
from types import SimpleNamespace

from rumbo.core import bits
from rumbo.native.lowering.model.memory import bits_of, float_of, wide_words

CELLS = {
    "i1": ctypes.c_int8, "u1": ctypes.c_uint8, "i2": ctypes.c_int16, "u2": ctypes.c_uint16, "i4": ctypes.c_int32,
    "u4": ctypes.c_uint32, "i8": ctypes.c_int64, "f4": ctypes.c_float, "f8": ctypes.c_double,
}  # fmt: skip


class Stop(Exception):
    """The routine returns zeros."""


def _loader(cell):
    return lambda address, index: cell.from_address(address + index * ctypes.sizeof(cell)).value


load = _loader(ctypes.c_int64)


def store(address, index, word):
    assert isinstance(word, int) and word == bits.signed(word)
    ctypes.c_int64.from_address(address + 8 * index).value = word


def require(space, condition, fault):
    if not condition:
        store(space, 0, fault)
        raise Stop


def checked(space, result, fault):
    require(space, result == bits.signed(result), fault)
    return result


def checked_index(space, index, length, fault):
    require(space, -length <= index < length, fault)
    return index % length


def allocate(space, words):
    top = load(space, 1)
    require(space, 0 <= words <= (load(space, 2) - top) // 8, 1)
    ctypes.memset(top, 0x5A, 8 * min(words, 1000))  # nothing may count on new memory being blank
    store(space, 1, top + 8 * words)
    return top


def shift_left(word, count):
    assert 0 <= count < 64
    return bits.signed(word << count)


def like_c(function):
    def quiet(*numbers):
        try:
            return function(*numbers)
        except OverflowError:
            return math.inf
        except ValueError:
            return -math.inf if numbers[0] == 0 else math.nan

    return quiet


def fused(a, b, c):
    exact = all(map(math.isfinite, (a, b, c)))
    return float(Fraction(a) * Fraction(b) + Fraction(c)) if exact else a * b + c


def on_triples(operation):
    def run(*words):
        x, y = (
            int.from_bytes(struct.pack("<3q", *half), "little", signed=True)
            for half in (words[:3], words[3:])
        )
        return wide_words((operation(x, y) + 2**191) % 2**192 - 2**191)

    return run


TRIPLES = {
    "add": operator.add, "sub": operator.sub, "mul": operator.mul, "shl": operator.lshift, "ashr": operator.rshift,
    "sdiv": lambda x, y: int(Fraction(x, y)),
}  # fmt: skip
INTRINSICS = {
    **{f"triple_{name}": on_triples(operation) for name, operation in TRIPLES.items()},
    **{f"load_{kind}": _loader(cell) for kind, cell in CELLS.items()},
    **{name: getattr(bits, name) for name in "wrapping_add wrapping_mul popcount select".split()},  # noqa: SIM905
    "math": SimpleNamespace(**{name: like_c(f) for name, f in vars(math).items() if callable(f)}),
    "shift_down": lambda word, count: bits.signed(bits.shift_down(word, count)),
    "leading_zeros": bits.leading_zeros, "trailing_zeros": bits.trailing_zeros,
    **{f"load_{region}": load for region in ("constant", "state", "head", "item")},
    **{f"store_{region}": store for region in ("state", "head", "item")},
    "copy_items": lambda to, source, count: ctypes.memmove(to, source, 8 * count),
    "require": require, "allocate": allocate, "fused": fused,
    "proceed": lambda space: require(space, not load(space, 0), load(space, 0)),
    "checked_index": checked_index, "shift_left": shift_left, "float_bits": bits_of, "bits_float": float_of,
    "checked_add": lambda space, a, b, fault: checked(space, a + b, fault),
    "checked_sub": lambda space, a, b, fault: checked(space, a - b, fault),
    "checked_mul": lambda space, a, b, fault: checked(space, a * b, fault),
    "wrapping_sub": lambda a, b: bits.signed(a - b), "below": lambda a, b: a % 2**64 < b % 2**64,
    "copy_bytes": ctypes.memmove, "fill_bytes": ctypes.memset, "unlikely": bool, "to_float": float,
    "to_int": lambda x: int(x) if math.isfinite(x) else 0,
    "round_to_f4": lambda x: struct.unpack("f", struct.pack("f", x))[0],
}  # fmt: skip


class _WrapShifts(ast.NodeTransformer):
    def visit_BinOp(self, node):
        self.generic_visit(node)
        if not isinstance(node.op, ast.LShift):
            return node
        return ast.Call(ast.Name("shift_left", ast.Load()), [node.left, node.right], [])


def _stoppable(routine):
    width = len(getattr(routine.__annotations__["return"], "__args__", ()))

    def run(*words):
        try:
            return routine(*words)
        except Stop:
            return (0,) * width if width else 0

    return run


def load_source(source, exports):
    """As `loader.load`, but with functions for addresses."""
    namespace, routines = dict(INTRINSICS), {}
    tree = ast.fix_missing_locations(_WrapShifts().visit(ast.parse(source)))
    exec(compile(tree, "<lowered>", "exec"), namespace, routines)
    namespace.update({name: _stoppable(routine) for name, routine in routines.items()})
    return {name: namespace[name] for name in exports}
