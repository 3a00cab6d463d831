"""The memory in which one thread runs the routines of a program."""

import ctypes
import gc
import mmap
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import accumulate
from typing import Any

from rumbo.engine.native import windows
from rumbo.lowering.emit import unit
from rumbo.lowering.entries import COMMITTED_BYTES, ROW_BYTES, STRIDE

MAX_ARGUMENTS = 8
# These are only address space until they are used.
ARENA_BYTES, _SMALL_ARENA_BYTES = 128 << 20, 16 << 20
_ARENA_BYTES_OF_A_WORLD = 1 << 30


def _reserve(size: int) -> mmap.mmap:
    with suppress(OSError):
        return mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE)
    gc.collect()  # the workspaces of searches that have ended may only be waiting for this
    try:
        return mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE)
    except OSError as error:
        raise MemoryError(f"compiled code needs {size >> 20} MB of address space") from error


class Workspace:
    """`address` is the first argument of every routine, and the word there is not zero after a fault.

    `arguments` has room for packed arguments, `STRIDE` words apart. A packed result is at `result` and rows are at
    `rows`, each until the next call that gives the same. The slot `ROWS` can send rows to `spare_rows` instead.
    """

    def __init__(self, slots: Sequence[int], small: bool = False):
        """A `small` one is for a few calls from Python. It has no spare rows, and less of an arena."""
        few = 8 * STRIDE * MAX_ARGUMENTS
        sizes = [8 * len(slots), few, few, few, ROW_BYTES + few]
        arena_bytes = _ARENA_BYTES_OF_A_WORLD if slots[unit.LASTS] else ARENA_BYTES
        sizes += [COMMITTED_BYTES + few, _SMALL_ARENA_BYTES] if small else [ROW_BYTES + few, arena_bytes]
        total = sum(sizes) + few
        if sys.platform == "win32":
            self._memory = windows.Reservation(total)
            self.address = self._memory.address
        else:
            self._memory = _reserve(total)
            self.address = ctypes.addressof(ctypes.c_char.from_buffer(self._memory))
        self.arguments, self.saved, self.result, self.rows, self.spare_rows, arena, end = (
            self.address + size for size in accumulate(sizes)
        )
        if sys.platform == "win32":
            # Few programs need more than this. For those that do, compiled code commits the rest.
            self._memory.commit(self.address, self.rows - self.address)
            for start in (self.rows, self.spare_rows, arena):
                self._memory.commit(start, COMMITTED_BYTES + few)
        self.slots = (ctypes.c_int64 * len(slots)).from_address(self.address)
        self.slots[:] = list(slots)
        self.slots[unit.ARENA], self.slots[unit.END] = arena, end
        self.slots[unit.COMMITTED], self.slots[unit.SIZE] = arena + COMMITTED_BYTES, total
        self.slots[unit.RESULT], self.slots[unit.SAVED] = self.result, self.saved
        self.slots[unit.ROWS] = self.rows
        self._size = total
        self._handles: list[Any] = []
        self.slots[unit.HANDLES] = id(self._handles)
        self.world: Any = None
        """Its copy of the captured data that change, once one has been loaded."""
        self.clear_fault()

    @cached_property
    def words(self) -> memoryview:
        """All of it, from `address` on."""
        return memoryview((ctypes.c_char * self._size).from_address(self.address)).cast("B").cast("q")

    @property
    def fault(self) -> int:
        return int(self.slots[unit.FAULT])

    def clear_fault(self) -> None:
        """Cached results are forgotten too, since the fault may have come between two writes."""
        slots = self.slots
        slots[unit.FAULT] = slots[unit.DEPTH] = slots[unit.KEEPS] = 0
        slots[unit.TOP] = slots[unit.BASE] = slots[unit.ARENA]
        slots[unit.ERA] += 1

    def put_argument(self, place: int, words: Sequence[int]) -> int:
        return self.put(self.arguments + 8 * STRIDE * place, words)

    @staticmethod
    def put(address: int, words: Sequence[int]) -> int:
        (ctypes.c_int64 * len(words)).from_address(address)[:] = list(words)
        return address
