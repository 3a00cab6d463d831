"""Adds to the user's defaultdicts the keys that compiled code missed. See `noting.py`."""

from bisect import bisect_left
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from rumbo.core.errors import CompileError
from rumbo.core.system.collector import collector_paused
from rumbo.lowering.emit import unit
from rumbo.lowering.model.memory import words_at
from rumbo.lowering.program import Program
from rumbo.lowering.workspace import Workspace

ANY_TIME = 1 << 62
_MOST_KEPT = 100_000  # notes that have been read; they only spare compiled code from noting a key again


def allow_misses(workspace: Workspace, allowed: bool = True) -> None:
    """In a new workspace a missing key is a fault, since nothing would add it to the user's dict."""
    workspace.slots[unit.LAST_TIME] = ANY_TIME if allowed else 0


@contextmanager
def adding_no_keys(program: Program) -> Iterator[None]:
    """For calls of the user's functions that an interpreted search would not make."""
    sizes = [(table, len(table)) for table, _, _ in program.defaultdicts]
    try:
        yield
    finally:
        for table, size in sizes:
            while len(table) > size:
                table.popitem()


class MissedKeys:
    """Those of one search. Whatever the program's workspace has missed before is forgotten."""

    def __init__(self, program: Program):
        self._program, self._slots = program, program.workspace.slots
        self._waiting: list[
            tuple[Any, ...]
        ] = []  # the time, a stamp that orders equal times, the key and the dict
        self._read: dict[tuple[int, int], int] = {}  # how many keys, for each table's slot and era
        self._forget()
        allow_misses(program.workspace)

    def _forget(self) -> None:
        self._program.workspace.clear_fault()  # which empties the arena
        self._slots[unit.NOTED] = 0
        self._read.clear()

    def collect(self) -> None:
        """Read the keys that have been noted since the last time, before any other call can overwrite them."""
        slots, era = self._slots, self._slots[unit.ERA]
        for table, slot, kind in self._program.defaultdicts:
            if slots[slot + 1] != era:
                continue
            (address, count), done = words_at(slots[slot], 2), self._read.get((slot, era), 0)
            item = kind.cell.item
            if count > done:
                new = self._program.read_rows(address + 8 * item.width * done, count - done, item)
                self._waiting += [(time, stamp, key, table) for key, (time, stamp) in new]
            self._read[slot, era] = count
        if sum(self._read.values()) != slots[unit.NOTED]:
            raise CompileError("compiled code has no room for the keys that a defaultdict gains; use `.get`")

    def add(self) -> bool:
        """Add the keys that Python would have added by now, and tell whether there were any."""
        with collector_paused():
            self.collect()
            if self._slots[unit.NOTED] > _MOST_KEPT:
                self._forget()
            waiting = self._waiting
            waiting.sort()  # No two notes have the same stamp, so the keys are never compared.
            due = bisect_left(waiting, (self._slots[unit.NOW] + 1,))
            for _, _, key, table in waiting[:due]:
                table[key]
            del waiting[:due]
        return due > 0
