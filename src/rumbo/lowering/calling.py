"""What woven code needs to call a program's routines. All of it also runs as plain Python."""

import ctypes
from collections.abc import Callable
from functools import cache
from typing import Any

from rumbo.engine.native.column import tuple_operations
from rumbo.engine.parts import Kind, Operation, Part, compiles_to
from rumbo.lowering.model.memory import bits_of, float_of, words_at


@cache
def _routine_in(slot: int, arguments: int) -> Callable[..., int]:
    return ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * arguments).from_address(slot)


def run(routine: int, *words: int) -> int:
    """Call a routine. Here, as in compiled code, `routine` is the address of its slot."""
    return _routine_in(routine, len(words))(*words)


@compiles_to("call(load_i8({0}, 0), {1}, {2})")
def call1(routine: int, workspace: int, first: int) -> int:
    return run(routine, workspace, first)


@compiles_to("call(load_i8({0}, 0), {1}, {2}, {3})")
def call2(routine: int, workspace: int, first: int, second: int) -> int:
    return run(routine, workspace, first, second)


@compiles_to("call(load_i8({0}, 0), {1}, {2}, {3}, {4}, {5})")
def call4(routine: int, workspace: int, first: int, second: int, third: int, fourth: int) -> int:
    return run(routine, workspace, first, second, third, fourth)


@compiles_to("load_i8({0}, 0)")
def word_at(address: int) -> int:
    return ctypes.c_int64.from_address(address).value


@compiles_to("store_i8({0}, 0, {1})")
def set_word(address: int, word: int) -> None:
    ctypes.c_int64.from_address(address).value = word


@compiles_to("bits_float({0})")
def as_float(word: int) -> float:
    return float_of(word)


@compiles_to("float_bits({0})")
def as_word(number: float) -> int:
    return bits_of(number)


class PackedMemory(Part):
    """Memory indexed by address, read and written as values of a column's `kind`: an integer, or a tuple."""

    def __init__(self, words: int):
        self.kind: Kind = "i8" if words == 1 else words
        self.words = words
        if words == 1:
            self.load, self.store = Operation("load_i8({0}, 0)"), Operation("store_i8({0}, 0, {1})")
        else:
            self.load, self.store = tuple_operations(words, "{0}", "{1}")

    def value_of(self, words: Any) -> Any:
        return words[0] if self.words == 1 else tuple(words)

    def words_of(self, value: Any) -> tuple[int, ...]:
        return (value,) if self.words == 1 else tuple(value)

    def __getitem__(self, address: int) -> Any:
        return self.value_of(words_at(address, self.words))

    def __setitem__(self, address: int, value: Any) -> None:
        (ctypes.c_int64 * self.words).from_address(address)[:] = list(self.words_of(value))

    def native_getitem(self, address: int) -> Any:
        return self.load(address)

    def native_setitem(self, address: int, value: Any) -> None:
        self.store(address, value)


class Caller(Part):
    """A part that calls the lowered routines of a problem, a game or an AND/OR problem."""

    states: PackedMemory
    workspace: int
    argument: int

    def ask(self, routine: int, state: Any) -> int:
        """Call the routine on the state. It reports a fault in the first word of the workspace."""
        self.states[self.argument] = state
        answer = call1(routine, self.workspace, self.argument)
        if word_at(self.workspace) != 0:
            raise self.failure()
        return answer

    def failure(self) -> BaseException:
        raise NotImplementedError
