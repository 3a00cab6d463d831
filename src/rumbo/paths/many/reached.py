"""The states that `distances` has taken, read from the loop's own columns.

Compiled, a node takes a tenth of the memory that it takes as Python's objects. So counting and listing make no
table of such objects, and looking up makes one only if there is room.
"""

import heapq
import weakref
from array import array
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from threading import Lock
from typing import Any

from rumbo.core.system.room import Allowance, has_room
from rumbo.core.types import Key, State
from rumbo.paths.best_first.nodes import NONE, TAKEN
from rumbo.paths.run.procedure import Procedure
from rumbo.paths.space.base import Space

Entry = tuple[Any, Any, int]  # a state, its cost and the number of its node

_CHUNK = 100_000  # nodes that are Python's objects at once
_ENTRY_BYTES = 400
_SHARE_OF_MEMORY = 0.6


class Reached:
    def __init__(self, procedure: Procedure, key: Callable[[Any], Any]):
        self.nodes, self.tested, self.key = procedure.loop.nodes, procedure.loop.tested, key
        self._reader = procedure.loop.space.reader()
        self._open: Callable[[], Space | None] = lambda: None
        # Under max_depth, a state is taken again when a dearer path to it has fewer steps.
        self.repeats = procedure.setup.max_depth is not None and self.nodes.has_marks

    def open_space(self) -> Space:
        """Readings that overlap share one, since a compiled space takes much address space while it is open."""
        space = self._open() or self._reader()
        self._open = weakref.ref(space)
        return space

    @cached_property
    def count(self) -> int:
        return sum(1 for _ in self.entries()) if self.repeats else self.taken

    @cached_property
    def taken(self) -> int:
        if not self.nodes.has_marks:
            return self.tested
        marks = self.nodes.marks
        return sum(marks[first : first + _CHUNK].count(TAKEN) for first in range(0, len(marks), _CHUNK))

    def entries(self) -> Iterator[Entry]:
        """Each state once, the nearest first."""
        if (table := vars(self).get("table")) is not None:
            return iter(table.values())
        if self.repeats:
            return (entry for entry in self.decoded() if self.find(entry[0])[2] == entry[2])
        return self.decoded()

    def find(self, state: State) -> Entry:
        key = self.key(state)
        return self._slots.find(key) if self.table is None else self.table[key]

    def path(self, state: State) -> list[Any]:
        return self.open_space().narrate(self.nodes.route(self.find(state)[2])).states

    def nearest_first(self) -> Iterator[int]:
        return heapq.merge(*self._sorted_chunks, key=self.nodes.costs.__getitem__)

    def decoded(self) -> Iterator[Entry]:
        space, states, costs = self.open_space(), self.nodes.states, self.nodes.costs
        for node in self.nearest_first():
            yield space.decode(states[node]), space.decode_cost(costs[node]), node

    @cached_property
    def table(self) -> dict[Any, Entry] | None:
        """By key; or None if there is no room for it."""
        if not has_room(self.taken * _ENTRY_BYTES):
            return None
        table: dict[Any, Entry] = {}
        allowance = Allowance(_SHARE_OF_MEMORY)
        with suppress(MemoryError):
            for entry in self.decoded():
                table.setdefault(self.key(entry[0]), entry)
                if allowance.is_spent():
                    return None
            return table
        return None

    @cached_property
    def _slots(self) -> "_Slots":
        return _Slots(self)

    @cached_property
    def _sorted_chunks(self) -> list[Any]:
        nodes = self.nodes
        if not nodes.has_marks:  # breadth first, so the nodes were taken in the order of their numbers
            return [range(self.tested)]
        chunks = []
        for first in range(0, len(nodes.marks), _CHUNK):
            marks, costs = nodes.marks[first : first + _CHUNK], nodes.costs[first : first + _CHUNK]
            taken = sorted((at for at, mark in enumerate(marks) if mark == TAKEN), key=costs.__getitem__)
            chunks.append(array("i", [first + at for at in taken]))
        return chunks


class _Slots:
    """A hash table that holds only the numbers of nodes. It is filled, nearest first, as far as each query needs."""

    def __init__(self, reached: Reached):
        self.nodes, self.key, self.space = reached.nodes, reached.key, reached.open_space()
        self.slots = array("i", [NONE]) * (2 * reached.taken + 1)
        self.order = reached.nearest_first()
        self.pending = next(self.order, NONE)  # it is given up only once it is stored, in case of Ctrl-C
        self.lock = Lock()

    def find(self, key: Key) -> Entry:
        with self.lock:
            for slot in self._probes(key):
                if self.slots[slot] == NONE:
                    break
                if self._key_of(self.slots[slot]) == key:
                    return self._entry(self.slots[slot])
            while (node := self.pending) != NONE:
                own = self._key_of(node)
                self.slots[next(slot for slot in self._probes(own) if self.slots[slot] == NONE)] = node
                self.pending = next(self.order, NONE)
                if own == key:
                    return self._entry(node)
        raise KeyError(key)

    def _probes(self, key: Key) -> Iterator[int]:
        slot = hash((key,))  # which scatters integers, whose own hashes come in runs
        while True:
            yield slot % len(self.slots)
            slot += 1

    def _key_of(self, node: int) -> Any:
        return self.key(self.space.decode(self.nodes.states[node]))

    def _entry(self, node: int) -> Entry:
        return (
            self.space.decode(self.nodes.states[node]),
            self.space.decode_cost(self.nodes.costs[node]),
            node,
        )
